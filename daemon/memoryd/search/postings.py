"""One partition's keyword index, and BM25 over it with that partition's statistics alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memoryd.keywords import MAX_FREQUENCY
from memoryd.search.column import Column

_K1 = 1.2
_B = 0.5
_LOWER_HALF = np.uint64(0xFFFF_FFFF)


class KeywordScores(NamedTuple):
    """By slot: BM25, and the share of the query's weight that the memory holds."""

    bm25: NDArray[np.float32]
    coverage: NDArray[np.float32]


class Postings:
    """Sorted runs of 64-bit postings: a term's hash, the number of a text, and the term's frequency in it.

    A changed text gets a new number, and its old one is retired, so a run never needs editing.
    """

    def __init__(self) -> None:
        self.lengths = Column(np.float32)
        self.retired = 0
        self._runs: list[NDArray[np.uint64]] = []
        self._slot_of_text = Column(np.int32)
        self._text_of_slot = Column(np.int32)
        self._total_length = 0.0
        # Number 0 stands for no text.
        self._slot_of_text.extend([-1])

    def add(self, slots: NDArray[np.intp], terms: Sequence[bytes]) -> None:
        """Index each slot's packed terms. The slots hold no text yet."""
        numbers = np.arange(len(slots)) + len(self._slot_of_text)
        sizes = np.fromiter(map(len, terms), np.int64, len(terms)) // 8
        self._slot_of_text.extend(slots)
        for column in (self._text_of_slot, self.lengths):
            column.grow(max(len(column), int(slots.max()) + 1))
        self._text_of_slot.values[slots] = numbers
        self.lengths.values[slots] = sizes
        self._total_length += float(sizes.sum())

        run = np.frombuffer(b"".join(terms), "<u8") | np.repeat(numbers.astype(np.uint64) << np.uint64(4), sizes)
        run.sort()
        while self._runs and len(self._runs[-1]) <= 3 * len(run):
            run = np.concatenate([self._runs.pop(), run])
            run.sort(kind="stable")
        self._runs.append(run)

    def remove(self, slots: NDArray[np.intp]) -> None:
        numbers = self._text_of_slot.values[slots]
        self._slot_of_text.values[numbers] = -1
        self.retired += int(np.count_nonzero(numbers))
        self._total_length -= float(self.lengths.values[slots].sum())
        self._text_of_slot.values[slots] = self.lengths.values[slots] = 0

    def score(self, query: dict[int, float]) -> KeywordScores:
        size = len(self.lengths)
        texts = len(self._slot_of_text) - 1 - self.retired
        if not (query and texts):
            return KeywordScores(np.zeros(size, np.float32), np.zeros(size, np.float32))
        terms, slots, frequencies = self._find(np.fromiter(query, np.uint64, len(query)))
        holders = np.bincount(terms, minlength=len(query))
        weights = np.log1p((texts - holders + 0.5) / (holders + 0.5)) * list(query.values())
        relative_length = self.lengths.values[slots] * (texts / max(self._total_length, 1))
        saturation = frequencies * (_K1 + 1) / (frequencies + _K1 * (1 - _B + _B * relative_length))
        held = weights[terms]
        return KeywordScores(
            np.bincount(slots, held * saturation, size).astype(np.float32),
            np.bincount(slots, held / weights.sum(), size).astype(np.float32),
        )

    def _find(self, hashes: NDArray[np.uint64]) -> tuple[NDArray[np.intp], NDArray[np.int32], NDArray[np.float32]]:
        """For each live posting of the hashes: which of them it is, its slot and its frequency."""
        lowest = hashes << np.uint64(32)
        pieces = [
            run[start:end]
            for run in self._runs
            for start, end in zip(
                run.searchsorted(lowest).tolist(), run.searchsorted(lowest | _LOWER_HALF).tolist(), strict=True
            )
        ]
        terms = np.repeat(np.arange(len(pieces)) % len(hashes), [len(piece) for piece in pieces])
        found = np.concatenate(pieces).astype(np.uint32)
        slots = self._slot_of_text.values[found >> 4]
        if self.retired:
            live = slots >= 0
            terms, slots, found = terms[live], slots[live], found[live]
        return terms, slots, (found & MAX_FREQUENCY).astype(np.float32)
