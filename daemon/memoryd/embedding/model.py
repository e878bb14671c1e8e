"""A loaded embedding model. Its vectors are centred and of unit length, so a dot product is a usable similarity."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from memoryd.embedding import chunking, prepared
from memoryd.embedding.encoders import Encoder, Floats, Run, open_encoder
from memoryd.embedding.granite import MAX_TOKENS
from memoryd.embedding.lanes import Lanes

QUERY_TOKENS = 256
# Text is cut by characters first, generously, so that the tokenizer never reads much more than the model will.
_CHARACTERS_PER_TOKEN = 8
# Fewer tokens leave the matrix products waiting for their weights, and more no longer fit the processor's cache.
_UNIT_TOKENS = 128


class Model:
    """Safe to use from many threads."""

    def __init__(self, name: str, fingerprint: str, encoder: Encoder, mean: Floats) -> None:
        self.name = name
        self.fingerprint = fingerprint
        self.dimensions = len(mean)
        self._encoder = encoder
        self._mean = mean
        self._lanes = Lanes()

    @classmethod
    def load(cls, name: str, folder: Path, manifest: prepared.Manifest) -> Model:
        mean = np.load(folder / prepared.MEAN)
        model = cls(name, manifest.fingerprint, open_encoder(folder, manifest.shipped), mean)
        # The first run sets up what later ones reuse.
        model._encoder.encode([model._tokenize("", QUERY_TOKENS)], Run())
        return model

    def embed_query(self, text: str) -> Floats:
        """Return the vector of a query's first QUERY_TOKENS tokens, ahead of any bulk work."""
        with self._lanes.query() as run:
            ids = self._tokenize(self._encoder.query_prefix + text, QUERY_TOKENS)
            return self._centred(self._encoder.encode([ids], run)[0])

    def embed(self, texts: Sequence[str]) -> Floats:
        """Return a row for each text. Pass long text through `chunks` first, or only its start counts."""
        ids = [self._tokenize(self._encoder.text_prefix + text, MAX_TOKENS) for text in texts]
        units = _units([len(each) for each in ids])
        results = self._lanes.map(self._encoder.encode, [[ids[row] for row in unit] for unit in units])
        raw = np.empty((len(texts), self.dimensions), np.float32)
        for unit, result in zip(units, results, strict=True):
            raw[unit] = result
        return self._centred(raw)

    def release(self) -> None:
        """Give back the working memory of bulk work, which onnxruntime does only at the end of a run."""
        run = Run()
        run.release_afterwards()
        self._encoder.encode([self._tokenize("", QUERY_TOKENS)], run)

    def chunks(self, text: str) -> list[str]:
        return chunking.split(text)

    def _tokenize(self, text: str, limit: int) -> list[int]:
        return self._encoder.tokenize(text[: limit * _CHARACTERS_PER_TOKEN], limit)

    def _centred(self, raw: Floats) -> Floats:
        return unit_length(unit_length(raw) - self._mean)


def unit_length(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-12))
    return scaled


def _units(lengths: list[int]) -> list[list[int]]:
    """Group rows of like length, so that little is padding. The longest go first, so that the lanes end together."""
    units: list[list[int]] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        if units and lengths[units[-1][0]] * (len(units[-1]) + 1) <= _UNIT_TOKENS:
            units[-1].append(row)
        else:
            units.append([row])
    return units
