"""Suggests tags for a text: from the keyword tables, the user's own keywords, and plug-ins."""

import logging
import re
import threading
import time
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from importlib import metadata, resources
from itertools import islice
from queue import SimpleQueue
from typing import NamedTuple, Protocol

import msgspec

from memoryd.memories.writing import clean_tags
from memoryd.protocol.memories import Tags

log = logging.getLogger(__name__)

ENTRY_POINTS = "memoryd.tag_extractors"

_LANGUAGES = ("en", "zh")
_CLAUSE_CHARACTERS = 60
_KEYWORD = "◆"
_PLUGIN_SECONDS = 2.0
_MOST_SUGGESTIONS = 10_000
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
        self._plugins = [_Plugin(entry, min_confidence) for entry in metadata.entry_points(group=ENTRY_POINTS)]

    def tags(self, text: str) -> list[str]:
        tags = self._keywords.tags(text)
        asked = [(plugin, plugin.ask(text)) for plugin in self._plugins if not plugin.is_overdue]
        deadline = time.monotonic() + _PLUGIN_SECONDS
        for plugin, answer in asked:
            tags += plugin.wait(answer, deadline)
        return clean_tags(tags)[:_MOST_TAGS]


class Keywords:
    """The built-in tables and the user's keywords."""

    def __init__(self, own: Mapping[str, Sequence[str]]) -> None:
        folder = resources.files(__package__) / "keywords"
        tables = [tomllib.loads((folder / f"{language}.toml").read_text(encoding="utf-8")) for language in _LANGUAGES]
        self._negation = _any_of(pattern for table in tables for pattern in table["negations"])
        self._asides = _any_of(aside for table in tables for aside in table["asides"])
        self._clause_end = _any_of(table["clause_end"] for table in tables)
        self._false_friends = _any_of(word for table in tables for word in table.get("false_friends", ()))
        self._negatable = {tag for table in tables for tag in table["work"]}
        sections = [*(table[kind] for table in tables for kind in ("work", "topics")), own]
        self._patterns = [
            (tag, _any_of(map(_whole_word, words))) for section in sections for tag, words in section.items() if words
        ]

    def tags(self, text: str) -> list[str]:
        text = self._false_friends.sub(" ", text).replace(_KEYWORD, " ")
        return [
            tag
            for tag, pattern in self._patterns
            if any(not (tag in self._negatable and self._is_negated(found)) for found in pattern.finditer(text))
        ]

    def _is_negated(self, keyword: re.Match[str]) -> bool:
        text, (start, end) = keyword.string, keyword.span()
        before = self._asides.sub(" ", text[max(0, start - _CLAUSE_CHARACTERS) : start] + _KEYWORD)
        clause = self._clause_end.split(before)[-1] + self._clause_end.split(text[end : end + _CLAUSE_CHARACTERS])[0]
        return self._negation.search(clause) is not None


class _Plugin:
    """Loads and runs one extractor on a thread of its own, which neither a capture nor the daemon's exit depends on."""

    def __init__(self, entry: metadata.EntryPoint, min_confidence: float) -> None:
        self._entry = entry
        self._min_confidence = min_confidence
        self._texts: SimpleQueue[tuple[str, Future[list[str]]]] = SimpleQueue()
        self._late: Future[list[str]] | None = None
        threading.Thread(target=self._serve, name=f"tags-{entry.name}", daemon=True).start()

    @property
    def is_overdue(self) -> bool:
        return self._late is not None and not self._late.done()

    def ask(self, text: str) -> Future[list[str]]:
        answer: Future[list[str]] = Future()
        self._texts.put((text, answer))
        return answer

    def wait(self, answer: Future[list[str]], deadline: float) -> list[str]:
        try:
            return answer.result(deadline - time.monotonic())
        except TimeoutError:
            log.warning("the tag extractor %s is too slow, and is skipped until it answers", self._entry.name)
            self._late = answer
            return []

    def _serve(self) -> None:
        extractor = self._load()
        while True:
            text, answer = self._texts.get()
            answer.set_result([] if extractor is None else self._extract(extractor, text))

    def _load(self) -> TagExtractor | None:
        """An entry point names an extractor, or its class."""
        try:
            loaded = self._entry.load()
            extractor: TagExtractor = loaded() if isinstance(loaded, type) else loaded
        except BaseException:
            log.exception("the tag extractor %s could not be loaded", self._entry.name)
            return None
        return extractor

    def _extract(self, extractor: TagExtractor, text: str) -> list[str]:
        try:
            found = extractor.extract(text)
            several = [found] if isinstance(found, str | TagSuggestion) else islice(found, _MOST_SUGGESTIONS)
            suggested = [TagSuggestion(each) if isinstance(each, str) else each for each in several]
            chosen = [each.tag for each in suggested if each.confidence >= self._min_confidence]
            tags: list[str] = msgspec.convert(chosen, Tags)
            # A lone surrogate, which could not be stored, fails here.
            "".join(tags).encode()
        except BaseException as error:
            # The error's own message may quote the memory.
            log.warning("the tag extractor %s failed with %s", self._entry.name, type(error).__name__)
            return []
        return tags


def _whole_word(keyword: str) -> str:
    """Chinese has no spaces, so only an end in another script needs a boundary."""
    keyword = keyword.strip()
    letter = r"[^\W_\u3040-\u9fff]"
    opening = f"(?<!{letter})" if re.match(letter, keyword[0]) else ""
    closing = f"s?(?!{letter})" if re.match(letter, keyword[-1]) else ""
    return opening + r"\s+".join(map(re.escape, keyword.split())) + closing


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)
