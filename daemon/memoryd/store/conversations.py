"""Remembers what hooks have given to each conversation, so that nothing is given twice."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from memoryd.store.database import Db
from memoryd.store.memories import microseconds


class Conversation(NamedTuple):
    client: str
    session: str


def marks(db: Db, conversation: Conversation) -> set[int]:
    return set(db.column("SELECT mark FROM given WHERE client = ? AND session = ?", *conversation))


def add(db: Db, conversation: Conversation, partition: int, given: Iterable[int], at: datetime) -> None:
    for mark in given:
        db.run("INSERT OR IGNORE INTO given VALUES (?, ?, ?, ?, ?)", *conversation, mark, partition, microseconds(at))


def remove(db: Db, conversation: Conversation, mark: int) -> None:
    db.run("DELETE FROM given WHERE client = ? AND session = ? AND mark = ?", *conversation, mark)


def take_back(db: Db, conversation: Conversation, at: datetime) -> None:
    """Forget what the event of this time gave."""
    db.run("DELETE FROM given WHERE client = ? AND session = ? AND at = ?", *conversation, microseconds(at))


def restart(db: Db, conversation: Conversation, at: datetime) -> None:
    db.run("DELETE FROM given WHERE client = ? AND session = ? AND at <= ?", *conversation, microseconds(at))


def expire(db: Db, before: datetime) -> None:
    db.run("DELETE FROM given WHERE at < ?", microseconds(before))


def clear(db: Db, partition: int) -> None:
    db.run("DELETE FROM given WHERE partition = ?", partition)
