"""Measures what speaks for each shortlisted memory. A signal is named `group.part`, and more of it is always better.

A signal that cannot apply to a search is left out.
"""

import numpy as np
from numpy.typing import NDArray

from memoryd.keywords import packing
from memoryd.search import surroundings
from memoryd.search.shortlist import DAY, MICROSECONDS, Mask, Scores, Search, Slots, spoken_by
from memoryd.search.surroundings import Signals

# What holding all of the query's terms is taken to add to the cosine of a memory that awaits its vector.
_PRESUMED = 0.35
# Events are told after they happen far more often than before.
_DAYS_EARLY, _DAYS_LATE = 1.5, 7
_DAYS_TO_AGE = 60


def measure(search: Search, slots: Slots, cosines: Scores | None) -> Signals:
    """`cosines` are those of the slots, and -1 for one without a vector."""
    index, query = search.index, search.query
    bm25, coverage, turns = search.matches.bm25[slots], search.matches.coverage[slots], index.turn.values[slots]
    meaning = np.zeros(len(slots), np.float32) if cosines is None else 10 * _presume(cosines, coverage)
    # In a conversation most turns mean much the same, so words tell more there. All of one search are weighed alike.
    dialog = int(np.count_nonzero(turns)) / len(slots)
    signals: Signals = {
        "meaning.notes": meaning * (1 - dialog),
        "meaning.dialog": meaning * dialog,
        "keywords.notes": bm25 * coverage * (1 - dialog),
        "keywords.dialog": bm25 * dialog,
        "keywords.coverage": coverage,
        "keywords.most": coverage * coverage * (1 - dialog),
    }
    if query.is_name:
        signals["keywords.whole"] = coverage > 0.999
    if identifiers := search.matches.bits(query.identifiers):
        held = search.matches.held[slots] & identifiers
        signals["keywords.identifiers"] = np.bitwise_count(held) / len(query.identifiers)
    np.maximum(meaning, 0, out=meaning)
    signals |= surroundings.measure(search, slots, meaning, turns)
    if dialog:
        signals |= _detail(search, slots, turns)
    if search.named:
        signals |= _speaker(search, slots)
    if query.wants:
        signals["answer.kind"] = (index.postings.headers.values[slots] & query.wants) > 0
    created = index.created.values[slots] / (MICROSECONDS * DAY)
    if query.periods:
        signals |= _date(search, created, meaning + 3 * bm25)
    signals["age.asked" if query.wants_latest else "age.always"] = np.expm1((created - created.max()) / _DAYS_TO_AGE)
    return signals


def _presume(cosines: Scores, coverage: Scores) -> Scores:
    known = cosines > -1
    if known.all():
        return cosines
    return np.where(known, cosines, (cosines[known].mean() if known.any() else 0) + _PRESUMED * coverage)


def _detail(search: Search, slots: Slots, turns: Mask) -> Signals:
    """How likely a turn is to tell something. Each signal averages 0, so turns gain nothing on other memories."""
    index = search.index
    headers, earlier = index.postings.headers.values[slots], index.before.values[slots]
    parts = {
        "detail.length": -index.brevity.values[slots],
        "detail.statement": ((headers >> 8) + 1) / (index.postings.lengths.values[slots] + 1),
        "detail.names": (headers & packing.NAME) > 0,
        "detail.first": earlier == slots,
        "detail.opening": index.before.values[earlier] == earlier,
    }
    if search.meaning and index.embedded.values[slots].all():
        parts["detail.distinct"] = -10 * index.sketches.commonness(slots)
    values, weights = np.array(list(parts.values()), np.float32), turns.astype(np.float32)
    values -= (values @ weights / weights.sum())[:, None]
    return dict(zip(parts, values * weights, strict=True))


def _speaker(search: Search, slots: Slots) -> Signals:
    """A memory without a speaker counts as a person's own if it names them."""
    named, matches = search.named, search.matches
    about = ((matches.held[slots] & matches.bits(named)) > 0) & (search.index.speakers.values[slots] == 0)
    return {
        "speaker.named": about | spoken_by(search, [code for codes in named.values() for code in codes], slots),
        "speaker.first": about | spoken_by(search, next(iter(named.values())), slots),
    }


def _date(search: Search, created: NDArray[np.float64], evidence: Scores) -> Signals:
    """A date adds in proportion to the evidence, so that a passing "today" does not bring up all of today."""
    periods = np.array(search.query.periods) / DAY
    early, late = np.maximum(periods[:, :1] - created, 0), np.maximum(created - periods[:, 1:], 0)
    distance = (early / _DAYS_EARLY + late / _DAYS_LATE).min(axis=0)
    share = evidence / max(float(evidence.max()), 1e-6)
    return {"date.inside": (distance == 0) * share, "date.near": np.exp(-distance) * share}
