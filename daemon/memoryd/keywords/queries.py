"""Reads a query: its terms, and its hints at who said the answer, when, and what kind of thing it is."""

import re
import unicodedata
from datetime import datetime
from typing import NamedTuple

from memoryd.keywords import dates, lexicon, packing, terms

# Hints are looked for in this much of a query's start.
_HINT_CHARACTERS = 1000
_CAPITALISED = re.compile(r"\b[A-Z][a-z]{2,4}\b")
_FULL_WIDTH = re.compile("[０-９Ａ-Ｚａ-ｚ＃＋－．／＠＿]+")
_WANTS = {"wants_time": packing.TIME, "wants_name": packing.NAME, "wants_number": packing.NUMBER}


class Query(NamedTuple):
    """`terms` are weighted, in the order of the text. `is_name` says that it is a word or two, and no date. `wants`
    holds the traits that an answer is likely to have."""

    terms: dict[int, float]
    identifiers: set[int]
    is_name: bool
    short_names: list[str]
    periods: list[dates.Period]
    wants: int
    wants_latest: bool


def narrowed(text: str) -> str:
    """With the full-width letters, digits and signs of a Chinese or Japanese keyboard as plain ones."""
    if text.isascii():
        return text
    return _FULL_WIDTH.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)


def read(text: str, now: datetime) -> Query:
    """Dates are read in the time zone of `now`, which is the machine's if it has none."""
    start = narrowed(text[:_HINT_CHARACTERS]).strip()
    lower = start.lower()
    periods = dates.periods(lower, now)
    return Query(
        terms.weigh(text),
        terms.identifiers(start),
        len(start.split()) <= 2 and not periods,
        _CAPITALISED.findall(start),
        periods,
        sum(trait for name, trait in _WANTS.items() if lexicon.pattern(name).search(lower)),
        bool(lexicon.pattern("wants_latest").search(lower)),
    )
