"""The version log, which serves history, subscriptions and sync."""

import json
import secrets
from collections.abc import Sequence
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

    @property
    def floor(self) -> int:
        """The lowest life of this id that may still have text, as far as this version tells."""
        return self.life + (self.change == "deleted")


_COLUMNS = ", ".join(Logged._fields)
_INSERT = f"INSERT INTO versions (partition, tick, head, {_COLUMNS}) VALUES (?, ?, ?{', ?' * len(Logged._fields)})"


class Arrival(NamedTuple):
    """What received versions came to. `body` is the memory's state, or None if it is deleted. `has_ended` says that
    the memory which was stored under the id is gone, whether or not another has taken its place."""

    body: str | None
    tick: int
    has_ended: bool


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


def withdraw(db: Db, partition: int, id: str) -> None:
    """Erase the versions of a memory that was never published. There is no tombstone, so the id lives on elsewhere."""
    db.run("UPDATE versions SET body = NULL WHERE partition = ? AND id = ?", partition, id)
    append(db, partition, id, "updated", None)
    db.changed.erased = True


def has_tombstone(db: Db, partition: int) -> bool:
    return bool(db.row("SELECT 1 FROM versions WHERE partition = ? AND change = 'deleted' LIMIT 1", partition))


def history(db: Db, partition: int, id: str) -> list[Logged]:
    """The versions of a memory that still have their text, oldest first."""
    sql = f"""SELECT {_COLUMNS} FROM versions INDEXED BY versions_by_memory
              WHERE partition = ? AND id = ? AND body IS NOT NULL ORDER BY lamport, version"""
    return [Logged(*row) for row in db.rows(sql, partition, id)]


def known(db: Db, partition: int, id: str) -> list[Logged]:
    """All versions of a memory, with the erased ones and its tombstones."""
    sql = f"SELECT {_COLUMNS} FROM versions INDEXED BY versions_by_memory WHERE partition = ? AND id = ?"
    return [Logged(*row) for row in db.rows(sql, partition, id)]


def after(db: Db, partition: int, tick: int, limit: int) -> dict[int, Logged]:
    """The next versions of a partition, by tick."""
    sql = f"SELECT tick, {_COLUMNS} FROM versions WHERE partition = ? AND tick > ? ORDER BY tick LIMIT ?"
    return {tick: Logged(*row) for tick, *row in db.rows(sql, partition, tick, limit)}


def tick_of(db: Db, partition: int, logged: Logged) -> int:
    sql = "SELECT tick FROM versions INDEXED BY versions_by_memory WHERE partition = ? AND id = ? AND version = ?"
    return int(db.value(sql, partition, logged.id, logged.version))


def current(living: Sequence[Logged]) -> Logged:
    """The version that is a memory's state, given those that have text. It depends on nothing else, such as a clock or
    the order of arrival, so all machines agree on it.

    The head with the highest counter wins. One that only repeats a text which was since edited, as when two machines
    have imported the same file, loses to any other.
    """
    replaced = parents_of(living)
    outdated = {each.body for each in living if each.version in replaced}
    return max(
        living,
        key=lambda each: (
            each.lamport > 0 and each.version not in replaced,
            each.body not in outdated,
            each.lamport,
            each.version,
        ),
    )


def parents_of(living: Sequence[Logged]) -> set[str]:
    return {parent for each in living for parent in each.parents.split()}


def receive(db: Db, partition: int, id: str, arrivals: Sequence[Logged]) -> Arrival | None:
    """Log the versions of a memory that other machines made, in any order and with any gaps. None if none is new."""
    held = known(db, partition, id)
    before = max((each.floor for each in held), default=0)
    floor = max(before, *(each.floor for each in arrivals))
    seen = {each.version for each in held}
    new = {
        each.version: each
        for each in sorted(arrivals, key=lambda each: (each.life, each.lamport))
        if each.floor == floor and each.version not in seen and (each.body or floor > before)
    }
    if not new:
        return None
    ticks = [_add(db, partition, each) for each in new.values()]
    has_ended = floor > before and any(each.body for each in held)
    if has_ended:
        db.run("UPDATE versions SET body = NULL WHERE partition = ? AND id = ? AND life < ?", partition, id, floor)
        db.changed.erased = True
    present = [each for each in (*held, *new.values()) if each.floor == floor]
    living = [each for each in present if each.body]
    winner = current(living) if living else None
    replaced = parents_of(living)
    heads = [each.version for each in living if each is winner or (each.lamport and each.version not in replaced)]
    db.run(
        """UPDATE versions INDEXED BY versions_by_memory SET head = version IN (SELECT value FROM json_each(?))
           WHERE partition = ? AND id = ?""",
        *(json.dumps(heads or [each.version for each in present]), partition, id),
    )
    return Arrival(winner.body if winner else None, ticks[0], has_ended)


def clock(db: Db, partition: int) -> tuple[str, int]:
    """A partition's epoch and its latest tick."""
    epoch, tick = db.row("SELECT epoch, tick FROM partitions WHERE key = ?", partition)
    return epoch, tick


def before(db: Db, partition: int, event: Event) -> str | None:
    """The body that the memory had before an event, unless it is erased."""
    sql = """SELECT body FROM versions INDEXED BY versions_by_memory
             WHERE partition = ? AND id = ? AND tick < ? ORDER BY tick DESC LIMIT 1"""
    body: str | None = db.value(sql, partition, event.id, event.tick)
    return body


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
