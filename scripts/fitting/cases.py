"""Runs queries through the product's own index, shortlist and signals, up to the point where weights come in."""

import hashlib
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memoryd.keywords import queries
from memoryd.protocol.memories import Record
from memoryd.search import backends, signals
from memoryd.search.index import Index
from memoryd.search.shortlist import Meaning, Scores, Search, shortlist
from memoryd.search.surroundings import Signals
from memoryd.store import memories, partitions, vectors
from memoryd.store.database import Store
from scripts.benchmarks.embedded import default_model
from scripts.fitting.sets import Collection, Item

Vectors = dict[str, NDArray[np.int8]]


class Case(NamedTuple):
    """A query's shortlist. `gains` is the recall that each of its memories is worth."""

    query: Item
    mode: str
    signals: Signals
    coverage: Scores
    gains: Scores


def embed(collections: list[Collection]) -> Vectors:
    """One vector for each text, whatever its length. They are kept in the temporary folder for the next run."""
    contents = {memory["content"] for each in collections for memory in each.memories}
    texts = sorted(contents | {query["query"] for each in collections for query in each.queries})
    model = default_model()
    key = hashlib.sha256("\0".join([model.fingerprint, *texts]).encode()).hexdigest()[:16]
    kept = Path(tempfile.gettempdir()) / f"memoryd-fitting-{key}.npy"
    if not kept.exists():
        np.save(kept, backends.quantise(model.embed(texts)))
    return dict(zip(texts, np.load(kept), strict=True))


def of(collection: Collection, embedded: Vectors) -> Iterator[Case]:
    now = datetime.now(UTC)
    index = _index(collection, embedded, now)
    matrix = _unit(np.array([embedded[memory["content"]] for memory in collection.memories]))
    slot_of = {memory["id"]: slot for slot, memory in enumerate(collection.memories)}
    for query in collection.queries:
        vector = embedded[query["query"]]
        gains = np.zeros(len(index), np.float32)
        gains[[slot_of[id] for id in query["relevant"] if id in slot_of]] = 1 / len(set(query["relevant"]))
        hybrid = Meaning(index.sketches.estimate(vector, len(index)), (matrix @ _unit(vector)).take)
        for mode, meaning in (("hybrid", hybrid), ("keyword", None)):
            search = Search.of(index, queries.read(query["query"], now), meaning, np.ones(len(index), np.bool_))
            slots = shortlist(search, 10)
            measured = signals.measure(search, slots, meaning.exact(slots) if meaning else None) if len(slots) else {}
            yield Case(query, mode, measured, search.matches.coverage[slots], gains[slots])


def _index(collection: Collection, embedded: Vectors, now: datetime) -> Index:
    store = Store(None)
    with store.write() as db:
        partition = partitions.ensure(db, "user:fitting")
        for each in collection.memories:
            created = datetime.fromisoformat(each["createdAt"]) if "createdAt" in each else now
            place: Item = {"session_id": each.get("sessionId"), "speaker": each.get("speaker")}
            record = Record(content=each["content"], created_at=created, updated_at=created, **place)
            row = memories.put(db, partition, each["id"], record)
            vectors.put(db, vectors.waiting(db, [row])[0], embedded[record.content][None])
        index = Index(db, partition)
    store.close()
    return index


def _unit(vectors: NDArray[np.int8]) -> Scores:
    floats = vectors.astype(np.float32)
    unit: Scores = floats / np.linalg.norm(floats, axis=-1, keepdims=True)
    return unit
