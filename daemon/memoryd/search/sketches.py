"""One partition's vectors, cut down to their signs: a 32nd of the size, and enough to shortlist by."""

import numpy as np
from numpy.typing import NDArray

from memoryd.search.column import Column


class Sketches:
    """A sketch for each chunk of each memory, kept as one column per 64 dimensions so that a scan is sequential."""

    def __init__(self) -> None:
        self.retired = 0
        self._words: list[Column[np.uint64]] = []
        self._slots = Column(np.int32)

    def add(self, slots: NDArray[np.intp], vectors: NDArray[np.int8]) -> None:
        words = _signs(vectors).T
        self._words = self._words or [Column(np.uint64) for _ in words]
        for column, values in zip(self._words, words, strict=True):
            column.extend(values)
        self._slots.extend(slots)

    def remove(self, slots: NDArray[np.intp]) -> None:
        gone = np.isin(self._slots.values, slots)
        self._slots.values[gone] = -1
        self.retired += int(np.count_nonzero(gone))

    def estimate(self, query: NDArray[np.int8], size: int) -> NDArray[np.float32]:
        """By slot, roughly the best cosine of its chunks to the query, or -1 if it has no vector."""
        # The slot -1 of retired sketches lands on one spare element at the end.
        best = np.full(size + 1, -1, np.float32)
        if self._words:
            differing = np.zeros(len(self._slots), np.uint16)
            for column, word in zip(self._words, _signs(query[None])[0], strict=True):
                differing += np.bitwise_count(column.values ^ word)
            np.maximum.at(best, self._slots.values, np.cos(differing * np.float32(np.pi / len(query))))
        return best[:size]


def _signs(vectors: NDArray[np.int8]) -> NDArray[np.uint64]:
    bits = np.zeros((len(vectors), -(-vectors.shape[1] // 64) * 64), np.bool_)
    np.greater(vectors, 0, out=bits[:, : vectors.shape[1]])
    return np.packbits(bits, axis=1).view(np.uint64)
