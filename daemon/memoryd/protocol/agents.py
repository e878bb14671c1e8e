"""Params and results of the commands behind `memoryd mcp` and `memoryd hook`."""

from typing import Literal

from memoryd.protocol.base import Folder, Id, Key, Params, Result, Scope, Time, check_text, check_time
from memoryd.protocol.capture import Role


class FolderParams(Params, kw_only=True):
    """`folder` is the agent's working folder."""

    folder: Folder | None = None


class McpOpened(Result, kw_only=True):
    """`root` is the top of the working folder's project, or null if it lies in none."""

    root: str | None


class HookParams(FolderParams, kw_only=True):
    """`restart` is the start of a conversation that was compacted or cleared. `text` is the prompt or the answer."""

    event: Literal["start", "restart", "prompt", "stop"]
    session_id: Key | None = None
    text: str = ""
    timestamp: Time | None = None

    def __post_init__(self) -> None:
        check_text("text", self.text)
        check_time("timestamp", self.timestamp)


class SpooledEvent(HookParams, kw_only=True):
    """`answered` says that the hook got its context, and only the capture is left."""

    client_id: Id
    answered: bool = False


class HookAnswer(Result, kw_only=True):
    """`text` is the context to add, and is often empty."""

    text: str


class PastParams(FolderParams, kw_only=True):
    role: Role
    text: str
    timestamp: Time
    memory_scope: Scope | None = None
    session_id: Key | None = None

    def __post_init__(self) -> None:
        check_text("text", self.text)
        check_time("timestamp", self.timestamp)
