"""A small learned model that says how likely a sentence is to be worth keeping, and what kind it is.

It has two sets of weights: one for words and cues alone, and one that also reads the sentence's embedding.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import combinations, pairwise
from typing import Final, Literal

import numpy as np
from numpy.typing import NDArray

from memoryd.capture.dialog.statements import Sentence, size, tokens, without_filler

Role = Literal["user", "assistant"]
Floats = NDArray[np.float32]

KINDS: Final = ("preference", "constraint", "decision", "fact", "error_resolved", "task_completed")

# A small value is a strong pull towards zero. Cues generalise, whereas a single word is mostly an accident of topic.
_CUE, _CUE_PAIR, _WORD = 1.0, 0.4, 0.75
_SIZES = (3, 5)


@dataclass(frozen=True)
class Verdict:
    log_odds: float
    kind: int


@dataclass(frozen=True)
class Classifier:
    """Each matrix has a column for each of `KINDS` and a last one for "leave it"; a calibration is slope and offset."""

    model_name: str
    rows: Mapping[str, int]
    lexical: Floats
    lexical_calibration: Floats
    joint: Floats
    joint_embedding: Floats
    joint_calibration: Floats

    def by_words(self, sentence: Sentence, role: Role) -> Verdict:
        return _verdict(self._scores(self.lexical, sentence, role), self.lexical_calibration)

    def by_meaning(self, sentence: Sentence, role: Role, vector: Floats) -> Verdict:
        return _verdict(
            self._scores(self.joint, sentence, role) + vector @ self.joint_embedding, self.joint_calibration
        )

    def _scores(self, weights: Floats, sentence: Sentence, role: Role) -> Floats:
        known = {self.rows[name]: value for name, value in features(sentence, role).items() if name in self.rows}
        scores: Floats = np.array(list(known.values()), dtype=np.float32) @ weights[list(known)]
        return scores


@cache
def classifier() -> Classifier:
    with (files(__package__) / "data" / "weights.npz").open("rb") as file, np.load(file) as saved:
        arrays = dict(saved)
    model_name, names = str(arrays.pop("model_name")), arrays.pop("features").tolist()
    rows = {name: row for row, name in enumerate(names)}
    return Classifier(model_name, rows, **{name: array.astype(np.float32) for name, array in arrays.items()})


def features(sentence: Sentence, role: Role) -> dict[str, float]:
    words = ["0" if word.isdigit() else word for word in tokens(without_filler(sentence.own_words))]
    cues = sorted(sentence.cues) or ["none"]
    length = size(sentence.own_words)
    grams = {*words, *map(" ".join, pairwise(["^", *words, "$"]))}
    # A long sentence must not pile up evidence merely by having more words.
    word_value = _WORD * min(1.0, (20 / len(grams)) ** 0.5)
    return {
        f"role:{role}": _CUE,
        f"size:{sum(length > bound for bound in _SIZES)}": _CUE,
        **{f"cue:{cue}": _CUE for cue in cues},
        **{f"cue:{first}+{second}": _CUE_PAIR for first, second in combinations([*cues, role], 2)},
        **dict.fromkeys(sorted(grams), word_value),
    }


def keep_log_odds(scores: Floats) -> Floats:
    """The uncalibrated log odds of any kind against "leave it", along the last axis."""
    odds: Floats = np.logaddexp.reduce(scores[..., :-1], axis=-1) - scores[..., -1]
    return odds


def _verdict(scores: Floats, calibration: Floats) -> Verdict:
    slope, offset = calibration
    return Verdict(float(slope * keep_log_odds(scores) + offset), int(scores[:-1].argmax()))
