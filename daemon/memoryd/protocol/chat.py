"""Params and results of the commands that ask the upstream model."""

from typing import Any

from memoryd.protocol.base import MAX_BATCH, Label, Placed, Result, check_count, check_text
from memoryd.protocol.memories import Memory


class Asking(Placed, kw_only=True):
    """`options` holds further fields of the upstream request, such as `temperature`."""

    model: Label | None = None
    options: dict[str, Any] = {}

    def __post_init__(self) -> None:
        if taken := sorted({"messages", "model", "stream"} & self.options.keys()):
            raise ValueError(f"`options` may not hold `{taken[0]}`")


class ChatParams(Asking, kw_only=True):
    """`messages` is the conversation so far, in OpenAI's format. `message` is added to it as the user's."""

    message: str = ""
    messages: list[dict[str, Any]] = []

    def __post_init__(self) -> None:
        super().__post_init__()
        check_text("message", self.message)
        check_count("messages", len(self.messages), MAX_BATCH)
        if not (self.message.strip() or self.messages):
            raise ValueError("give `message` or `messages`")


class CommitParams(Asking, kw_only=True):
    """`message` is the author's draft or hint."""

    diff: str
    message: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_text("message", self.message)
        if not self.diff.strip():
            raise ValueError("`diff` is empty, so there is nothing to summarise")


class Answer(Result, kw_only=True):
    """`message` is the upstream's whole message, with any tool calls, and `content` its text. `recalled` names the
    memories that went into the prompt, and `captured` holds the new ones."""

    content: str
    message: dict[str, Any]
    model: str | None
    usage: dict[str, Any] | None
    recalled: list[str]
    captured: list[Memory]
