"""Judges a name such as `DB_PASSWORD_PROD`: whether it names a secret, and how surely."""

import re
from enum import IntEnum
from typing import NamedTuple

from memoryd.redaction.patterns import patterns

_LONGEST_NAME = 16
_SUFFIX = re.compile(r"(?P<plural>[sS](?![a-z]))?(?P<rest>(?:[\d_-]|(?<=[a-z])[A-Z]).*)?")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Needs(IntEnum):
    """What a value must look like to be taken for a secret. The less its surroundings say, the more it needs."""

    NOTHING = 0
    GENERATED = 1
    RANDOM = 2


class Name(NamedTuple):
    start: int
    stem: str
    suffix: str
    kind: str
    needs: Needs

    @property
    def is_password(self) -> bool:
        """Whether a person chose the secret, so that it may be a number or look like a path."""
        return patterns().chosen.search(self.stem) is not None


def read(text: str, stem_end: int, end: int) -> Name | None:
    """The name whose last telling word, such as `key`, ends at `stem_end`."""
    rules = patterns()
    stem = rules.name.search(text, max(0, stem_end - _LONGEST_NAME), stem_end)
    suffix = stem and _SUFFIX.fullmatch(text, stem_end, end)
    if not stem or not suffix:
        return None
    words = _WORD.findall(suffix["rest"] or "")
    if any(map(rules.attribute.fullmatch, words)):
        return None
    is_sure = stem["password"] and not rules.measure.search(text, max(0, stem.start() - 24), stem.start())
    needs = Needs.NOTHING if is_sure else Needs.GENERATED
    if suffix["plural"] or not all(map(rules.variant.fullmatch, words)):
        is_likely = is_sure and rules.chosen.search(stem[0]) and (stem[0].isupper() or suffix["plural"])
        needs = Needs.GENERATED if is_likely else Needs.RANDOM
    return Name(stem.start(), stem[0], suffix[0], "password" if stem["password"] else "token", needs)


def of_key(key: str) -> Name | None:
    """The name that a JSON key ends in."""
    key = key[-64:]
    found = patterns().key.search(lowered(key))
    return read(key, found.end("ending"), len(key)) if found else None


def lowered(text: str) -> str:
    """The text in lower case, with every character in its place. Only İ would become two."""
    return text.replace("İ", "I").lower()
