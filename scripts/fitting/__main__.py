"""Fits a weight for each signal, prints cross-validated recall, and with `--write` saves the weights.

The fit maximises the probability that a softmax over each shortlist gives to the relevant memories.
"""

import argparse
import statistics
from collections import defaultdict
from pathlib import Path

import numpy as np

from memoryd.search import ranking
from memoryd.search.shortlist import Scores
from scripts.benchmarks import rig
from scripts.fitting import cases, sets
from scripts.fitting.cases import Case

# The sets say too little about these, so they are chosen. Age settles a near tie, and counts more if the query asks. An
# identifier outweighs a likeness in meaning, and so does all of a query of a word or two.
_CHOSEN = {"age.always": 0.1, "age.asked": 0.5, "keywords.identifiers": 5.0, "keywords.whole": 12.0}
_SHRINKAGE = 1.0
_STEPS = 30
_HEADER = "# The weight of each ranking signal, with the model and without. `python -m scripts.fitting` writes this.\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.fitting", description=__doc__)
    parser.add_argument("--write", action="store_true", help="save the weights in the package")
    write = parser.parse_args().write
    collections = list(sets.everything())
    embedded = cases.embed(collections)
    everything = [case for each in collections for case in cases.of(each, embedded)]
    text = _HEADER
    for mode in ("hybrid", "keyword"):
        chosen = [case for case in everything if case.mode == mode]
        names = sorted({name for case in chosen for name in case.signals} - _CHOSEN.keys())
        weights = fit(chosen, names)
        by_fold = [fit([case for case in chosen if case.query["fold"] != fold], names) for fold in range(sets.FOLDS)]
        _report(mode, chosen, weights, by_fold)
        text += f"\n[{mode}]\n" + "".join(f'"{name}" = {weight}\n' for name, weight in sorted(weights.items()))
    if write:
        Path(ranking.__file__).with_name("weights.toml").write_text(text, encoding="utf-8")
    print(text)


def fit(chosen: list[Case], names: list[str]) -> dict[str, float]:
    """Newton's method, with no weight below 0."""
    chosen = [case for case in chosen if case.gains.any()]
    measured = np.concatenate([_matrix(case, names).T for case in chosen])
    wanted = np.concatenate([case.gains * case.query["weight"] for case in chosen])
    sizes = np.array([len(case.gains) for case in chosen])
    starts = np.cumsum(sizes) - sizes
    totals = np.add.reduceat(wanted, starts)
    weights = np.zeros(len(names), np.float32)
    for _ in range(_STEPS):
        scores = measured @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes))
        expected = odds * (totals / np.add.reduceat(odds, starts)).repeat(sizes)
        weighted = measured * expected[:, None]
        sums = np.add.reduceat(weighted, starts)
        slope = (expected - wanted) @ measured + _SHRINKAGE * weights
        curvature = weighted.T @ measured - (sums.T / totals) @ sums + _SHRINKAGE * np.eye(len(names))
        free = (weights > 0) | (slope < 0)
        step = np.linalg.solve(curvature[np.ix_(free, free)], slope[free])
        # Far from the optimum a whole step overshoots.
        weights[free] = np.maximum(weights[free] - step / max(1, np.abs(step).max()), 0)
        if np.abs(step).max() < 0.005:
            break
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)} | _CHOSEN


def recall(case: Case, weights: dict[str, float], depth: int) -> float:
    parts = ranking.add_up(ranking.by_group(weights), _matrix(case, list(weights)), case.coverage)
    return float(case.gains[parts.sum(axis=0).argsort(kind="stable")[-depth:]].sum())


def _report(mode: str, chosen: list[Case], weights: dict[str, float], by_fold: list[dict[str, float]]) -> None:
    rows: defaultdict[tuple[str, int], list[tuple[float, ...]]] = defaultdict(list)
    for case in chosen:
        row, held_out = case.query["row"], by_fold[case.query["fold"]]
        depth = 5 if row.startswith("developer") else 10
        figures = (float(case.gains.sum()), recall(case, weights, depth), recall(case, held_out, depth))
        for name in (row, f"{row}: {case.query['kind']}") if row == "developer" else (row,):
            rows[name, depth].append(figures)
    rig.table(
        [f"Set, {mode} mode", "Recall at", "In the shortlist", "Fitted on all", "Cross-validated"],
        [(*key, *map(statistics.fmean, zip(*rows[key], strict=True))) for key in sorted(rows)],
    )


def _matrix(case: Case, names: list[str]) -> Scores:
    absent = np.zeros(len(case.gains))
    return np.array([case.signals.get(name, absent) for name in names], np.float32)


if __name__ == "__main__":
    main()
