"""Runs a search: embeds the query, filters, ranks, and reads the winners from the store."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memoryd.config import Config
from memoryd.embedding.model import Model
from memoryd.errors import Unavailable
from memoryd.keywords import queries
from memoryd.keywords.queries import Query
from memoryd.protocol.search import Backend, Match
from memoryd.search import backends, ranking
from memoryd.search.backlog import Backlog
from memoryd.search.cache import Indexes
from memoryd.search.index import Filter, Index
from memoryd.search.ranking import Ranked
from memoryd.search.shortlist import Meaning, Scores, Search, Slots
from memoryd.store import memories, settings
from memoryd.store.database import Db, Store
from memoryd.store.memories import Stored

log = logging.getLogger(__name__)


class Scored(NamedTuple):
    partition: int
    stored: Stored
    score: float
    match: Match


class Outcome(NamedTuple):
    hits: list[Scored]
    by_meaning: bool
    pending: int


class Engine:
    def __init__(self, store: Store, config: Config, model_cache: Path) -> None:
        self.backlog = Backlog(store, config.embedding, model_cache)
        self.indexes = Indexes(store, config.search.cached_memories)
        self._store = store
        with store.read() as db:
            wanted = settings.get(db, "backend") or config.search.backend
            self.sqlite_vec_problem = backends.sqlite_vec_problem(db)
        if self.sqlite_vec_problem:
            log.warning("sqlite-vec cannot run, so the light backend serves: %s", self.sqlite_vec_problem)
        self.backend: Backend = "light" if wanted == "light" or self.sqlite_vec_problem else "sqlite-vec"

    def search(
        self, query: str, filters: Mapping[int, Filter], limit: int, *, vector: NDArray[np.int8] | None = None
    ) -> Outcome:
        """The best memories of the partitions that `filters` names. An empty query gives the newest that pass.

        A stored `vector` of the query saves embedding it. Call this outside any transaction: it opens its own.
        """
        model = self.backlog.model()
        if not (model and query.strip()):
            vector = None
        elif vector is None:
            vector = backends.quantise(model.embed_query(queries.narrowed(query)))
        read = queries.read(query, datetime.now()) if query.strip() else None
        hits: list[Scored] = []
        pending = 0
        for partition, wanted in filters.items():
            with self._caught_up(partition, None if vector is None else model) as (db, index):
                ranked = self._rank(db, index, read, vector, wanted, limit)
                rows = [index.rows.values.item(each.slot) for each in ranked]
                found = memories.fetch(db, partition, rows)
                pending += len(index.waiting())
            hits += [
                Scored(partition, found[row], score, match)
                for row, (_, score, match) in zip(rows, ranked, strict=True)
                if row in found
            ]
        hits.sort(key=lambda hit: -hit.score)
        return Outcome(hits[:limit], model is not None, pending)

    def set_backend(self, backend: Backend) -> None:
        if backend == "sqlite-vec" and self.sqlite_vec_problem:
            raise Unavailable(f"sqlite-vec cannot run on this machine: {self.sqlite_vec_problem}")
        with self._store.write() as db:
            settings.put(db, "backend", backend)
        self.backend = backend

    @contextmanager
    def _caught_up(self, partition: int, model: Model | None) -> Iterator[tuple[Db, Index]]:
        """Open an index, after the model has embedded the few memories that may await it."""
        with self.indexes.open(partition) as (db, index):
            waiting = index.waiting()
            if not (model and len(waiting)):
                yield db, index
                return
        self.backlog.settle(model, waiting)
        with self.indexes.open(partition) as opened:
            yield opened

    def _rank(
        self, db: Db, index: Index, query: Query | None, vector: NDArray[np.int8] | None, wanted: Filter, limit: int
    ) -> list[Ranked]:
        passing = index.select(db, wanted)
        if query is None:
            slots = np.flatnonzero(passing)
            newest = slots[np.argsort(index.created.values[slots], kind="stable")[::-1][:limit]]
            return [Ranked(slot, 0.0, Match()) for slot in newest.tolist()]
        meaning = None
        if vector is not None:
            meaning = Meaning(index.sketches.estimate(vector, len(index)), partial(self._cosines, db, index, vector))
        return ranking.rank(Search.of(index, query, meaning, passing), limit)

    def _cosines(self, db: Db, index: Index, vector: NDArray[np.int8], slots: Slots) -> Scores:
        """For sorted slots, the best cosine of each one's chunks, or -1 if it has no vector."""
        rows = index.rows.values[slots]
        owners, cosines = backends.comparer(self.backend)(db, rows, vector)
        # As a rule each memory has one chunk.
        if owners.tobytes() == rows.tobytes():
            return cosines
        best = np.full(len(rows), -1, np.float32)
        np.maximum.at(best, rows.searchsorted(owners), cosines)
        return best
