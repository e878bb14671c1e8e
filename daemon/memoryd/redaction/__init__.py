"""Finds API keys, tokens, private keys and passwords in text, and replaces them with a mark.

The time taken is linear in the text. A text that has been redacted holds nothing more to redact.
"""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any, NamedTuple, cast

from memoryd.redaction import names, pairs, values
from memoryd.redaction.patterns import patterns
from memoryd.redaction.values import MARK

__all__ = ["MARK", "Secret", "find", "redact", "redact_json"]


# Finding a run of one byte is many times quicker than finding a run of a class of characters.
_WORD_BYTES = bytes(chr(byte).isalnum() or chr(byte) in "_-" for byte in range(256))
_LONG_WORD = b"\1" * 16
_SHORTEST = len("密码是123")
_START = attrgetter("start")


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


def find(text: str) -> list[Secret]:
    """The secrets of a text, in order and without overlap."""
    merged: list[Secret] = []
    for secret in sorted(_candidates(text), key=_START):
        if merged and secret.start <= merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(secret.end, merged[-1].end))
        else:
            merged.append(secret)
    return merged


def redact(text: str) -> tuple[str, int]:
    """The text with a mark in place of each secret, and how many there were."""
    if not (found := find(text)):
        return text, 0
    pieces, position = [], 0
    for secret in found:
        pieces.append(text[position : secret.start])
        position = secret.end
    return MARK.join([*pieces, text[position:]]), len(found)


def redact_json[T](value: T) -> tuple[T, int]:
    """A copy of a JSON value with all its strings redacted, and whatever lies under a key such as `password`."""
    count = 0

    def clean(item: Any, key: str) -> Any:
        nonlocal count
        if isinstance(item, dict):
            return {clean(name, ""): clean(child, _inner_key(key, item, str(name))) for name, child in item.items()}
        if isinstance(item, list):
            return [clean(child, key) for child in item]
        if isinstance(item, str | int) and (name := names.of_key(key)) and pairs.is_secret_under(name, str(item)):
            count += 1
            return MARK
        if isinstance(item, str):
            header = "Authorization: " * key.lower().endswith("authorization")
            item, found = redact(header + item)
            item, count = item.removeprefix(header), count + found
        return item

    return cast(T, clean(value, "")), count


def _inner_key(outer: str, item: dict[Any, Any], key: str) -> str:
    """The key to judge a field by: `{"password": {"value": …}}` reads as `password_value`."""
    if key == "value" and isinstance(label := item.get("name", item.get("key")), str) and names.of_key(label):
        return label
    return f"{outer}_{key}" if outer and names.of_key(outer) and not names.of_key(key) else key


def _candidates(text: str) -> Iterator[Secret]:
    if len(text) < _SHORTEST:
        return
    rules, lower = patterns(), names.lowered(text)
    mask, end = text.encode("ascii", "replace").translate(_WORD_BYTES), 0
    # No token holds a space, so the slow pattern reads only the stretch between the spaces around a long word.
    while (word := mask.find(_LONG_WORD, end)) >= 0:
        start, end = text.rfind(" ", 0, word) + 1, text.find(" ", word) + 1 or len(text)
        for match in rules.tokens.finditer(text, start, end):
            if not values.is_blanked(match[0]):
                yield Secret(*match.span(), str(match.lastgroup).replace("_", "-"))
    for kind, hint, pattern in rules.settings:
        if hint in lower:
            for match in pattern.finditer(text):
                if kind == "private-key" or not values.is_placeholder(match[1]):
                    yield Secret(*match.span(1), kind)
    for hint in rules.hints:
        if hint in lower:
            yield from (Secret(*found) for found in pairs.in_text(text, lower))
            break
