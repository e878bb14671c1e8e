"""What a memory borrows from the others of its session.

It borrows only what it lacks: terms that it does not hold, and the lead that another has in meaning. So a session is no
advantage in itself. A memory that the filter leaves out lends nothing.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from memoryd.search.postings import TRACKED
from memoryd.search.shortlist import Mask, Scores, Search, Slots

Signals = dict[str, NDArray[Any]]

# How many memories away a neighbour may be. Chat is often sent in pieces, so a turn's reach is long.
_TURN_REACH = 6
_NOTE_REACH = 2
_UNRELATED, _RELATED = 0.1, 0.35


def measure(search: Search, slots: Slots, meaning: Scores, turns: Mask) -> Signals:
    index, matches = search.index, search.matches
    sessions = index.labels["session"].values[slots]
    if not sessions.any():
        return {}
    turn_count = np.count_nonzero(turns)
    around = _neighbours(search, slots, _TURN_REACH if turn_count else _NOTE_REACH)
    by_slot = np.zeros(len(index), np.float32)
    by_slot[slots] = meaning
    own, held, meanings = matches.held[slots], matches.held.take(around), by_slot.take(around)
    lacking = ~own
    terms: dict[str, NDArray[np.uint32]] = {}
    best: dict[str, Scores] = {}
    if turn_count < len(slots):
        related = _related(search, slots, around[:_NOTE_REACH]) * ~turns
        terms["neighbours.note_terms"] = held[0, 0] & lacking * (related[0, 0] > 0)
        best["neighbours.note_meaning"] = meaning + ((meanings[:_NOTE_REACH] - meaning) * related).max(axis=(0, 1))
    if turn_count:
        prompting = _prompting(index.speakers.values.take(around[:4, 0]) != index.speakers.values[slots]) & turns
        lacking *= turns
        terms["neighbours.terms"] = np.bitwise_or.reduce(held, axis=(0, 1)) & lacking
        terms["neighbours.earlier_terms"] = (held[0, 0] | held[1, 0]) & lacking
        terms["question.terms"] = np.bitwise_or.reduce(held[:4, 0] * prompting) >> TRACKED
        best["question.meaning"] = (meanings[:4, 0] * prompting).max(axis=0)
        best["neighbours.meaning"] = meanings.max(axis=(0, 1)) * turns
        best["session.meaning"] = _best_of_session(sessions, meaning) * turns
    signals = dict(zip(terms, _weigh(search, list(terms.values())), strict=True))
    signals |= zip(best, np.maximum(np.array(list(best.values())) - meaning, 0), strict=True)
    if turn_count:
        bm25 = matches.bm25[slots]
        signals["session.terms"] = (_best_of_session(sessions, bm25) - bm25) * turns
    return signals


def _neighbours(search: Search, slots: Slots, reach: int) -> Slots:
    """By distance and direction, earlier first, each slot's neighbour, or the slot itself where it has none."""
    index = search.index
    walk = np.empty((reach + 1, 2, len(slots)), np.intp)
    walk[0] = slots
    for direction, links in enumerate((index.before.values, index.after.values)):
        steps = walk[:, direction]
        for distance in range(reach):
            steps[distance + 1] = links[steps[distance]]
    sessions = index.labels["session"].values.take(walk)
    # A memory keeps its links when it is moved to another session.
    is_real = (walk[1:] != walk[:-1]) & (sessions[1:] == sessions[0]) & search.passing.take(walk[1:])
    return np.where(is_real, walk[1:], slots)


def _related(search: Search, slots: Slots, around: Slots) -> Scores:
    """From 0 to 1, how far neighbours are on one subject. The facts that one piece of work leaves behind seldom are."""
    embedded = search.index.embedded.values
    if not search.meaning:
        return np.ones(around.shape, np.float32)
    if not embedded[slots].any():
        return np.zeros(around.shape, np.float32)
    known = embedded[slots] & embedded[around]
    likeness = search.index.sketches.likeness(slots * embedded[slots], around * known)
    related: Scores = np.clip((likeness - _UNRELATED) / (_RELATED - _UNRELATED), 0, 1) * known
    return related


def _prompting(by_others: Mask) -> Mask:
    """Of the turns before each one, nearest first, the last unbroken run by other speakers: what it replies to."""
    reached = np.logical_or.accumulate(by_others)
    run: Mask = by_others & ~np.logical_or.accumulate(reached & ~by_others)
    return run


def _best_of_session(sessions: NDArray[np.int32], values: Scores) -> Scores:
    best = np.zeros(sessions.max() + 1, np.float32)
    np.maximum.at(best, sessions, values)
    return best.take(sessions)


def _weigh(search: Search, terms: list[NDArray[np.uint32]]) -> Scores:
    """The weight of each set of tracked terms. A speaker's name is not lent, since it tells of one turn only."""
    matches = search.matches
    lent = np.array(terms).astype("<u2") & ((1 << TRACKED) - 1 - matches.bits(search.named))
    bits = np.unpackbits(lent.view(np.uint8), bitorder="little").reshape(-1, TRACKED)
    weights: Scores = bits[:, : len(matches.tracked)].astype(np.float32) @ matches.weights
    return weights.reshape(len(terms), -1)
