"""Keeps the indexes of recently searched partitions, and tells each what was committed since it was last used."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from memoryd.search.index import Index
from memoryd.store.database import Changes, Db, Store

# An index costs about as much RAM as this many memories do, however small it is.
_OVERHEAD = 100


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    index: Index | None = None
    texts: set[int] = field(default_factory=set)
    vectors: set[int] = field(default_factory=set)
    outdated: bool = False
    size: int = 0


class Indexes:
    """Holds the largest index, and at most `capacity` memories in the others."""

    def __init__(self, store: Store, capacity: int) -> None:
        self._store = store
        self._capacity = capacity
        self._entries: OrderedDict[int, _Entry] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()
        store.on_commit.append(self._note)

    @contextmanager
    def open(self, partition: int) -> Iterator[tuple[Db, Index]]:
        """A partition's index for this thread alone, and a snapshot that is at least as new."""
        assert not self._store.is_writing(), "an index must not see a transaction that may yet be undone"
        with self._lock:
            entry = self._entries.get(partition) or self._entries.setdefault(partition, _Entry())
            self._entries.move_to_end(partition)
        with entry.lock:
            # The changes are taken before the snapshot, so that none can fall between the two.
            with self._lock:
                index, texts, vectors = None if entry.outdated else entry.index, entry.texts, entry.vectors
                entry.index, entry.texts, entry.vectors, entry.outdated = None, set(), set(), False
            with self._store.read() as db:
                if index is None or index.is_wasteful:
                    index = Index(db, partition)
                elif texts or vectors:
                    index.update(db, np.array(sorted(texts), np.int64), np.array(sorted(vectors), np.int64))
                entry.index = index
                self._account(partition, entry, len(index) + _OVERHEAD)
                yield db, index

    def _account(self, partition: int, entry: _Entry, size: int) -> None:
        with self._lock:
            if self._entries.get(partition) is entry:
                self._size, entry.size = self._size + size - entry.size, size
            # The largest index is spared, or a search of any small partition would cost the next large one a reload.
            while self._size > self._capacity:
                largest = max(self._entries.values(), key=lambda each: each.size)
                if self._size - largest.size <= self._capacity:
                    break
                self._evict(next(key for key, each in self._entries.items() if each is not largest))

    def _evict(self, partition: int) -> None:
        entry = self._entries.pop(partition)
        entry.outdated = True
        self._size -= entry.size

    def _note(self, changes: Changes) -> None:
        with self._lock:
            for partition in self._entries.keys() & {*changes.texts, *changes.vectors, *changes.reloaded}:
                entry = self._entries[partition]
                entry.texts |= changes.texts.get(partition, set())
                entry.vectors |= changes.vectors.get(partition, set())
                if partition in changes.reloaded or len(entry.texts) > entry.size + 10_000:
                    self._evict(partition)
