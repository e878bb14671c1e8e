"""Keeps text as text: whatever could start a line, a tag or a comment is written so that it reads back unchanged.

Escapes are character references, because a backslash in a hand-written entry is far more often part of a path
or a pattern. Code spans are left alone in both directions.
"""

import json
import re
from typing import Any

import msgspec

from memoryd.document.words import split_protected

_CONTROL = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff"
_CODE = rf"(?<!\\)`[^`{_CONTROL}]+`"
_REFERENCE = r"(?:lt|gt|amp|#[0-9]{1,5});"
_UNSAFE = re.compile(rf"({_CODE})|[`{_CONTROL}]|<(?=[A-Za-z/!?])|&(?={_REFERENCE})|\A\s|\s\Z")
_ESCAPED = re.compile(rf"{_CODE}|<br ?/?>|&{_REFERENCE}")
_NAMED = {"\n": "<br>", "<": "&lt;", ">": "&gt;", "&": "&amp;"}
_MEANINGS = {escaped: character for character, escaped in _NAMED.items()} | {"<br/>": "\n", "<br />": "\n"}
_BLOCK_START = re.compile(r"[#>|<\[]|[-+*](?:\s|$)|[-*_=\s]+$|~~~|\d+[.)](?:\s|$)")
_UNSAFE_IN_COMMENT = re.compile(rf"[<>|`{_CONTROL}]|(?<=-)-")


class Hidden(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The fields that a line does not show, kept in a comment at its end."""

    source: str | None = None
    metadata: dict[str, Any] = {}
    timestamp: str | None = None


def escape(text: str, delimiters: str = "") -> str:
    """The text on one line, and without the `delimiters` that would end it where it is to stand."""

    def replace(match: re.Match[str]) -> str:
        if not match[1]:
            return _reference(match[0])
        if any(each in match[1] for each in delimiters):
            return f"&#96;{escape(match[1][1:-1])}&#96;"
        return match[1]

    return _UNSAFE.sub(replace, text).translate({ord(each): _reference(each) for each in delimiters})


def unescape(text: str) -> str:
    return _ESCAPED.sub(_meaning, text)


def escape_first(escaped: str) -> str:
    """Takes the meaning from the first character of an escaped text."""
    return _reference(escaped[0]) + escaped[1:]


def escape_block(text: str) -> str:
    """The text as a paragraph of its own, which starts no heading, list, quote or fence."""
    escaped = escape(text)
    if escaped.startswith("<br>"):
        return "&#10;" + escaped.removeprefix("<br>")
    return escape_first(escaped) if _BLOCK_START.match(escaped) else escaped


def escape_heading(text: str) -> str:
    escaped = escape(text, "]】］)）" if split_protected(text)[1] else "")
    return escaped[:-1] + _reference("#") if escaped.endswith(" #") or escaped[-2:] in ("#", "##") else escaped


def write_hidden(hidden: Hidden) -> str:
    fields = msgspec.json.encode(hidden).decode()
    if fields == "{}":
        return ""
    return " <!-- " + _UNSAFE_IN_COMMENT.sub(lambda match: f"\\u{ord(match[0]):04x}", fields) + " -->"


def split_hidden(text: str) -> tuple[str, Hidden]:
    if text.endswith("} -->") and (start := text.rfind("<!-- {")) >= 0:
        try:
            return text[:start].rstrip(), msgspec.json.decode(text[start + 5 : -4], type=Hidden)
        except msgspec.DecodeError, RecursionError:
            pass
    return text, Hidden()


def write_value(value: Any) -> str:
    """A string as it is, unless it would read as something else; any other value as JSON."""
    if isinstance(value, str) and value and read_value(escape(value)) == value:
        return escape(value)
    return escape(json.dumps(value, ensure_ascii=False))


def read_value(written: str) -> Any:
    text = unescape(written)
    try:
        value = msgspec.json.decode(text)
    except msgspec.DecodeError, RecursionError:
        return text
    # A version such as 1.10 is no number: it would lose its last digit.
    return text if isinstance(value, float) and repr(value) != text else value


def _reference(character: str) -> str:
    return _NAMED.get(character) or f"&#{ord(character)};"


def _meaning(match: re.Match[str]) -> str:
    found = match[0]
    if found.startswith("&#") and not 0xD800 <= (code := int(found[2:-1])) <= 0xDFFF:
        return chr(code)
    return _MEANINGS.get(found, found)
