"""Statements that await comparison with their neighbours, and the pairs of which one may replace the other."""

import json
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from memoryd.store.database import Db
from memoryd.store.listing import Selection
from memoryd.store.memories import as_json, microseconds

_IN = "IN (SELECT value FROM json_each(?))"


class Pair(NamedTuple):
    older: int
    newer: int
    likelihood: float


def state(db: Db, partition: int, row: int, said: datetime) -> None:
    """Note that a memory was stated, or stated again, so that it is judged."""
    sql = """INSERT INTO statements (memory, partition, said, roots) VALUES (?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET said = excluded.said, roots = excluded.roots, judged = 0
             WHERE excluded.said > said"""
    roots = None if db.changed.roots is None else json.dumps([str(root) for root in db.changed.roots])
    db.run(sql, row, partition, microseconds(said), roots)


def roots_of(db: Db, row: int) -> tuple[Path, ...] | None:
    roots = db.value("SELECT roots FROM statements WHERE memory = ?", row)
    return None if roots is None else tuple(map(Path, json.loads(roots)))


def unstate(db: Db, rows: Iterable[int]) -> None:
    db.run(f"DELETE FROM statements WHERE NOT judged AND memory {_IN}", as_json(list(rows)))


def said(db: Db, rows: Iterable[int]) -> dict[int, int]:
    """For those of the rows that are statements, when each was last stated, in microseconds."""
    return dict(db.rows(f"SELECT memory, said FROM statements WHERE memory {_IN}", as_json(list(rows))))


def unjudged(db: Db, partition: int, limit: int) -> dict[int, int]:
    """The newest rows that await judging, each with when it was stated."""
    sql = "SELECT memory, said FROM statements WHERE partition = ? AND NOT judged ORDER BY memory DESC LIMIT ?"
    return dict(db.rows(sql, partition, limit))


def awaits_more_vectors_than(db: Db, partition: int, count: int) -> bool:
    sql = "SELECT 1 FROM backlog CROSS JOIN memories ON row = memory WHERE partition = ? LIMIT 1 OFFSET ?"
    return bool(db.column(sql, partition, count))


def partitions_unjudged(db: Db) -> list[int]:
    return db.column("SELECT DISTINCT partition FROM statements WHERE NOT judged")


def mark_judged(db: Db, stated: dict[int, int]) -> None:
    """A row that was stated again meanwhile still awaits judging."""
    db.executemany("UPDATE statements SET judged = 1 WHERE memory = ? AND said = ?", stated.items())


def skip_before(db: Db, partition: int, row: int) -> None:
    db.run("UPDATE statements SET judged = 1 WHERE partition = ? AND NOT judged AND memory < ?", partition, row)


def add(db: Db, pair: Pair) -> None:
    db.run("INSERT OR REPLACE INTO pairs VALUES (?, ?, ?, 0)", *pair)


def remove(db: Db, older: int, newer: int) -> None:
    db.run("DELETE FROM pairs WHERE older = ? AND newer = ?", older, newer)


def is_open(db: Db, older: int, newer: int) -> bool:
    return db.row("SELECT 1 FROM open_pairs WHERE older = ? AND newer = ?", older, newer) is not None


def settle(db: Db, one: int, other: int) -> None:
    """Note that both hold, so that they are never paired again."""
    db.executemany("INSERT OR REPLACE INTO pairs VALUES (?, ?, 0, 1)", [(one, other), (other, one)])


def is_settled(db: Db, one: int, other: int) -> bool:
    return bool(db.value("SELECT settled FROM pairs WHERE older = ? AND newer = ?", one, other))


def rivals(db: Db, row: int) -> list[int]:
    """The memories that this one may replace."""
    return db.column("SELECT older FROM open_pairs WHERE newer = ?", row)


def following(db: Db, rows: Iterable[int]) -> list[Pair]:
    """The open pairs whose older memory is one of these."""
    sql = f"SELECT older, newer, likelihood FROM open_pairs WHERE older {_IN} ORDER BY likelihood DESC"
    return [Pair(*row) for row in db.rows(sql, as_json(list(rows)))]


def awaiting(db: Db, partition: int, selection: Selection) -> list[Pair]:
    """The open pairs that a read sees, newest first."""
    sql = "SELECT older, newer, likelihood, level, project, session FROM open_pairs WHERE partition = ?"
    found = db.rows(f"{sql} ORDER BY newer DESC, older DESC", partition)
    return [Pair(*row[:3]) for row in found if selection.reaches(*row[3:])]
