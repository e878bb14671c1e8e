"""Gives memories their vectors after they are written, on a thread of its own."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import batched
from pathlib import Path

import numpy as np

from memoryd import system
from memoryd.config.core import Embedding
from memoryd.embedding.loader import Loader
from memoryd.embedding.model import Model
from memoryd.errors import Storage
from memoryd.search.backends import quantise
from memoryd.store import vectors
from memoryd.store.database import Changes, Store
from memoryd.store.vectors import Rows, Waiting

log = logging.getLogger(__name__)

_BATCH = 64
_GATHER_SECONDS = 0.02
_RETRY_SECONDS = 5
_LOADING_SECONDS = 30

# Up to this much is no bulk backlog, and a search embeds it before it answers.
_FEW_MEMORIES = 64
_FEW_CHARACTERS = 40_000


class Backlog:
    def __init__(self, store: Store, config: Embedding, cache: Path) -> None:
        self.is_working = False
        self._store = store
        self._adopted: Model | None = None
        self._wake = threading.Event()
        self._closed = threading.Event()
        self._holders: set[object] = set()
        self._thread = threading.Thread(target=self._run, name="backlog", daemon=True)
        self.loader = Loader(config.model, cache, auto_prepare=config.auto_prepare, on_ready=lambda _: self._wake.set())
        store.on_commit.append(self._note)

    def start(self) -> None:
        self.loader.start()
        self._thread.start()

    def model(self) -> Model | None:
        """The model that all stored vectors come from. Waits for one that is loading, never for a download."""
        self.loader.need()
        model = self.loader.wait(_LOADING_SECONDS)
        if model is not None and model is not self._adopted:
            try:
                with self._store.write() as db:
                    vectors.adopt_model(db, model.fingerprint)
            except Storage:
                return None
            self._adopted = model
        return model

    def settle(self, model: Model, rows: Rows) -> None:
        """Embed these rows now, if they are few and the store can take their vectors."""
        if 0 < len(rows) <= _FEW_MEMORIES:
            with self._store.read() as db:
                jobs = sorted(vectors.waiting(db, rows.tolist()), key=lambda job: len(job.text))
            with suppress(Storage):
                self._embed(model, _leading(jobs, _FEW_CHARACTERS))

    @contextmanager
    def held(self) -> Iterator[None]:
        """Leave the processor to a job that stores many texts, which would take twice as long beside the model."""
        self._holders.add(holder := object())
        try:
            yield
        finally:
            self._holders.remove(holder)
            self._wake.set()

    def close(self) -> None:
        self._closed.set()
        self._wake.set()
        self.loader.close()
        self._thread.join()

    def _note(self, changes: Changes) -> None:
        if changes.texts or changes.reloaded:
            self._wake.set()

    def _run(self) -> None:
        while self._wake.wait() and not self._closed.wait(_GATHER_SECONDS):
            self._wake.clear()
            self.is_working = True
            try:
                self._drain()
            except Exception:
                log.exception("embedding failed, and is tried again in %d s", _RETRY_SECONDS)
                self._closed.wait(_RETRY_SECONDS)
                self._wake.set()
            self.is_working = False
            if self._closed.is_set():
                return

    def _drain(self) -> None:
        """Newest first, so that a single write does not wait behind a bulk load."""
        if self.loader.model:
            self.model()
        model, count = None, 0
        while not (self._closed.is_set() or self._holders):
            with self._store.read() as db:
                jobs = vectors.waiting(db, vectors.newest_waiting(db, _BATCH))
            if not (jobs and (model := self.model())):
                break
            self._embed(model, _leading(jobs, _FEW_CHARACTERS) or jobs[:1])
            count += len(jobs)
        if model and count > _FEW_MEMORIES:
            model.release()
            system.release_free_memory()

    def _embed(self, model: Model, jobs: list[Waiting]) -> None:
        chunks = [model.chunks(job.text) for job in jobs]
        texts = [text for each in chunks for text in each]
        batches = []
        for batch in batched(texts, _BATCH, strict=False):
            if self._closed.is_set():
                return
            batches.append(quantise(model.embed(batch)))
        if batches:
            by_job = np.split(np.concatenate(batches), np.cumsum([len(each) for each in chunks])[:-1])
            with self._store.write(durable=False) as db:
                for job, embedded in zip(jobs, by_job, strict=True):
                    vectors.put(db, job, embedded)


def _leading(jobs: list[Waiting], characters: int) -> list[Waiting]:
    """The first jobs, as many as hold no more than that many characters."""
    return jobs[: np.cumsum([len(job.text) for job in jobs]).searchsorted(characters, side="right")]
