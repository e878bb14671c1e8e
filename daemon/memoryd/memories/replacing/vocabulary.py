"""Compiles the word lists of `words/`."""

import re
import tomllib
from collections import defaultdict
from functools import cache
from importlib import resources
from typing import Any

import Stemmer

_LETTER = "[a-z0-9]"
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+(?:[./:'@-][^\W\u3400-\u9fff]+)*[+#]*")


class Vocabulary:
    """`patterns` has one for each key of the language files. `choices` leads from a name to its kinds and member."""

    def __init__(self) -> None:
        self._stemmer = Stemmer.Stemmer("english", 0)
        english, chinese = _read("en"), _read("zh")
        self.rejections, self.topics, self.objects = (
            [re.compile(pattern) for pattern in english.pop(key) + chinese.pop(key)]
            for key in ("rejection", "topic", "object")
        )
        self.patterns = {key: re.compile("|".join([_whole(english[key]), *chinese[key]])) for key in english}
        self.choices: dict[str, dict[str, str]] = defaultdict(dict)
        self.names: dict[str, list[str]] = defaultdict(list)
        self.about: dict[str, set[str]] = {}
        for kind, table in _read("kinds").items():
            self.about[kind] = self.words(table["about"])
            for member in table["members"].split():
                spellings = member.replace("_", " ").split("=")
                self.names[kind] += spellings
                for name in spellings:
                    self.choices[name][kind] = spellings[0]
        names = sorted(self.choices, key=len, reverse=True)
        latin = [re.escape(name) for name in names if name.isascii()]
        self.choice = re.compile("|".join([_whole(latin), *(name for name in names if not name.isascii())]))

    def words(self, text: str) -> set[str]:
        """Stems, and single Chinese characters."""
        return set(self._stemmer.stemWords(_WORD.findall(text)))


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()


def _whole(patterns: list[str]) -> str:
    return f"(?<!{_LETTER})(?:{'|'.join(patterns)})(?!{_LETTER}|')"


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / "words" / f"{name}.toml").read_text(encoding="utf-8"))
