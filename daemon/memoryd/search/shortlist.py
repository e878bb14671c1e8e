"""The first pass of a search: rough scores for a whole partition pick the few memories that are looked at closely."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memoryd.keywords.queries import Query
from memoryd.search.index import Index
from memoryd.search.postings import Matches

Scores = NDArray[np.float32]
Slots = NDArray[np.intp]
Mask = NDArray[np.bool_]

MICROSECONDS = 1e6
DAY = 86400

# The rough score is a cosine, to which these add.
_KEYWORDS = 0.45
_SPEAKER = 0.12
_PERIOD = 0.2
_BREVITY = 0.15
# The neighbours of so many of the best join the shortlist, whatever their own scores.
_LEADERS = 12
_SPARE = 60
_SAMPLE_STEP = 16


class Meaning(NamedTuple):
    """A query's cosines: `estimates` for every slot, and a function that gives the exact ones of some, or -1."""

    estimates: Scores
    exact: Callable[[Slots], Scores]


@dataclass(frozen=True)
class Search:
    """One query in one partition. `named` is what `Speakers.named` gives."""

    index: Index
    query: Query
    matches: Matches
    named: dict[int, list[int]]
    meaning: Meaning | None
    passing: Mask

    @staticmethod
    def of(index: Index, query: Query, meaning: Meaning | None, passing: Mask) -> Search:
        return Search(index, query, index.postings.match(query.terms), index.speakers.named(query), meaning, passing)


def shortlist(search: Search, limit: int) -> Slots:
    """Sorted slots that pass the filter. Each shares a term with the query, or can be compared with it by meaning."""
    index, bm25 = search.index, search.matches.bm25
    rough, eligible = bm25 * _KEYWORDS, bm25 > 0
    if search.meaning and len(index.waiting()):
        # Keywords stand in for the cosine of a memory that awaits its vector.
        rough += np.where(index.embedded.values, search.meaning.estimates, rough)
        eligible |= index.embedded.values
    elif search.meaning:
        rough += search.meaning.estimates
        eligible = search.passing
    eligible = eligible & search.passing
    if index.has_dialog:
        rough += index.brevity.values * np.float32(-_BREVITY)
    if search.named:
        rough += spoken_by(search, [code for codes in search.named.values() for code in codes]) * np.float32(_SPEAKER)
    if search.query.periods:
        rough += _in_period(search) * np.float32(_PERIOD)

    best = _best(rough, eligible, length(len(index), limit))
    leaders = best[rough[best].argsort()[-_LEADERS:]]
    following = index.after.values[leaders]
    around = np.concatenate([index.before.values[leaders], following, index.after.values[following]])
    slots = np.concatenate([best, around[eligible[around]]])
    slots.sort()
    return np.concatenate([slots[:1], slots[1:][slots[1:] != slots[:-1]]])


def length(memories: int, limit: int) -> int:
    """The more memories there are, the more of them get a good estimate by chance."""
    return 2 * limit + _SPARE + isqrt(memories)


def spoken_by(search: Search, codes: list[int], slots: Slots | slice = slice(None)) -> Mask:
    wanted = np.zeros(len(search.index.speakers.codes), np.bool_)
    wanted[codes] = True
    return wanted.take(search.index.speakers.values[slots])


def _in_period(search: Search) -> Mask:
    """Events are often told some days later."""
    created = search.index.created.values
    oldest, newest = int(created.min(initial=1 << 62)), int(created.max(initial=0))
    inside = np.zeros(len(created), np.bool_)
    for period in search.query.periods:
        start, end = int((period.start - DAY) * MICROSECONDS), int((period.end + 7 * DAY) * MICROSECONDS)
        if start <= newest and end > oldest:
            inside |= (created >= start) & (created < end)
    return inside


def _best(scores: Scores, eligible: Mask, count: int) -> Slots:
    if len(scores) > 4 * _SAMPLE_STEP * count:
        # The best of a sample set a bar that at least as many of the whole reach, and that few others do.
        sample = scores[::_SAMPLE_STEP][eligible[::_SAMPLE_STEP]]
        if len(sample) > count:
            eligible = eligible & (scores >= np.partition(sample, -count)[-count])
    slots = eligible.nonzero()[0]
    return slots if len(slots) <= count else slots[scores[slots].argpartition(-count)[-count:]]
