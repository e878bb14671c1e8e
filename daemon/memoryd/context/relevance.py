"""Decides which of a search's hits bear on the query at all.

It reads only the cosine and the keyword coverage, which mean the same in any partition. The figures were chosen on the
cases of `scripts/bench context`.
"""

import math
from collections.abc import Sequence

from memoryd.protocol.search import Match

_MOST = 10
_NEAR_THE_BEST = 0.65
_EXACT_WORDS = 0.3

# Besides the best hit, three things speak for a query: its words occur, it lies in the partition's subject (the tenth
# cosine), and it is long, which thins out any one match.
_SHARED_WORDS = 0.2
_ON_TOPIC = 0.3
_TOPIC_RANK = 10
_LONG = 0.03
_LONG_BYTES = 100

# The more memories, the closer the closest comes by chance. Each pair is the bar for the fewest and for the most.
_FEWEST, _MOST_MEMORIES = 3, 250
_MEANING_BARS = (0.255, 0.455)
_KEYWORD_BARS = (0.05, 0.25)


def relevant(matches: Sequence[Match], query: str = "", searched: int = _MOST_MEMORIES) -> list[int]:
    """The positions of the relevant matches, best first. `searched` is how many memories they were chosen from."""
    crowding = min(1.0, math.log(max(searched / _FEWEST, 1)) / math.log(_MOST_MEMORIES / _FEWEST))
    meaning_bar, keyword_bar = (low + crowding * (high - low) for low, high in (_MEANING_BARS, _KEYWORD_BARS))
    unembedded = {at: each.keywords for at, each in enumerate(matches) if each.meaning is None}
    strengths = {
        at: each.meaning + _EXACT_WORDS * each.keywords**2
        for at, each in enumerate(matches)
        if each.meaning is not None
    }
    ranked = _near_the_best(strengths, meaning_bar - _support(matches, query))
    kept = (_near_the_best(unembedded, keyword_bar)[: _MOST // 2 if ranked else _MOST] + ranked)[:_MOST]
    for at in reversed(range(len(matches) - 1)):
        # A memory that may replace the one behind it goes wherever that one goes, and ahead of it.
        if "newer" in matches[at].boosts and at + 1 in kept:
            first = min(kept.index(each) for each in (at, at + 1) if each in kept)
            kept = [*kept[:first], at, *(each for each in kept[first:] if each != at)]
    return kept


def _support(matches: Sequence[Match], query: str) -> float:
    cosines = sorted((each.meaning or 0.0 for each in matches), reverse=True)
    return (
        _SHARED_WORDS * max((each.keywords for each in matches), default=0.0)
        + _ON_TOPIC * (max(cosines[_TOPIC_RANK - 1], 0.0) if len(cosines) >= _TOPIC_RANK else 0.0)
        + _LONG * (len(query.encode()) > _LONG_BYTES)
    )


def _near_the_best(strengths: dict[int, float], bar: float) -> list[int]:
    """Nothing, unless the best reaches the bar."""
    best = max(strengths.values(), default=0.0)
    near = [at for at, strength in strengths.items() if best >= bar and strength >= _NEAR_THE_BEST * best]
    return sorted(near, key=lambda at: -strengths[at])
