"""Compiles the files of `rules/`, each pattern at its first use."""

import re
import tomllib
from functools import cache, cached_property
from pathlib import Path
from typing import Any

_LANGUAGES = ("en", "zh")
_ASSIGNS = (
    r"""(?:\\?["'`]|\*\*)?\]?(?:: ?(?:str|string))?"""
    r"[ \t]{0,24}(?P<sign>:=|=>|=(?!=)|:(?!:)|：)(?:\*\*(?= ))?[ \t]{0,24}"
)


class Patterns:
    def __init__(self) -> None:
        self._formats = _read("formats")
        self._languages = [_read(language) for language in _LANGUAGES]
        self.hints: list[str] = [hint for words in self._languages for hint in words["hints"]]
        self.long_word = re.compile(r"[0-9A-Za-z_-]{16}")
        self.settings = [
            (rule["kind"], rule["hint"], re.compile(rule["pattern"], re.ASCII)) for rule in self._formats["settings"]
        ]

    @cached_property
    def tokens(self) -> re.Pattern[str]:
        """The name of the group that matched is the kind."""
        named = (f"(?P<{kind.replace('-', '_')}>{pattern})" for kind, pattern in self._formats["tokens"].items())
        return re.compile(
            rf"(?:(?<![0-9A-Za-z])|(?<=\\[nrt])|(?<=%3D))(?=[\w.:-]{{16}})(?:{'|'.join(named)})", re.ASCII
        )

    @cached_property
    def name(self) -> re.Pattern[str]:
        """A secret's name, at the end of the text."""
        return re.compile(rf"(?:(?P<password>{self._any('passwords')})|{self._any('tokens')})\Z", re.IGNORECASE)

    @cached_property
    def lead(self) -> re.Pattern[str]:
        """What may be the end of a secret's name, and all up to its value. This is far quicker to seek than `name`."""
        initials = "".join({hint[0] for hint in self.hints})
        link = rf"{_ASSIGNS}|(?P<link>{self._any('links')})| |(?<![ -~])"
        return re.compile(rf"(?=[{initials}{initials.upper()}])(?i:(?P<ending>{self._any('endings')})(?:{link}))")

    @cached_property
    def remark(self) -> re.Pattern[str]:
        return re.compile(self._any("remarks"), re.IGNORECASE)

    def _any(self, key: str) -> str:
        return "|".join(pattern for words in self._languages for pattern in words[key])


@cache
def patterns() -> Patterns:
    return Patterns()


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "rules" / f"{name}.toml").read_text(encoding="utf-8"))
