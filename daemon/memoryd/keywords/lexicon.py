"""The word lists and patterns of all languages, from the files in `languages/`."""

import re
import tomllib
from functools import cache
from importlib import resources
from typing import Any


@cache
def languages() -> tuple[dict[str, Any], ...]:
    files = sorted((resources.files(__package__) / "languages").iterdir(), key=lambda file: file.name)
    return tuple(tomllib.loads(file.read_text(encoding="utf-8")) for file in files if file.name.endswith(".toml"))


def words(name: str) -> list[str]:
    return [word for language in languages() for word in language[name].split()]


@cache
def pattern(name: str) -> re.Pattern[str]:
    """Matches where that pattern of any language does."""
    return re.compile("|".join(f"(?:{language['patterns'][name]})" for language in languages()), re.VERBOSE)
