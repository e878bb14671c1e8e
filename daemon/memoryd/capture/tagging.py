"""Suggests tags for a text: from the keyword tables, the user's own keywords, and plug-ins."""

import logging
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from importlib import metadata, resources
from typing import NamedTuple, Protocol

import msgspec

from memoryd.memories.writing import clean_tags
from memoryd.protocol.memories import Tags

log = logging.getLogger(__name__)

ENTRY_POINTS = "memoryd.tag_extractors"

_LANGUAGES = ("en", "zh")
_CLAUSE_CHARACTERS = 40
_MOST_TAGS = 32


class TagSuggestion(NamedTuple):
    tag: str
    confidence: float = 1.0
    reason: str = ""


class TagExtractor(Protocol):
    """What a plug-in provides. A plain string is a suggestion of full confidence."""

    def extract(self, text: str) -> Iterable[TagSuggestion | str]: ...


class Tagger:
    def __init__(self, keywords: Mapping[str, Sequence[str]], min_confidence: float) -> None:
        self._keywords = Keywords(keywords)
        self._plugins = _load_plugins()
        self._min_confidence = min_confidence

    def tags(self, text: str) -> list[str]:
        tags = self._keywords.tags(text)
        for name, plugin in self._plugins.items():
            try:
                suggested = [TagSuggestion(each) if isinstance(each, str) else each for each in plugin.extract(text)]
                chosen = [each.tag for each in suggested if each.confidence >= self._min_confidence]
                tags += msgspec.convert(chosen, Tags)
            except (Exception, SystemExit) as error:
                # The error's own message may quote the memory.
                log.warning("the tag extractor %s failed with %s", name, type(error).__name__)
        return clean_tags(tags)[:_MOST_TAGS]


class Keywords:
    """The built-in tables and the user's keywords."""

    def __init__(self, own: Mapping[str, Sequence[str]]) -> None:
        folder = resources.files(__package__) / "keywords"
        tables = [tomllib.loads((folder / f"{language}.toml").read_text(encoding="utf-8")) for language in _LANGUAGES]
        self._negation = _any_of(table["negation"] for table in tables)
        self._clause_end = _any_of(table["clause_end"] for table in tables)
        self._false_friends = _any_of(word for table in tables for word in table.get("false_friends", ()))
        self._negatable = {tag for table in tables for tag in table["work"]}
        sections = [*(table[kind] for table in tables for kind in ("work", "topics")), own]
        self._patterns = [
            (tag, _any_of(map(_whole_word, words))) for section in sections for tag, words in section.items() if words
        ]

    def tags(self, text: str) -> list[str]:
        text = self._false_friends.sub(" ", text)
        return [
            tag
            for tag, pattern in self._patterns
            if any(not (tag in self._negatable and self._is_negated(found)) for found in pattern.finditer(text))
        ]

    def _is_negated(self, keyword: re.Match[str]) -> bool:
        before = keyword.string[max(0, keyword.start() - _CLAUSE_CHARACTERS) : keyword.start()]
        return self._negation.search(self._clause_end.split(before)[-1]) is not None


def _whole_word(keyword: str) -> str:
    """Chinese has no spaces, so only an end in another script needs a boundary."""
    keyword = keyword.strip()
    letter = r"[^\W_\u3040-\u9fff]"
    opening = f"(?<!{letter})" if re.match(letter, keyword[0]) else ""
    closing = f"s?(?!{letter})" if re.match(letter, keyword[-1]) else ""
    return opening + r"\s+".join(map(re.escape, keyword.split())) + closing


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


def _load_plugins() -> dict[str, TagExtractor]:
    """An entry point names an extractor, or its class."""
    plugins = {}
    for entry in metadata.entry_points(group=ENTRY_POINTS):
        try:
            loaded = entry.load()
            plugins[entry.name] = loaded() if isinstance(loaded, type) else loaded
        except (Exception, SystemExit):
            log.exception("the tag extractor %s could not be loaded", entry.name)
    return plugins
