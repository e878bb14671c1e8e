"""The word lists of each language, compiled. Languages mix within a sentence, so their patterns are joined by name."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Literal

Table = Literal["cues", "topics", "reach", "structure"]

HAN = "\u3400-\u9fff"
HAN_CHARACTER = re.compile(f"[{HAN}]")

# `\b` would not do for English: it sees no boundary between a Latin letter and a Chinese character.
_FRAMES = {"en": r"(?<![a-z0-9_])(?:{})(?![a-z0-9_])", "zh": "(?:{})"}


@cache
def patterns(table: Table) -> Mapping[str, re.Pattern[str]]:
    """The patterns of one table, in the order of the data files."""
    sources: dict[str, list[str]] = {}
    for language, frame in _FRAMES.items():
        document = tomllib.loads((files(__package__) / "data" / f"{language}.toml").read_text(encoding="utf-8"))
        for name, source in document[table].items():
            sources.setdefault(name, []).append(frame.format(source.replace("\n", "")))
    return {name: re.compile("|".join(parts), re.IGNORECASE) for name, parts in sources.items()}


def matching(table: Table, text: str) -> list[str]:
    """The names of the table's patterns that occur in the text."""
    return [name for name in patterns(table) if occurs(table, name, text)]


def occurs(table: Table, name: str, text: str) -> bool:
    return patterns(table)[name].search(text.replace("’", "'")) is not None
