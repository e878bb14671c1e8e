"""What capture asks of the store: what it has heard before, and which captured memories are least useful."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from memoryd.store.database import Db
from memoryd.store.memories import COLUMNS, Stored, as_json, digest, microseconds

_HALF_LIFE_DAYS = 90
_DAY = 86_400_000_000


class Heard(NamedTuple):
    """`said` is in microseconds, and `id` names the memory that the sentence became, which may be gone."""

    said: int
    id: str


def last_heard(db: Db, partition: int, checksum: int, places: Sequence[str]) -> Heard | None:
    sql = """SELECT said, id FROM heard WHERE partition = ? AND digest = ? AND place IN (SELECT value FROM json_each(?))
             ORDER BY said DESC"""
    row = db.row(sql, partition, checksum, as_json(places))
    return Heard(*row) if row else None


def hear(db: Db, partition: int, checksum: int, place: str, heard: Heard) -> None:
    db.run("INSERT OR REPLACE INTO heard VALUES (?, ?, ?, ?, ?)", partition, checksum, place, *heard)


def forget_heard(db: Db, partition: int) -> None:
    db.run("DELETE FROM heard WHERE partition = ?", partition)


def move_heard(db: Db, source: int, target: int) -> None:
    db.run("UPDATE OR IGNORE heard SET partition = ? WHERE partition = ?", target, source)
    forget_heard(db, source)


def twins(db: Db, partition: int, content: str) -> list[Stored]:
    """The memories in any state that have this text."""
    sql = f"""SELECT {COLUMNS} FROM memories INDEXED BY memories_by_text
              WHERE partition = ? AND digest = ? AND worktree IS NULL"""
    found = map(Stored.of, db.rows(sql, partition, digest(content)))
    return [stored for stored in found if stored.record.content.strip() == content.strip()]


def made_between(db: Db, partition: int, start: datetime, end: datetime) -> list[Stored]:
    """The memories in any state from this time."""
    sql = f"""SELECT {COLUMNS} FROM memories INDEXED BY memories_newest WHERE partition = ?
              AND state IN ('active', 'superseded', 'archived') AND created >= ? AND created < ? AND worktree IS NULL"""
    return [Stored.of(row) for row in db.rows(sql, partition, microseconds(start), microseconds(end))]


def surplus(db: Db, partition: int, projects: Sequence[str], cap: int, now: datetime, spared: list[int]) -> list[int]:
    """The rows of the captured memories beyond a cap, in one project or, with none named, in the whole partition.

    Usefulness is confidence, times the logarithm of use, halved for each half-life since the last use.
    """
    source = "memories INDEXED BY memories_captured WHERE partition = ?1 AND captured AND state = 'active'"
    values: list[object] = [partition]
    if projects:
        source += " AND level = 'project' AND project IN (SELECT value FROM json_each(?2))"
        values.append(as_json(projects))
    excess = db.value(f"SELECT count(*) FROM {source}", *values) - cap
    if excess <= 0:
        return []
    sql = f"""SELECT row FROM {source} ORDER BY row IN (SELECT value FROM json_each(?)),
                  (body ->> 'confidence') * ln(exp(1) + access_count)
                  * pow(0.5, max(0, ? - max(created, coalesce(last_accessed, created))) / {_HALF_LIFE_DAYS * _DAY}.0),
                  row
              LIMIT ?"""
    return db.column(sql, *values, as_json(spared), microseconds(now), excess)
