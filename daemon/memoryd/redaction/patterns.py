"""Compiles the files of `rules/`, each pattern at its first use."""

import re
import tomllib
from functools import cache, cached_property
from pathlib import Path
from typing import Any

_LANGUAGES = ("en", "zh")
_SPACE = r"[ \t\xa0\u3000]"
_CLOSE = r"""(?:\\?["'`]|\*\*)?"""
_TYPE = r"""(?::\ ?[&\w][\w\[\]<>|.?&' ]{0,40}?|\ string|\[\d{0,4}\])(?=\ ?=\ ?(?:["'`]|secret|string))"""
# A YAML anchor or tag, or a call that only wraps a literal.
_WRAPPER = r"""(?:(?:&[\w-]{1,32}|!!str)\ (?=\S)
    | (?:new\ )?(?:secret(?:str|string|bytes)?|string)(?:::(?:from|new))?\((?=["']))"""
# The name may be one field's value and the secret the next one's, as in Kubernetes and XML.
_ASSIGNS = rf"""(?x: {_CLOSE} (?: \]? (?::\ ?(?:str|string)|{_TYPE})? | (?:(?<=["']),?|\r?\n)\s{{0,40}}+["']?value["']?
                               | (?P<aside>\ ?[(（][^()（）\n]{{1,32}}[)）](?:\*\*)?) )
    {_SPACE}{{0,24}}+ (?P<sign>[:?]=|=>|[=＝](?!=)|:(?!:)|：) (?:\*\*(?=\s))? {_SPACE}{{0,24}}+ {_WRAPPER}?+
    (?P<below> (?:[|>][+-]?|[(\\])? \r?\n {_SPACE}{{0,40}}+ )? )"""
_MARKUP = rf"""(?x: (?P<cell> {_CLOSE}\ {{0,64}}+\|(?!\|)\ {{0,64}}+ ) | (?P<argument> ["'],\ ?(?=["']) )
    | (?P<element> ["']?>(?:\s{{0,40}}<value>)?(?=[^<\s]{{1,200}}+</) ) )"""


class Patterns:
    def __init__(self) -> None:
        self._formats = _read("formats")
        self._languages = [_read(language) for language in _LANGUAGES]
        self.hints: list[str] = [hint for words in self._languages for hint in words["hints"]]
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
        """What may be the end of a secret's name, and all up to its value, in a text in lower case.

        This is far quicker to seek than `name`.
        """
        links, towards, loose = map(self._any, ("links", "towards", "loose_links"))
        prose = rf"(?P<link>{links}|(?P<towards>{towards}))|(?P<loose>{loose})"
        return re.compile(rf"{self._ending}(?:{_ASSIGNS}|{_MARKUP}|(?:{prose}){_SPACE}?|(?P<gap>{_SPACE}|(?<![ -~])))")

    @cached_property
    def key(self) -> re.Pattern[str]:
        return re.compile(rf"{self._ending}\Z")

    @cached_property
    def remark(self) -> re.Pattern[str]:
        return self._words("remarks")

    @cached_property
    def variant(self) -> re.Pattern[str]:
        return self._words("variants")

    @cached_property
    def attribute(self) -> re.Pattern[str]:
        return self._words("attributes")

    @cached_property
    def measure(self) -> re.Pattern[str]:
        return self._words("measures")

    @cached_property
    def chosen(self) -> re.Pattern[str]:
        return self._words("chosen")

    @cached_property
    def holder(self) -> re.Pattern[str]:
        return self._words("holders")

    @cached_property
    def setter(self) -> re.Pattern[str]:
        return self._words("setters")

    @property
    def _ending(self) -> str:
        endings = self._any("endings")
        return rf"(?P<ending>{endings})(?P<suffix>(?:(?<=[ -~])(?!{endings})[a-z0-9_-]){{0,32}}+)"

    def _words(self, key: str) -> re.Pattern[str]:
        return re.compile(self._any(key), re.IGNORECASE)

    def _any(self, key: str) -> str:
        return "|".join(pattern for words in self._languages for pattern in words.get(key, ()))


@cache
def patterns() -> Patterns:
    return Patterns()


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "rules" / f"{name}.toml").read_text(encoding="utf-8"))
