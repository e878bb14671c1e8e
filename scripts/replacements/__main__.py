"""Fits `memories/replacing/weights.json` to the pairs in this folder: `python -m scripts.replacements`.

It prints cross-validated rates, and with `--errors` the pairs that were judged wrongly. It needs the prepared model.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memoryd.config.core import Embedding
from memoryd.embedding.loader import Loader
from memoryd.home import model_cache
from memoryd.memories.replacing import claims, judging

Floats = NDArray[np.float64]

_FOLDS = 10
_PENALTY = 1.0
# Putting a stranger ahead of a true fact is worse than missing a replacement, and a repeat is nearly harmless.
_COSTS = {"R": 1.0, "D": 1.5, "S": 0.3}


def main() -> None:
    pairs = labelled()
    relations = np.array([relation for relation, _, _ in pairs])
    read = [(claims.read(older), claims.read(newer)) for _, older, newer in pairs]
    clear = np.array([judging.is_clear(*each) for each in read])
    _report("clear", clear, relations)
    weights = {}
    settings: dict[str, Sequence[float | None]] = {"words": [None] * len(pairs), "meaning": _cosines(pairs)}
    for name, cosines in settings.items():
        rows = [judging.features(*each, cosine) for each, cosine in zip(read, cosines, strict=True)]
        related = np.array([judging.is_related(*each, cosine) for each, cosine in zip(read, cosines, strict=True)])
        x = np.array([list(row.values()) for row in rows])
        folds = np.arange(len(x)) % _FOLDS
        held_out = [_fit(x[related & (folds != fold)], relations[related & (folds != fold)]) for fold in range(_FOLDS)]
        likely = clear | related & (_sigmoid((x * np.array(held_out)[folds]).sum(axis=1)) >= judging.LIKELY)
        _report(f"likely, by {name}", likely, relations)
        weights[name] = dict(zip(rows[0], _fit(x[related], relations[related]).round(2).tolist(), strict=True))
    Path(judging.__file__).with_name("weights.json").write_text(json.dumps(weights, indent=2) + "\n")
    if "--errors" in sys.argv:
        for wrong in np.flatnonzero((likely != (relations == "R")) & (relations != "S") | clear & (relations != "R")):
            print("clear" if clear[wrong] else "", *pairs[wrong], sep=" | ")


def labelled() -> list[list[str]]:
    """Each pair's relation, older and newer statement."""
    files = sorted(Path(__file__).parent.glob("pairs-*.txt"))
    return [line.split(" | ") for path in files for line in path.read_text("utf-8").splitlines() if line[0] != "#"]


def _cosines(pairs: list[list[str]]) -> list[float]:
    loader = Loader(Embedding().model, model_cache(), auto_prepare=False, on_ready=lambda _: None)
    loader.start()
    model = loader.wait(60) or sys.exit("run `memoryd prepare` first")
    older, newer = (model.embed([pair[side] for pair in pairs]) for side in (1, 2))
    loader.close()
    return [float(cosine) for cosine in (older * newer).sum(axis=1)]


def _fit(x: Floats, relations: NDArray[np.str_]) -> Floats:
    """Logistic regression by Newton's method."""
    costs = np.array([_COSTS[relation] for relation in relations])
    weights: Floats = np.zeros(x.shape[1])
    for _ in range(25):
        p = _sigmoid(x @ weights)
        gradient = x.T @ (costs * (p - (relations == "R"))) + _PENALTY * weights
        weights -= np.linalg.solve((x.T * costs * p * (1 - p)) @ x + _PENALTY * np.eye(len(weights)), gradient)
    return weights


def _sigmoid(log_odds: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-log_odds))
    return chances


def _report(title: str, chosen: NDArray[np.bool_], relations: NDArray[np.str_]) -> None:
    print(f"{title}:", *(f"{each} {chosen[relations == each].sum()}/{(relations == each).sum()}" for each in _COSTS))


if __name__ == "__main__":
    main()
