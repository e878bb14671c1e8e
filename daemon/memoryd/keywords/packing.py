"""Packs all that ranking needs to know of a text into 64-bit words, so that an index is built without the text.

The first word holds the text's traits in its lowest byte, and above that how many of its terms stand outside questions.
Each further word is a term: the hash in the upper half, and `ASKED` and the frequency in the lowest 4 bits.
"""

import re
import struct
from collections import Counter

from memoryd.keywords import lexicon, terms

MAX_FREQUENCY = 7
# The term stands only in questions.
ASKED = 8

# A text's traits: what kind of thing it tells.
TIME, NAME, NUMBER = 1, 2, 4

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？\n])")
_NAME = re.compile(r" [a-z]++ (?:[A-Z][a-z]|[\"“]\w)|《")
_DIGIT = re.compile(r"\d")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def pack(text: str) -> bytes:
    told: list[int] = []
    asked: list[int] = []
    for sentence in _SENTENCE_END.split(text):
        (asked if _is_question(sentence.strip()) else told).extend(terms.of_text(sentence))
    statements = set(told)
    postings = [
        term << 32 | (0 if term in statements else ASKED) | min(frequency, MAX_FREQUENCY)
        for term, frequency in Counter(told + asked).items()
    ]
    return struct.pack(f"<{len(postings) + 1}Q", len(statements) << 8 | _traits(text, statements), *postings)


def _is_question(sentence: str) -> bool:
    return sentence.endswith(("?", "？", "?!")) or bool(lexicon.pattern("question").search(sentence.lower()))


def _traits(text: str, statements: set[int]) -> int:
    has_digit = bool(_DIGIT.search(text))
    return (
        TIME * bool(statements & terms.listed("times") or (has_digit and _YEAR.search(text)))
        | NAME * bool(_NAME.search(text))
        | NUMBER * bool(has_digit or statements & terms.listed("numbers"))
    )
