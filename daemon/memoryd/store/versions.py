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
    life: int


_COLUMNS = ", ".join(Logged._fields)
_INSERT = f"INSERT INTO versions (partition, tick, head, {_COLUMNS}) VALUES (?, ?, ?{', ?' * len(Logged._fields)})"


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
    heads = db.rows(
        """UPDATE versions SET head = 0 WHERE partition = ? AND id = ? AND head = 1
           RETURNING version, life + (change = 'deleted')""",
        *(partition, id),
    )
    tick, lamport = db.row(
        "UPDATE partitions SET tick = tick + 1, lamport = lamport + 1 WHERE key = ? RETURNING tick, lamport", partition
    )
    parents, life = " ".join(version for version, _ in heads), max((life for _, life in heads), default=0)
    _insert(db, partition, tick, Logged(id, secrets.token_hex(12), parents, lamport, change, body, life), head=True)
    return int(tick)


def shelve(db: Db, partition: int, id: str, body: str) -> None:
    """Put an older text into a stored memory's history. Its counter is 0, so that it is current on no machine."""
    life = db.value("SELECT max(life) FROM versions WHERE partition = ? AND id = ? AND head = 1", partition, id)
    _add(db, partition, Logged(id, secrets.token_hex(12), "", 0, "updated", body, life))


def bury(db: Db, partition: int, id: str) -> None:
    """Erase the text of all of a memory's versions, and log a tombstone."""
    db.run("UPDATE versions SET body = NULL WHERE partition = ? AND id = ?", partition, id)
    append(db, partition, id, "deleted", None)
    db.changed.erased = True


def history(db: Db, partition: int, id: str) -> list[Logged]:
    """The versions of a memory that still have their text, oldest first."""
    sql = f"""SELECT {_COLUMNS} FROM versions INDEXED BY versions_by_memory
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


def _add(db: Db, partition: int, logged: Logged) -> int:
    """Log a version that has its counter already, and return its tick."""
    sql = "UPDATE partitions SET tick = tick + 1, lamport = max(lamport, ?) WHERE key = ? RETURNING tick"
    tick: int = db.value(sql, logged.lamport, partition)
    _insert(db, partition, tick, logged, head=False)
    return tick


def _insert(db: Db, partition: int, tick: int, logged: Logged, *, head: bool) -> None:
    db.run(_INSERT, partition, tick, head, *logged)
    db.changed.logged.add(partition)
