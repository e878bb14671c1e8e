"""Finds the user's last message in a request, and adds text to its end. All else keeps its bytes, so the upstream's
prompt cache still holds everything before that point."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import Raw

from memoryd import context, surrogates
from memoryd.tokens import clip_to_tokens

# Half characters must reach the upstream as they came. While the prompt is held, this stands for the `\u` of each.
_MASK = secrets.token_hex(16)


@dataclass(frozen=True)
class Format:
    """Where an API keeps the conversation, and what it calls a part that is text."""

    field: str
    text_part: str


CHAT = Format("messages", "text")
RESPONSES = Format("input", "input_text")


class _Speaker(msgspec.Struct):
    role: Any = None


@dataclass(frozen=True)
class Prompt:
    """`at` is the index of the user's last message among `items`, which is None where the input is a bare string."""

    format: Format
    fields: dict[str, Raw]
    items: list[Raw] | None
    at: int
    content: str | list[Any]

    @property
    def text(self) -> str:
        return re.sub(f"{_MASK}....", " ", text_of(self.content, self.format))

    @property
    def is_continued(self) -> bool:
        """Whether the model has begun on the message already, as in a round of tool calls."""
        return self.items is not None and self.at < len(self.items) - 1

    @property
    def turn(self) -> bytes:
        """The same for all requests that share the conversation up to the user's last message."""
        return hashlib.sha256(b"".join((self.items or [])[: self.at + 1])).digest()

    def extended(self, addition: str) -> bytes:
        """The request's body, with the addition at the end of the user's last message."""
        content: object
        if isinstance(self.content, str):
            content = f"{self.content}\n\n{addition}"
        else:
            content = [*self.content, {"type": self.format.text_part, "text": addition}]
        if self.items is not None:
            message = msgspec.json.decode(self.items[self.at], type=dict[str, Raw]) | {"content": content}
            content = [*self.items[: self.at], message, *self.items[self.at + 1 :]]
        return msgspec.json.encode(self.fields | {self.format.field: content}).replace(_MASK.encode(), rb"\u")


def read(body: bytes, format: Format) -> Prompt | None:
    """None if the body holds no message of the user's, or is not what the API takes: the upstream is its judge."""
    body = surrogates.replace(body, lambda digits: _MASK.encode() + digits)
    try:
        fields = msgspec.json.decode(body, type=dict[str, Raw])
        conversation = fields[format.field]
        if format is RESPONSES and memoryview(conversation)[0] == ord('"'):
            return Prompt(format, fields, None, 0, msgspec.json.decode(conversation))
        items = msgspec.json.decode(conversation, type=list[Raw])
        for at in reversed(range(len(items))):
            if msgspec.json.decode(items[at], type=_Speaker).role == "user":
                content = msgspec.json.decode(items[at])["content"]
                return Prompt(format, fields, items, at, content) if isinstance(content, str | list) else None
    except msgspec.DecodeError, UnicodeError, RecursionError, KeyError:
        pass
    return None


def text_of(content: object, format: Format = CHAT) -> str:
    """The text of a message's content, which is a string or a list of parts."""
    if isinstance(content, list):
        texts = (
            part.get("text") for part in content if isinstance(part, dict) and part.get("type") == format.text_part
        )
        return "\n".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


def query_for(text: str, tokens: int) -> str:
    """What to recall memories by. A long message is mostly pasted matter, with the question before or after it."""
    text = context.strip(text).strip()
    if clip_to_tokens(text, tokens) == text:
        return text
    return f"{clip_to_tokens(text, tokens // 2)}\n{clip_to_tokens(text[::-1], tokens // 2)[::-1]}"
