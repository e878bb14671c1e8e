"""One partition's keyword index, and BM25 over it with that partition's statistics alone."""

from collections.abc import Container, Sequence
from math import log1p, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memoryd.keywords.packing import ASKED, MAX_FREQUENCY
from memoryd.search.column import Column

# This many of a query's terms, the rarest, are followed from a memory to its neighbours.
TRACKED = 16

_K1 = 1.2
_B = 0.5
_BOUNDS = np.array([0, 0xFFFF_FFFF], np.uint64)


class Matches(NamedTuple):
    """How a query's terms lie in a partition. The first three arrays go by slot.

    `bm25` is scaled so that long and short queries compare. `coverage` is the share of the query's weight that a memory
    holds. `held` has a bit for each tracked term that it holds, and `TRACKED` bits higher for each that it only asks
    about. `tracked` lists those terms, and `weights` has theirs on the scale of `bm25`.
    """

    bm25: NDArray[np.float32]
    coverage: NDArray[np.float32]
    held: NDArray[np.uint32]
    tracked: list[int]
    weights: NDArray[np.float32]

    def bits(self, terms: Container[int]) -> int:
        """The bits of `held` that stand for these terms."""
        return sum(1 << place for place, term in enumerate(self.tracked) if term in terms)


class Postings:
    """Sorted runs of 64-bit postings: a term's hash, the number of a text, and how the term stands in it.

    A changed text gets a new number, and its old one is retired, so a run never needs editing. By slot, `lengths`
    counts a text's distinct terms, and `headers` holds the first word of its packed form.
    """

    def __init__(self) -> None:
        self.lengths = Column(np.float32)
        self.headers = Column(np.uint32)
        self.retired = 0
        self._runs: list[NDArray[np.uint64]] = []
        self._slot_of_text = Column(np.int32)
        self._text_of_slot = Column(np.int32)
        self._total_length = 0.0
        # Number 0 stands for no text.
        self._slot_of_text.extend([-1])

    def add(self, slots: NDArray[np.intp], packed: Sequence[bytes]) -> None:
        """Index each slot's packed text. The slots hold no text yet."""
        numbers = np.arange(len(slots)) + len(self._slot_of_text)
        sizes = np.fromiter(map(len, packed), np.int64, len(packed)) // 8
        words, starts = np.frombuffer(b"".join(packed), "<u8"), np.cumsum(sizes) - sizes
        self._slot_of_text.extend(slots)
        for column in (self._text_of_slot, self.lengths, self.headers):
            column.grow(max(len(column), int(slots.max()) + 1))
        self._text_of_slot.values[slots] = numbers
        self.headers.values[slots] = words[starts]
        self.lengths.values[slots] = sizes - 1
        self._total_length += float(sizes.sum() - len(sizes))

        run = np.delete(words, starts) | np.repeat(numbers.astype(np.uint64) << np.uint64(4), sizes - 1)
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

    def match(self, query: dict[int, float]) -> Matches:
        size = len(self.lengths)
        texts = len(self._slot_of_text) - 1 - self.retired
        bm25, coverage, held = np.zeros(size, np.float32), np.zeros(size, np.float32), np.zeros(size, np.uint32)
        if not (query and texts):
            return Matches(bm25, coverage, held, [], np.zeros(0, np.float32))
        holders, slots, found = self._find(list(query))
        counts = holders.tolist()
        weights = [log1p((texts - n + 0.5) / (n + 0.5)) * each for n, each in zip(counts, query.values(), strict=True)]
        total = sum(weights)
        scaled = np.array(weights, np.float32) / sqrt(5 * total)
        tracked = sorted((at for at, n in enumerate(counts) if n), key=weights.__getitem__, reverse=True)[:TRACKED]
        bits = np.zeros(len(query), np.uint32)
        bits[tracked] = [1 << place for place in range(len(tracked))]

        frequencies, each = (found & MAX_FREQUENCY).astype(np.float32), scaled.repeat(holders)
        damping = self.lengths.values.take(slots) * (_K1 * _B * texts / max(self._total_length, 1)) + _K1 * (1 - _B)
        np.add.at(bm25, slots, each * (_K1 + 1) * frequencies / (frequencies + damping))
        np.add.at(coverage, slots, each * (sqrt(5 * total) / total))
        np.add.at(held, slots, bits.repeat(holders) * ((found & ASKED) * ((1 << TRACKED) // ASKED) + 1))
        terms = list(query)
        return Matches(bm25, coverage, held, [terms[at] for at in tracked], scaled[tracked])

    def _find(self, hashes: list[int]) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.uint32]]:
        """How many texts hold each hash, and for their postings in that order, the slot and the lower half."""
        bounds = np.array([each << 32 for each in hashes], np.uint64)[:, None] | _BOUNDS
        spans = [run.searchsorted(bounds) for run in self._runs]
        by_run = [[run[a:b] for a, b in each.tolist()] for run, each in zip(self._runs, spans, strict=True)]
        found = np.concatenate([piece for pieces in zip(*by_run, strict=True) for piece in pieces], dtype=np.uint32)
        ends = sum(spans[1:], spans[0])
        holders = ends[:, 1] - ends[:, 0]
        slots = self._slot_of_text.values.take(found >> 4).astype(np.intp)
        if self.retired:
            live = slots >= 0
            holders = np.bincount(np.arange(len(hashes)).repeat(holders)[live], minlength=len(hashes))
            slots, found = slots[live], found[live]
        return holders, slots, found
