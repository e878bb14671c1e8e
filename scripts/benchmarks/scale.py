"""Search at 100,000 and 1,000,000 memories, with synthetic vectors. It needs some minutes and 2 GB of disk.

Texts are LoCoMo's turns over and over. Each vector is a blend of its turn's real vector, another turn's and noise. Both
are written straight into a scratch store.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from memoryd.client import Client, launch
from memoryd.embedding.model import Model, unit_length
from memoryd.home import Home
from memoryd.search import backends, shortlist
from memoryd.search.sketches import Sketches
from memoryd.store import partitions, vectors
from memoryd.store.database import Db, Store
from scripts.benchmarks import latency, rig
from scripts.benchmarks.embedded import default_model

_SEED_TURNS = 2500
_PROBES = 50
_QUERIES = 200

Bytes = NDArray[np.int8]


def run(sizes: tuple[int, ...] = (100_000, 1_000_000)) -> None:
    model = default_model()
    probes = np.array([model.embed_query(query) for query in latency.questions()[::15][:_PROBES]])
    with rig.scratch_daemon() as (client, home):
        rig.load(client, latency.turns(_SEED_TURNS), memoryScope="user:seed")
        rig.load(client, latency.turns(1000), memoryScope="user:small")
        client.close()
        rows = [("1,000, before the others", *_measure(home, model, "user:small"), "")]
        for size in sizes:
            kept = _kept(_fill(home, f"user:{size}", size), probes, size)
            rows.append((f"{size:,}", *_measure(home, model, f"user:{size}"), f"{kept:.3f}"))
        rows.append(("1,000, beside the others", *_measure(home, model, "user:small"), ""))
    header = ["First search, ms", "p50, ms", "p95, ms", "Embedding p50, ms", "p95 over embedding", "RSS, MB"]
    rig.table(["Memories", *header, "Exact top 10 in the shortlist"], rows)


def _measure(home: Home, model: Model, scope: str) -> tuple[float, ...]:
    """In a new daemon, which is stopped afterwards."""
    launch.stop(home)
    with Client(home.path) as client:
        client.call("agent_memory_prepare_embedding")
        (first,) = rig.timings(partial(client.search, memory_scope=scope), ["Who likes painting?"])
        searches, bare = latency.compare(client, model, scope, _QUERIES)
        resident = latency.resident_megabytes(home)
    launch.stop(home)
    return first, rig.p50(searches), rig.p95(searches), rig.p50(bare), rig.p95(searches) / rig.p50(bare), resident


def _fill(home: Home, scope: str, size: int) -> Iterator[Bytes]:
    """Copy the seed partition until there are `size` memories, and yield the vectors of each copy."""
    chance, store = np.random.default_rng(size), Store(home.database)
    with store.write(durable=False) as db:
        seed, partition = partitions.find(db, "user:seed"), partitions.ensure(db, scope)
        owners, chunks = vectors.read(db, np.array(db.column("SELECT row FROM memories WHERE partition = ?", seed)))
    real = unit_length(chunks[np.unique(owners, return_index=True)[1]].astype(np.float32))
    for copy in range(size // _SEED_TURNS):
        noise = unit_length(chance.standard_normal(real.shape, np.float32))
        made = backends.quantise(real + 0.7 * chance.permutation(real) + 0.5 * noise)
        with store.write(durable=False) as db:
            rows = _copy(db, seed, partition, copy)
            db.executemany("INSERT INTO vectors VALUES (?, 0, ?)", zip(rows, map(bytes, made), strict=True))
        yield made
    store.close()


def _copy(db: Db, seed: int, partition: int, copy: int) -> range:
    names = db.column("SELECT name FROM pragma_table_info('memories') WHERE name != 'row'")
    changed = {"partition": "?2", "id": "?3 || id", "session": "?3 || session"}
    values = ", ".join(changed.get(name, name) for name in names)
    sql = f"INSERT INTO memories ({', '.join(names)}) SELECT {values} FROM memories WHERE partition = ?1 ORDER BY row"
    count = db.run(sql, seed, partition, f"{copy:04}:")
    return range(db.last_insert_rowid() - count + 1, db.last_insert_rowid() + 1)


def _kept(blocks: Iterator[Bytes], probes: NDArray[np.float32], size: int) -> float:
    """The share of each probe's ten nearest vectors that sign bits alone put into a shortlist."""
    sketches, exact = Sketches(), np.empty((len(probes), size), np.float32)
    for number, block in enumerate(blocks):
        slots = np.arange(len(block)) + number * len(block)
        sketches.add(slots, block)
        exact[:, slots] = probes @ unit_length(block.astype(np.float32)).T
    count, found = shortlist.length(size, 10), 0
    for probe, cosines in zip(backends.quantise(probes), exact, strict=True):
        listed = sketches.estimate(probe, size).argpartition(-count)[-count:]
        found += int(np.isin(cosines.argpartition(-10)[-10:], listed).sum())
    return found / (10 * len(probes))
