"""Adds up the signals of a partition's shortlist, each by its weight in `weights.toml`, and explains the scores."""

import tomllib
from functools import cache, lru_cache
from importlib import resources
from typing import NamedTuple

import numpy as np

from memoryd.protocol.search import Match
from memoryd.search import signals
from memoryd.search.shortlist import Mask, Scores, Search, shortlist

# The groups of signals. The first two are a memory's own evidence, and the last three follow hints in the query.
GROUPS = ("meaning", "keywords", "neighbours", "question", "session", "detail", "age", "answer", "speaker", "date")
_OWN, _HINTS = 2, 3
_BOOSTS = (*GROUPS[_OWN:], "exact")
_MARGIN = 0.01


class Ranked(NamedTuple):
    slot: int
    score: float
    match: Match


def rank(search: Search, limit: int) -> list[Ranked]:
    """The best of the slots that pass the filter. Without meaning, only those that share a term with the query."""
    slots = shortlist(search, limit)
    if not len(slots):
        return []
    cosines = search.meaning.exact(slots) if search.meaning else None
    measured = signals.measure(search, slots, cosines)
    coverage = search.matches.coverage[slots]
    weighing = _weighing("keyword" if cosines is None else "hybrid", tuple(measured))
    parts = add_up(weighing, np.array(list(measured.values()), np.float32), coverage)
    scores = parts.sum(axis=0)
    # Of equals, the one written last comes first.
    best = scores.argsort(kind="stable")[: -limit - 1 : -1]
    shown = np.array([coverage, np.full(len(slots), -1) if cosines is None else cosines], np.float64)[:, best].round(4)
    boosts = parts[_OWN:, best].T.astype(np.float64).round(2).tolist()
    return [
        Ranked(
            slot,
            score,
            Match(
                meaning=cosine if cosine > -1 else None,
                keywords=share,
                boosts={name: boost for name, boost in zip(_BOOSTS, each, strict=True) if boost},
            ),
        )
        for slot, score, share, cosine, each in zip(
            slots[best].tolist(), scores[best].tolist(), *shown.tolist(), boosts, strict=True
        )
    ]


def by_group(weights: dict[str, float]) -> Scores:
    """A matrix that turns the signals with these weights into a row for each of `GROUPS`, and one of zeros."""
    rows = [[weight * name.startswith(f"{group}.") for name, weight in weights.items()] for group in GROUPS]
    return np.array([*rows, [0] * len(weights)], np.float32)


def add_up(weighing: Scores, measured: Scores, coverage: Scores) -> Scores:
    """By memory, a row for each of `GROUPS`, and one for what keeps exact matches ahead."""
    # Unlike a matrix product, this gives equal memories equal sums wherever they stand.
    parts: Scores = np.einsum("gs,sm->gm", weighing, measured)
    exact = coverage > 0.999
    if exact.any():
        parts[-1] = _keep_ahead(exact, parts[:_OWN].sum(axis=0), parts[: len(GROUPS) - _HINTS].sum(axis=0))
    return parts


def _keep_ahead(exact: Mask, own: Scores, scores: Scores) -> Scores:
    """What each memory that holds all of the query's terms needs, to stay ahead of those with less of their own."""
    order = own.argsort()
    bar = np.empty_like(scores)
    bar[order] = np.maximum.accumulate(np.where(exact, -np.inf, scores)[order])
    return np.where(exact, np.maximum(bar + _MARGIN * (1 + np.abs(own)) - scores, 0), 0)


@lru_cache(maxsize=256)
def _weighing(mode: str, names: tuple[str, ...]) -> Scores:
    return by_group({name: _weights()[mode][name] for name in names})


@cache
def _weights() -> dict[str, dict[str, float]]:
    return tomllib.loads((resources.files(__package__) / "weights.toml").read_text(encoding="utf-8"))
