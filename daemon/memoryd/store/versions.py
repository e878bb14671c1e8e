"""The version log, which serves history, subscriptions and sync."""

import secrets
from typing import NamedTuple

from memoryd.protocol.memories import Change
from memoryd.store.database import Db


class Logged(NamedTuple):
    """One version. `body` is the record's JSON, or None once the memory is erased."""

    id: str
    version: str
    parents: str
    lamport: int
    change: Change
    body: str | None


class Event(NamedTuple):
    """A version as subscribers need it. The memory's place is None if it is gone."""

    tick: int
    id: str
    change: Change
    level: str | None
    project: str | None
    session: str | None


def append(db: Db, partition: int, id: str, change: Change, body: str | None) -> int:
    """Log a change made on this machine, as the child of all that came before it, and return its tick."""
    heads = db.column(
        "UPDATE versions SET head = 0 WHERE partition = ? AND id = ? AND head = 1 RETURNING version", partition, id
    )
    tick, lamport = db.row(
        "UPDATE partitions SET tick = tick + 1, lamport = lamport + 1 WHERE key = ? RETURNING tick, lamport", partition
    )
    db.run(
        "INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, 1, ?, ?)",
        *(partition, tick, id, secrets.token_hex(12), " ".join(heads), lamport, change, body),
    )
    db.changed.logged.add(partition)
    return int(tick)


def bury(db: Db, partition: int, id: str) -> None:
    """Erase the text of all of a memory's versions, and log a tombstone."""
    db.run("UPDATE versions SET body = NULL WHERE partition = ? AND id = ?", partition, id)
    append(db, partition, id, "deleted", None)
    db.changed.erased = True


def history(db: Db, partition: int, id: str) -> list[Logged]:
    """The versions of a memory that still have their text, oldest first."""
    sql = f"""SELECT {", ".join(Logged._fields)} FROM versions INDEXED BY versions_by_memory
              WHERE partition = ? AND id = ? AND body IS NOT NULL ORDER BY lamport, version"""
    return [Logged(*row) for row in db.rows(sql, partition, id)]


def clock(db: Db, partition: int) -> tuple[str, int]:
    """A partition's epoch and its latest tick."""
    epoch, tick = db.row("SELECT epoch, tick FROM partitions WHERE key = ?", partition)
    return epoch, tick


def events(db: Db, partition: int, after: int, limit: int) -> list[Event]:
    sql = """SELECT tick, id, change, level, project, session FROM versions LEFT JOIN memories USING (partition, id)
             WHERE partition = ? AND tick > ? ORDER BY tick LIMIT ?"""
    return [Event(*row) for row in db.rows(sql, partition, after, limit)]
