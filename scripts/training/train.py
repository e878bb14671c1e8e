"""Trains the dialog classifier on the sentences beside this file, and prints its cross-validated figures."""

import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import NDArray

from memoryd.capture import dialog
from memoryd.capture.dialog.classifier import KINDS, Floats, Role, features, keep_log_odds
from memoryd.capture.dialog.extraction import embedded_text
from memoryd.capture.dialog.statements import Sentence, sentence
from memoryd.embedding import DEFAULT_MODEL
from memoryd.embedding.loader import Loader
from memoryd.home import model_cache

Integers = NDArray[np.int64]

SENTENCES = Path(__file__).parent / "sentences"
WEIGHTS = Path(dialog.__file__).parent / "data" / "weights.npz"
LABELS = (*KINDS, "none")
COMMAS = {"en": ", ", "zh": "，"}
FOLDS = 5
STEPS = 120
PENALTY = 0.5
EMBEDDING_SCALE = 2.2
# The classifier is scored alone, but in use the rules have already removed much of what it should leave.
PRIOR_SHIFT = 0.3


@dataclass(frozen=True)
class Example:
    language: str
    role: Role
    label: int
    sentence: Sentence
    fold: int


def main() -> None:
    examples = read_examples()
    names = feature_names(examples)
    examples += run_ons(examples)
    words = word_matrix(examples, names)
    vectors = embed(examples)
    lexical, lexical_calibration = train("words", words, examples)
    joint, joint_calibration = train("words and embedding", np.hstack([words, EMBEDDING_SCALE * vectors]), examples)
    np.savez_compressed(
        WEIGHTS,
        model_name=DEFAULT_MODEL,
        features=names,
        lexical=lexical.astype(np.float16),
        lexical_calibration=lexical_calibration,
        joint=joint[: len(names)].astype(np.float16),
        joint_embedding=(EMBEDDING_SCALE * joint[len(names) :]).astype(np.float16),
        joint_calibration=joint_calibration,
    )
    print(f"{len(examples)} examples, {len(names)} features, {WEIGHTS.stat().st_size // 1024} KB of weights")


def read_examples() -> list[Example]:
    examples = []
    for path in sorted(SENTENCES.glob("*/*.txt")):
        for section in f"\n{path.read_text(encoding='utf-8')}".split("\n# ")[1:]:
            heading, *lines = section.splitlines()
            role, label = heading.split()
            examples += [
                Example(path.parent.name, cast(Role, role), LABELS.index(label), sentence(line), fold_of(line))
                for line in lines
            ]
    return examples


def fold_of(line: str) -> int:
    return zlib.crc32(line.encode()) % FOLDS


def run_ons(examples: list[Example]) -> list[Example]:
    """Pairs of sentences to leave, joined into one. Without them the model learns that whatever is long is durable."""
    groups = defaultdict(list)
    for example in examples:
        if LABELS[example.label] == "none" and not example.sentence.is_question:
            groups[example.language, example.role, example.fold].append(example)
    return [
        replace(
            first, sentence=sentence(first.sentence.text.rstrip(".。") + COMMAS[first.language] + second.sentence.text)
        )
        for group in groups.values()
        for first, second in zip(group[::2], group[1::2], strict=False)
    ]


def feature_names(examples: list[Example]) -> list[str]:
    """The features that at least two sentences have."""
    counts = Counter(name for example in examples for name in features(example.sentence, example.role))
    return sorted(name for name, count in counts.items() if count > 1)


def word_matrix(examples: list[Example], names: list[str]) -> Floats:
    columns = {name: column for column, name in enumerate(names)}
    matrix = np.zeros((len(examples), len(names)), dtype=np.float32)
    for row, example in zip(matrix, examples, strict=True):
        for name, value in features(example.sentence, example.role).items():
            if name in columns:
                row[columns[name]] = value
    return matrix


def embed(examples: list[Example]) -> Floats:
    loader = Loader(DEFAULT_MODEL, model_cache(), auto_prepare=True, on_ready=lambda model: None)
    try:
        model = loader.prepare().result()
        return np.stack([model.embed_query(embedded_text(example.sentence)) for example in examples])
    finally:
        loader.close()


def train(name: str, inputs: Floats, examples: list[Example]) -> tuple[Floats, Floats]:
    """The weights fitted to all examples, and a calibration fitted to scores of examples that were held out."""
    labels = np.array([example.label for example in examples])
    folds = np.array([example.fold for example in examples])
    scores = np.empty((len(labels), len(LABELS)), dtype=np.float32)
    products = inputs @ inputs.T
    for fold in range(FOLDS):
        held = folds == fold
        scores[held] = products[np.ix_(held, ~held)] @ fit(products[np.ix_(~held, ~held)], labels[~held])
    odds, keep = keep_log_odds(scores), labels < len(KINDS)
    slope, offset = calibrate(odds, keep)
    offset += PRIOR_SHIFT
    kept = slope * odds + offset >= 0
    right_kind = scores[:, :-1].argmax(axis=1) == labels
    for language in sorted({example.language for example in examples}):
        own = np.array([example.language == language for example in examples])
        print(
            f"{name}, {language}: precision {keep[own & kept].mean():.3f}, recall {kept[own & keep].mean():.3f}, "
            f"right category {right_kind[own & keep].mean():.3f}"
        )
    return inputs.T @ fit(products, labels), np.array([slope, offset], dtype=np.float32)


def fit(products: Floats, labels: Integers) -> Floats:
    """Softmax regression with an L2 penalty, by accelerated gradient descent.

    The weights are a mix of the examples, and there are fewer examples than features, so this solves for the mix.
    """
    targets = np.eye(len(LABELS), dtype=np.float32)[labels]
    mix = velocity = np.zeros_like(targets)
    for _ in range(STEPS):
        ahead = mix + 0.95 * velocity
        scores = products @ ahead
        errors = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)) - targets
        velocity = 0.95 * velocity - 2 * (errors + PENALTY * ahead) / len(labels)
        mix = mix + velocity
    return mix


def calibrate(odds: Floats, keep: NDArray[np.bool_]) -> tuple[float, float]:
    """The slope and offset that turn scores into honest log odds (Platt scaling), by Newton's method."""
    inputs = np.column_stack([odds, np.ones_like(odds)])
    line = np.zeros(2)
    for _ in range(20):
        chance = 1 / (1 + np.exp(-inputs @ line))
        line -= np.linalg.solve(inputs.T * (chance * (1 - chance)) @ inputs, inputs.T @ (chance - keep))
    return float(line[0]), float(line[1])


if __name__ == "__main__":
    main()
