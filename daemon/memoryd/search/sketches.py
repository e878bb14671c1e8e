"""One partition's vectors, cut down to their signs: an eighth of the stored size, and enough to shortlist by."""

import numpy as np
from numpy.typing import NDArray

from memoryd.search.column import Column

# So many sketches at a time keep the working arrays in the processor's cache.
_BLOCK = 16384


class Sketches:
    """A sketch for each chunk of each memory, kept as one row per 64 dimensions so that a scan is sequential.

    First chunks lie by slot. Most memories have no other, and further ones lie apart with the slot of each.
    """

    def __init__(self) -> None:
        self.retired = 0
        self._dimensions = 1
        self._first = _Words()
        self._further = _Words()
        self._owners = Column(np.int32)

    def add(self, slots: NDArray[np.intp], vectors: NDArray[np.int8]) -> None:
        """The chunks of one slot follow each other."""
        self._dimensions = vectors.shape[1]
        words, is_first = _signs(vectors), np.diff(slots, prepend=-1) != 0
        self._first.put(slots[is_first], words[is_first])
        if not is_first.all():
            start = len(self._owners)
            self._owners.extend(slots[~is_first])
            self._further.put(np.arange(start, len(self._owners)), words[~is_first])

    def remove(self, slots: NDArray[np.intp]) -> None:
        gone = np.isin(self._owners.values, slots)
        self._owners.values[gone] = -1
        self.retired += int(np.count_nonzero(gone))

    def estimate(self, query: NDArray[np.int8], size: int) -> NDArray[np.float32]:
        """By slot, roughly the best cosine of its chunks to the query. It means nothing for a slot without a vector."""
        words = _signs(query[None]).T
        # The slot -1 of retired sketches lands on one spare element at the end.
        differing = self._first.differing(words, size + 1)
        if len(self._owners):
            np.minimum.at(differing, self._owners.values, self._further.differing(words, len(self._owners)))
        return self._cosines(differing[:size])

    def likeness(self, slots: NDArray[np.intp], others: NDArray[np.intp]) -> NDArray[np.float32]:
        """Roughly the cosine of each slot to the others in its column. All of them have a vector."""
        differing = np.bitwise_count(self._first.get(others) ^ self._first.get(slots))
        return self._cosines(differing.sum(axis=-1))

    def commonness(self, slots: NDArray[np.intp]) -> NDArray[np.float32]:
        """For slots that have a vector, roughly the mean cosine of each to them all."""
        signs = np.unpackbits(np.ascontiguousarray(self._first.get(slots)).view(np.uint8), axis=1).astype(np.float32)
        mean = np.full(len(slots), 2 / len(slots), np.float32) @ signs - 1
        common: NDArray[np.float32] = (2 * (signs @ mean) - mean.sum()) / len(mean)
        return common

    def _cosines(self, differing: NDArray[np.integer]) -> NDArray[np.float32]:
        """The angle is in proportion to the differing signs, and near a right angle so is the cosine."""
        cosines = differing.astype(np.float32)
        cosines *= -np.pi / self._dimensions
        cosines += np.pi / 2
        return cosines


class _Words:
    def __init__(self) -> None:
        self._size = 0
        self._rows: NDArray[np.uint64] = np.zeros((0, 0), np.uint64)

    def put(self, places: NDArray[np.intp], words: NDArray[np.uint64]) -> None:
        self._size = max(self._size, int(places[-1]) + 1)
        if self._size > self._rows.shape[1]:
            old, self._rows = self._rows, np.zeros((words.shape[1], self._size + self._size // 4), np.uint64)
            self._rows[: old.shape[0], : old.shape[1]] = old
        self._rows[:, places] = words.T

    def get(self, places: NDArray[np.intp]) -> NDArray[np.uint64]:
        return self._rows.T[places]

    def differing(self, query: NDArray[np.uint64], size: int) -> NDArray[np.uint16]:
        counts = np.zeros(size, np.uint16)
        for start in range(0, self._size, _BLOCK):
            block = slice(start, min(start + _BLOCK, self._size))
            np.add.reduce(np.bitwise_count(self._rows[:, block] ^ query), dtype=np.uint16, out=counts[block])
        return counts


def _signs(vectors: NDArray[np.int8]) -> NDArray[np.uint64]:
    bits = np.zeros((len(vectors), -(-vectors.shape[1] // 64) * 64), np.bool_)
    np.greater(vectors, 0, out=bits[:, : vectors.shape[1]])
    return np.packbits(bits, axis=1).view(np.uint64)
