"""Compares two claims. Strict rules say when a replacement is clear, and a small linear model when it is likely.

Similarity alone cannot tell: "the API is on port 80" is as close to "the API is on port 81" as to "the UI is on port
81". What tells is where the two differ, in the subject or in what is said of it.
"""

import json
import math
from collections.abc import Set
from functools import cache
from importlib import resources

from memoryd.memories.replacing.claims import Claim
from memoryd.memories.replacing.vocabulary import vocabulary

LIKELY = 0.6

# How close two statements must be to be neighbours at all, with a word in common and without.
RELATED_COSINE = 0.3
_REWORDED_COSINE = 0.45
# In longer texts a word of change is often about something else, so they must have more in common.
_SHORT_PAIR_WORDS = 12
_SHARE_PER_WORD = 0.025
_MOST_SHARE = 0.7


def is_clear(older: Claim, newer: Claim) -> bool:
    """Whether the newer says that something changed, and the older says nothing but that thing."""
    cues = older.cues | newer.cues
    if not (older.said and ("change" in newer.cues or newer.rejected)) or cues & {"additive", "unsure"}:
        return False
    swapped, implied = _swapped(older, newer), _implied(older, newer)
    if newer.telling_verbs - older.telling_verbs or newer.subject - older.said - implied:
        return False
    if older.is_negative != newer.is_negative:
        same_words = older.said - implied == newer.said - implied and older.telling_verbs == newer.telling_verbs
        return same_words and "change" in newer.cues and not newer.rejected
    if older.is_negative:
        return False
    if newer.rejected:
        is_covered = older.said <= newer.said | newer.rejected | implied and older.said & newer.rejected - newer.said
        # Beside a known choice, any further word may narrow it. An unknown choice is a word or two itself.
        unexplained = newer.words - older.said - implied
        return bool(is_covered and (not unexplained if swapped else 0 < len(unexplained) <= 2))
    same_otherwise = older.words - implied == newer.words - implied and older.values.keys() <= newer.values.keys() <= {
        *older.values,
        "number",
    }
    is_single = all(len(older.values[kind]) == 1 or kind == "number" for kind in swapped)
    is_anchored = bool(older.words or swapped - {"number"})
    return len(swapped) == 1 and same_otherwise and is_single and is_anchored and "many" not in cues


def likelihood(older: Claim, newer: Claim, cosine: float | None) -> float:
    """From 0 to 1, how likely the newer replaces the older. `cosine` is None without the embedding model."""
    if not is_related(older, newer, cosine):
        return 0.0
    weights = _weights()["words" if cosine is None else "meaning"]
    log_odds = sum(weights[name] * value for name, value in features(older, newer, cosine).items())
    return 1 / (1 + math.exp(-log_odds))


def is_related(older: Claim, newer: Claim, cosine: float | None) -> bool:
    """Whether the two are about the same thing at all. The model has seen only such pairs."""
    if older.is_negative == newer.is_negative and older.said <= newer.said and not newer.cues & {"change", "recent"}:
        # All that the older says is said again.
        return False
    shared, both = older.said & (newer.said | newer.rejected), older.said | newer.said
    size = sum(1 if word.isascii() else 0.5 for word in both)
    if size > _SHORT_PAIR_WORDS and _share(shared, both) < min(size * _SHARE_PER_WORD, _MOST_SHARE):
        return False
    if _swapped(older, newer) - {"number"} or older.said & newer.rejected:
        return True
    if cosine is None:
        return bool(shared)
    return cosine >= RELATED_COSINE if shared else cosine >= _REWORDED_COSINE and not _kinds_differ(older, newer)


def features(older: Claim, newer: Claim, cosine: float | None) -> dict[str, float]:
    implied, swapped = _implied(older, newer), _swapped(older, newer)
    old_subject, new_subject = older.subject - implied, newer.subject - implied
    old_only, new_only = old_subject - newer.said - newer.rejected, new_subject - older.said
    lost, gained = older.said - newer.said - implied, newer.said - older.said - implied
    same_subject = bool(old_subject or new_subject) and not (old_only or new_only)
    flipped = older.is_negative != newer.is_negative
    words_differ = bool(lost & older.words and gained & newer.words)
    shared = _share(older.words & newer.words, older.words | newer.words)
    found = {
        "bias": 1,
        "subjects differ": bool(old_only and new_only),
        "how far subjects differ": min(_share(old_only, old_subject), _share(new_only, new_subject)),
        "subject within the other": bool(old_subject and new_subject) and bool(old_only) != bool(new_only),
        "older subject unmatched": _share(old_only, old_subject),
        "newer subject unmatched": _share(new_only, new_subject),
        "same subject": same_subject,
        "same subject and verb": same_subject and bool(older.verbs & newer.verbs),
        "choice swapped": bool(swapped - {"number"}),
        "number swapped": "number" in swapped,
        "only a value swapped": bool(swapped) and not words_differ,
        "same frame, two changes": (bool(swapped) or flipped) and words_differ and shared > 0.3,
        "verbs differ": bool(older.telling_verbs - newer.telling_verbs and newer.telling_verbs - older.telling_verbs),
        "kinds differ": _kinds_differ(older, newer),
        "one has a value": bool(older.values) != bool(newer.values),
        "value kept": not swapped and not flipped and bool(older.values.keys() & newer.values.keys()),
        "older rejected": bool(older.said & newer.rejected - newer.said),
        "other rejected": bool(newer.rejected) and not older.said & newer.rejected,
        "flipped": flipped * _share(older.said & newer.said, older.said | newer.said),
        "both negative": older.is_negative and newer.is_negative,
        "nothing lost": not flipped and not (lost and gained),
        "shared words": shared,
        "no shared words": not older.said & newer.said and not swapped,
        "many": "many" in older.cues & newer.cues and (words_differ or not flipped),
        **{cue: cue in newer.cues for cue in ("change", "recent", "additive")},
    }
    meaning = {} if cosine is None else {"cosine": 4 * (cosine - 0.6)}
    return {name: float(value) for name, value in (found | meaning).items()}


def alternatives(claim: Claim) -> list[str]:
    """The names of all choices of each kind that a claim holds. Another statement may have one in its place."""
    names = vocabulary().names
    return [name for kind in claim.values if kind != "number" for name in names[kind]]


def _swapped(older: Claim, newer: Claim) -> set[str]:
    """The kinds of which each names a choice that the other does not."""
    shared = older.values.keys() & newer.values.keys()
    return {
        kind for kind in shared if older.values[kind] - newer.values[kind] and newer.values[kind] - older.values[kind]
    }


def _kinds_differ(older: Claim, newer: Claim) -> bool:
    return bool(older.values and newer.values and not older.values.keys() & newer.values.keys())


def _implied(older: Claim, newer: Claim) -> frozenset[str]:
    """The words that go without saying, as "package manager" does beside npm and pnpm."""
    about = vocabulary().about
    return frozenset(word for kind in older.values.keys() & newer.values.keys() for word in about.get(kind, ()))


def _share(part: Set[str], whole: Set[str]) -> float:
    return len(part) / len(whole) if whole else 0.0


@cache
def _weights() -> dict[str, dict[str, float]]:
    loaded: dict[str, dict[str, float]] = json.loads((resources.files(__package__) / "weights.json").read_bytes())
    return loaded
