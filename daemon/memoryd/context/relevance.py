"""Decides which of a search's hits bear on the query at all. It uses evidence that means the same in any partition."""

from memoryd.protocol.search import Match

_ENOUGH = 0.33
_NEAR_THE_BEST = 0.7
_MOST = 8


def relevant(matches: list[Match]) -> list[int]:
    """The positions of the relevant matches, best first."""
    strengths = [_strength(match) for match in matches]
    best = max(strengths, default=0)
    if best < _ENOUGH:
        return []
    near = [at for at, strength in enumerate(strengths) if strength >= _NEAR_THE_BEST * best]
    return sorted(near, key=lambda at: -strengths[at])[:_MOST]


def _strength(match: Match) -> float:
    if match.meaning is None:
        return 0.8 * match.keywords
    return match.meaning + 0.3 * match.keywords**2
