"""Vectors, and the backlog of memories that await one."""

from collections.abc import Sequence
from typing import NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from memoryd.store import memories, partitions, settings
from memoryd.store.database import Db

Rows = NDArray[np.int64]


class Waiting(NamedTuple):
    row: int
    ticket: int
    text: str


def adopt_model(db: Db, fingerprint: str) -> None:
    """Throw all vectors away if another model made them, since the two cannot be compared."""
    made_by = settings.get(db, "vector_model")
    if made_by != fingerprint:
        for partition in partitions.everything(db).values() if made_by else ():
            discard(db, partition)
        settings.put(db, "vector_model", fingerprint)


def discard(db: Db, partition: int) -> None:
    """Put all of a partition back into the backlog."""
    db.run("DELETE FROM vectors WHERE memory IN (SELECT row FROM memories WHERE partition = ?)", partition)
    db.run("INSERT OR REPLACE INTO backlog (memory) SELECT row FROM memories WHERE partition = ?", partition)
    db.changed.reloaded.add(partition)


def pending(db: Db, partition: int | None = None) -> int:
    if partition is None:
        return int(db.value("SELECT count(*) FROM backlog"))
    sql = "SELECT count(*) FROM backlog CROSS JOIN memories ON row = memory WHERE partition = ?"
    return int(db.value(sql, partition))


def newest_waiting(db: Db, limit: int) -> list[int]:
    return db.column("SELECT memory FROM backlog ORDER BY memory DESC LIMIT ?", limit)


def waiting(db: Db, rows: Sequence[int]) -> list[Waiting]:
    """Those of the rows that await a vector, newest first."""
    sql = """SELECT row, ticket, body FROM backlog CROSS JOIN memories ON row = memory
             WHERE memory IN (SELECT value FROM json_each(?)) ORDER BY memory DESC"""
    found = db.rows(sql, memories.as_json(rows))
    return [Waiting(row, ticket, memories.text_of(memories.decode(body))) for row, ticket, body in found]


def put(db: Db, job: Waiting, chunks: NDArray[np.int8]) -> None:
    """Store a text's vectors, unless the memory changed or went while they were made."""
    if db.run("DELETE FROM backlog WHERE memory = ? AND ticket = ?", job.row, job.ticket):
        for chunk, vector in enumerate(chunks):
            db.run("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", job.row, chunk, vector.tobytes())
        db.changed.vectors[db.value("SELECT partition FROM memories WHERE row = ?", job.row)].add(job.row)


def read(db: Db, rows: Rows) -> tuple[Rows, NDArray[np.int8]]:
    """Every chunk's vector of the given rows, in the order of the rows' numbers, and the row of each."""
    found = db.rows("SELECT memory, vector FROM vectors WHERE memory IN carray(?) ORDER BY 1, chunk", as_array(rows))
    if not found:
        return np.empty(0, np.int64), np.empty((0, 0), np.int8)
    owners, blobs = zip(*found, strict=True)
    return np.array(owners, np.int64), np.frombuffer(b"".join(blobs), np.int8).reshape(len(owners), -1)


def cosines(db: Db, rows: Rows, query: NDArray[np.int8]) -> tuple[Rows, NDArray[np.float32]]:
    """The cosine of every chunk of the given rows to the query, by sqlite-vec, and the row of each."""
    _load_sqlite_vec(db)
    # One aggregate row crosses into Python far more cheaply than hundreds of small ones.
    sql = """SELECT group_concat(
                 memory << 21 | CAST((2 - vec_distance_cosine(vec_int8(vector), vec_int8(?))) * 1e6 AS INTEGER)
             ) FROM vectors WHERE memory IN carray(?)"""
    packed = np.fromstring(db.value(sql, query.tobytes(), as_array(rows)) or "", np.int64, sep=",")
    return packed >> 21, ((packed & (1 << 21) - 1) / 1e6 - 1).astype(np.float32)


def try_sqlite_vec(db: Db) -> str | None:
    """Load the extension, or return why that failed."""
    try:
        _load_sqlite_vec(db)
    except (apsw.Error, ImportError) as error:
        return str(error)
    return None


def as_array(rows: Rows) -> object:
    """A value for `carray(?)`. apsw refuses an empty array, so row 0, which never exists, stands for one."""
    return apsw.carray(rows if len(rows) else np.zeros(1, np.int64))


def _load_sqlite_vec(db: Db) -> None:
    if not db.has_sqlite_vec:
        # The light backend must work where this package is broken or missing.
        import sqlite_vec

        db.enable_load_extension(True)
        try:
            db.load_extension(sqlite_vec.loadable_path())
        finally:
            db.enable_load_extension(False)
        db.has_sqlite_vec = True
