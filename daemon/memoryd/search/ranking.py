"""Turns the evidence on a partition's memories into scores."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memoryd import keywords
from memoryd.protocol.search import Match
from memoryd.search.index import Index

Scores = NDArray[np.float32]
Slots = NDArray[np.intp]

_MEANING = 11.0
_BM25 = 0.15
_NEIGHBOURS = 0.3
_SESSION = 0.3


class Meaning(NamedTuple):
    """A query's cosines: `estimates` for every slot, and a function that gives the exact ones of some."""

    estimates: Scores
    exact: Callable[[Slots], Scores]


class Ranked(NamedTuple):
    slot: int
    score: float
    match: Match


def rank(index: Index, query: str, meaning: Meaning | None, passing: NDArray[np.bool_], limit: int) -> list[Ranked]:
    """The best of the slots that pass the filter. Without `meaning`, only those that share a term with the query."""
    bm25, coverage = index.postings.score(keywords.weigh(query))
    matching = np.flatnonzero(passing & (bm25 > 0))
    own = np.append(_BM25 * bm25 * passing, np.float32(0))
    slots = _best(matching, bm25, 2 * limit + 32)
    cosines = None
    if meaning:
        size = 2 * limit + max(80, int(len(index) ** 0.5))
        slots = np.union1d(slots, _best(np.flatnonzero(passing & index.embedded.values), meaning.estimates, size))
        cosines = meaning.exact(slots)
        own[slots] += _MEANING * np.maximum(cosines, 0)

    sessions = index.labels["session"].values[slots]
    best_of_session = np.zeros(sessions.max(initial=0) + 1, np.float32)
    np.maximum.at(best_of_session, sessions, own[slots])
    boosts = {
        "neighbours": _NEIGHBOURS * np.maximum(own[index.before.values[slots]], own[index.after.values[slots]]),
        "session": _SESSION * np.where(sessions > 0, best_of_session[sessions], own[slots]),
    }
    scores = own[slots] + sum(boosts.values())
    return [
        Ranked(
            int(slots[at]),
            float(scores[at]),
            Match(
                meaning=None if cosines is None or cosines[at] <= -1 else round(float(cosines[at]), 4),
                keywords=round(float(coverage[slots[at]]), 4),
                boosts={name: round(float(boost[at]), 4) for name, boost in boosts.items() if boost[at]},
            ),
        )
        for at in np.lexsort((-slots, -scores))[:limit]
    ]


def _best(slots: Slots, scores: Scores, count: int) -> Slots:
    return slots if len(slots) <= count else slots[np.argpartition(scores[slots], -count)[-count:]]
