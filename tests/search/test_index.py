"""Ranking over an index with made-up vectors, for the states that a daemon passes through too quickly to catch."""

from datetime import UTC, datetime

import numpy as np
import pytest

from memoryd.keywords import queries
from memoryd.protocol.memories import Record
from memoryd.search import ranking
from memoryd.search.index import Index
from memoryd.search.shortlist import Meaning, Search
from memoryd.store import memories, partitions, vectors
from memoryd.store.database import Store

NOW = datetime(2024, 1, 1, tzinfo=UTC)


@pytest.fixture
def db():
    store = Store(None)
    with store.write() as db:
        partitions.ensure(db, "user:test")
        yield db
    store.close()


def put(db, id, content, chunks=None):
    row = memories.put(db, 1, str(id), Record(content=content, created_at=NOW, updated_at=NOW))
    if chunks is not None:
        vectors.put(db, vectors.waiting(db, [row])[0], chunks)
    return row


def rank(index, text, vector, cosines):
    meaning = Meaning(index.sketches.estimate(vector, len(index)), np.array(cosines, np.float32).take)
    return ranking.rank(Search.of(index, queries.read(text, NOW), meaning, np.ones(len(index), bool)), 10)


def random_vectors(count):
    return np.random.default_rng(0).integers(-127, 127, (count, 384), np.int8)


def test_a_memory_without_its_vector_competes_by_its_words(db):
    made = random_vectors(3)
    put(db, 0, "Releases go out on Tuesdays", made[:1])
    put(db, 1, "Lunch is at noon", made[1:2])
    put(db, 2, "Roll back a failed canary release at once")
    put(db, 3, "Nothing in common")
    found = rank(Index(db, 1), "what to do about a failed canary", made[2], [0.4, 0.1, -1, -1])
    assert [(hit.slot, hit.match.meaning) for hit in found] == [(2, None), (0, 0.4), (1, 0.1)]


def test_any_chunk_brings_a_memory_into_the_shortlist_until_it_is_replaced(db):
    made = random_vectors(1003)
    for at in range(1000):
        put(db, at, "filler", made[at : at + 1])
    rows = np.array([put(db, "long", "long text", made[1000:])])
    index = Index(db, 1)
    assert rank(index, "unrelated words here", made[-1], [0] * 1000 + [1])[0].slot == 1000
    put(db, "long", "short text", made[:1])
    index.update(db, rows, rows)
    assert index.sketches.estimate(made[-1], len(index))[1000] < 0.3
