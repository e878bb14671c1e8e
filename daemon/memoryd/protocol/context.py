"""Params and result of the command that picks memories for a prompt."""

from memoryd.protocol.base import Count, Placed, Result, check_text

DEFAULT_TOKENS = 800


class ContextParams(Placed, kw_only=True):
    query: str = ""
    max_tokens: Count = DEFAULT_TOKENS

    def __post_init__(self) -> None:
        check_text("query", self.query)


class Context(Result, kw_only=True):
    """`ids` names the memories in `text`, in its order. Both are empty when nothing is relevant."""

    text: str
    ids: list[str]
