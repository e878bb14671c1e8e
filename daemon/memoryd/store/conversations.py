"""Remembers what hooks have given to each conversation, and what it read by itself, so that nothing is given twice."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from memoryd.store.database import Db
from memoryd.store.memories import as_json, microseconds


class Conversation(NamedTuple):
    client: str
    session: str


def marks(db: Db, conversation: Conversation) -> dict[int, int]:
    """Each mark with the time at which it was last given, in microseconds."""
    return dict(db.rows("SELECT mark, at FROM given WHERE client = ? AND session = ?", *conversation))


def loaded(db: Db, conversation: Conversation) -> dict[int, int] | None:
    """The same for what its program read by itself, or None if that was never noted."""
    row = db.row("SELECT marks, at FROM loaded WHERE client = ? AND session = ?", *conversation)
    return dict.fromkeys(json.loads(row[0]), row[1]) if row else None


def set_loaded(db: Db, conversation: Conversation, partition: int, read: Iterable[int], at: datetime) -> None:
    sql = """INSERT INTO loaded VALUES (?, ?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET at = excluded.at, marks = excluded.marks WHERE excluded.at > at"""
    db.run(sql, *conversation, partition, microseconds(at), as_json(list(read)))


def add(db: Db, conversation: Conversation, partition: int, given: Iterable[int], at: datetime) -> None:
    sql = "INSERT INTO given VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)"
    for mark in given:
        db.run(sql, *conversation, mark, partition, microseconds(at))


def remove(db: Db, conversation: Conversation, mark: int) -> None:
    db.run("DELETE FROM given WHERE client = ? AND session = ? AND mark = ?", *conversation, mark)


def take_back(db: Db, conversation: Conversation, at: datetime) -> None:
    """Forget what the event of this time gave."""
    db.run("DELETE FROM given WHERE client = ? AND session = ? AND at = ?", *conversation, microseconds(at))


def restart(db: Db, conversation: Conversation, at: datetime) -> None:
    db.run("DELETE FROM given WHERE client = ? AND session = ? AND at <= ?", *conversation, microseconds(at))


def expire(db: Db, before: datetime) -> None:
    for table in ("given", "loaded"):
        db.run(f"DELETE FROM {table} WHERE at < ?", microseconds(before))


def clear(db: Db, partition: int) -> None:
    for table in ("given", "loaded"):
        db.run(f"DELETE FROM {table} WHERE partition = ?", partition)
