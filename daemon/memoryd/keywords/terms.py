"""Turns text into the terms that keyword search matches on, in the same way for a memory and for a query.

A term is a 32-bit hash. Words are stemmed, identifiers count whole and in parts, and scripts written without
spaces count by character and by pair of characters.
"""

import re
import unicodedata
from functools import cache, lru_cache
from zlib import crc32

import Stemmer

from memoryd.keywords import lexicon

_LONGEST_WORD = 128
_MOST_QUERY_TERMS = 256
_SINGLE_CHARACTER_WEIGHT = 0.3
_UNSPACED = "\u0e00-\u0eff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U000323af"
_LETTER = rf"[^\W{_UNSPACED}]"
_TOKEN = re.compile(
    rf"([{_UNSPACED}]+)"
    rf"|((?:(?<![\w.-])(?:--?|\.))?{_LETTER}++(?:[-./:@']{_LETTER}++)*+(?:\+\+|#(?!\w))?|[\u2600-\u27bf\U0001f300-\U0001faff])"
)
_SEPARATOR = re.compile(r"[-./:@_']+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_CODE = re.compile(r"^[-.]|[_+#@]|[a-z][A-Z]|[A-Za-z]-?\d|\w\w[./:]+\w")
_CLITIC = re.compile(r"'(?:s|m|d|re|ve|ll)$", re.IGNORECASE)


def of_text(text: str) -> list[int]:
    terms: list[int] = []
    for unspaced, word in _tokens(text):
        terms += _word_terms(word) if word else map(_hash, [*unspaced, *_pairs(unspaced)])
    return terms


def weigh(query: str) -> dict[int, float]:
    """A query's terms, each with its weight. Stop words count only in a query that has nothing else."""
    weights: dict[int, float] = {}
    for unspaced, word in _tokens(query):
        if word:
            weights.update(dict.fromkeys(_word_terms(word), 1.0))
        else:
            alone = 1.0 if len(unspaced) == 1 else _SINGLE_CHARACTER_WEIGHT
            weights.update(dict.fromkeys(map(_hash, unspaced), alone))
            weights.update(dict.fromkeys(map(_hash, _pairs(unspaced)), 1.0))
        if len(weights) > _MOST_QUERY_TERMS:
            break
    stop_terms = listed("stop")
    telling = {term: weight for term, weight in weights.items() if term not in stop_terms}
    return dict(list((telling or weights).items())[:_MOST_QUERY_TERMS])


def identifiers(text: str) -> set[int]:
    """The terms of the words that are code, each in its whole form."""
    words = [word for _, word in _tokens(text) if not _is_plain(word) and _CODE.search(word)]
    return {term for word in words for term in _word_terms(word)[:1]}


@cache
def listed(name: str) -> frozenset[int]:
    """The terms of one of the lexicon's word lists."""
    return frozenset(map(_term, lexicon.words(name)))


def _tokens(text: str) -> list[tuple[str, str]]:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("’", "'")
    return _TOKEN.findall(text)


def _is_plain(word: str) -> bool:
    return word.isalpha() and word[1:].islower()


def _pairs(characters: str) -> list[str]:
    return [characters[at : at + 2] for at in range(len(characters) - 1)]


def _word_terms(word: str) -> tuple[int, ...]:
    return (_split_common if len(word) <= _LONGEST_WORD else _split)(word)


def _split(word: str) -> tuple[int, ...]:
    """`--no-verify` gives itself, `no` and `verify`; `rotateRefreshToken` also gives `refreshtoken`."""
    if _is_plain(word):
        return (_term(word),)
    word = _CLITIC.sub("", word)
    forms = [word]
    for piece in _SEPARATOR.split(word) if not word.lower().endswith("n't") else ():
        humps = _HUMP.split(piece)
        forms += [piece, *humps, *map(str.__add__, humps, humps[1:], strict=False)]
    return tuple({_term(form): None for form in forms if form})


_split_common = lru_cache(maxsize=16384)(_split)


def _term(word: str) -> int:
    folded = _fold(word)
    return _hash(_stemmer().stemWord(_base_forms().get(folded, folded)))


def _fold(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(each for each in unicodedata.normalize("NFD", word.casefold()) if not unicodedata.combining(each))


def _hash(term: str) -> int:
    return crc32(term.encode())


@cache
def _stemmer() -> Stemmer.Stemmer:
    return Stemmer.Stemmer("english", 0)


@cache
def _base_forms() -> dict[str, str]:
    groups = [group.split("/") for group in lexicon.words("forms")]
    return {form: base for base, *forms in groups for form in forms}
