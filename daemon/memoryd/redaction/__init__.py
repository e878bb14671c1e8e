"""Finds API keys, tokens, private keys and passwords in text, and replaces them with a mark.

The time taken is linear in the text. A text that has been redacted holds nothing more to redact.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar, cast

from memoryd.redaction import values
from memoryd.redaction.patterns import patterns
from memoryd.redaction.values import MARK

__all__ = ["MARK", "Secret", "find", "redact", "redact_json"]

T = TypeVar("T")


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


def find(text: str) -> list[Secret]:
    """The secrets of a text, in order and without overlap."""
    merged: list[Secret] = []
    for secret in sorted(_candidates(text), key=lambda secret: secret.start):
        if merged and secret.start <= merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(secret.end, merged[-1].end))
        else:
            merged.append(secret)
    return merged


def redact(text: str) -> tuple[str, int]:
    """The text with a mark in place of each secret, and how many there were."""
    found = find(text)
    pieces, position = [], 0
    for secret in found:
        pieces.append(text[position : secret.start])
        position = secret.end
    return MARK.join([*pieces, text[position:]]), len(found)


def redact_json(value: T) -> tuple[T, int]:
    """A copy of a JSON value with all its strings redacted, and whatever lies under a key such as `password`."""
    count = 0

    def clean(item: Any, key: str) -> Any:
        nonlocal count
        if isinstance(item, dict):
            return {clean(name, ""): clean(child, str(name)) for name, child in item.items()}
        if isinstance(item, list):
            return [clean(child, key) for child in item]
        if key and isinstance(item, str | int) and values.is_secret_under(key, str(item)):
            count += 1
            return MARK
        if isinstance(item, str):
            item, found = redact(item)
            count += found
        return item

    return cast(T, clean(value, "")), count


def _candidates(text: str) -> Iterator[Secret]:
    rules, lower = patterns(), text.lower()
    if rules.long_word.search(text):
        for match in rules.tokens.finditer(text):
            if not values.is_blanked(match[0]):
                yield Secret(*match.span(), str(match.lastgroup).replace("_", "-"))
    for kind, hint, pattern in rules.settings:
        if hint in lower:
            for match in pattern.finditer(text):
                if kind == "private-key" or not values.is_placeholder(match[1]):
                    yield Secret(*match.span(1), kind)
    for hint in rules.hints:
        if hint in lower:
            yield from (Secret(*found) for found in values.named(text))
            break
