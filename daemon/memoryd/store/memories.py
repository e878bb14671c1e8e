"""Writes and reads single memories, and keeps what is derived from their text in step with it."""

import hashlib
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import apsw
import msgspec

from memoryd import keywords
from memoryd.protocol.memories import Change, Record
from memoryd.store import versions
from memoryd.store.database import Db

COLUMNS = "row, id, access_count, last_accessed, worktree, body"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_DERIVED = "level, project, session, state, speaker, captured, created, digest, terms, body"

decode = msgspec.json.Decoder(Record).decode


class Stored(NamedTuple):
    """A row of the store. `worktree` is set if it is a file's text, not a memory."""

    row: int
    id: str
    access_count: int
    last_accessed: datetime | None
    worktree: str | None
    record: Record

    @staticmethod
    def of(columns: Sequence[Any]) -> Stored:
        row, id, access_count, accessed, worktree, body = columns
        try:
            record = decode(body)
        except msgspec.DecodeError, TypeError, UnicodeError:
            # The decoder's own message may quote the record, and would reach the log.
            raise apsw.CorruptError(f"the record of row {row} is unreadable") from None
        return Stored(row, id, access_count, accessed and _EPOCH + accessed * _MICROSECOND, worktree, record)


def get(db: Db, partition: int, id: str) -> Stored | None:
    columns = db.row(f"SELECT {COLUMNS} FROM memories WHERE partition = ? AND id = ?", partition, id)
    return Stored.of(columns) if columns else None


def fetch(db: Db, partition: int, rows: Iterable[int]) -> dict[int, Stored]:
    """The given rows, as far as they are still in that partition."""
    sql = f"SELECT {COLUMNS} FROM memories WHERE row IN (SELECT value FROM json_each(?)) AND +partition = ?"
    return {columns[0]: Stored.of(columns) for columns in db.rows(sql, as_json(list(rows)), partition)}


def with_content(db: Db, partition: int, content: str) -> list[Stored]:
    """The active memories that have this text, whatever space surrounds it."""
    sql = f"""SELECT {COLUMNS} FROM memories INDEXED BY memories_by_text
              WHERE partition = ? AND digest = ? AND state = 'active' AND worktree IS NULL"""
    found = map(Stored.of, db.rows(sql, partition, digest(content)))
    return [stored for stored in found if stored.record.content.strip() == content.strip()]


def successors(db: Db, partition: int) -> dict[str, str]:
    """For each superseded memory, the id of what replaced it, or an empty one."""
    sql = "SELECT id, coalesce(body ->> 'supersededBy', '') FROM stored WHERE partition = ? AND state = 'superseded'"
    return dict(db.rows(sql, partition))


def save(db: Db, partition: int, id: str, record: Record, change: Change) -> int:
    """Log a new version of a memory and make it the current one. Returns the row."""
    return put(db, partition, id, record, born=versions.append(db, partition, id, change, as_json(record)))


def put(db: Db, partition: int, id: str, record: Record, *, born: int = 0, worktree: str | None = None) -> int:
    """Set a row's current state without logging a version. Its vectors stay unless the text changed."""
    derived = (
        *(record.level, record.project_id, record.session_id, record.state, record.speaker, record.captured),
        *(microseconds(record.created_at), digest(record.content)),
        *(terms_of(record), as_json(record)),
    )
    marks = ", ".join("?" * len(derived))
    before = get(db, partition, id)
    if before:
        row = before.row
        db.run(f"UPDATE memories SET ({_DERIVED}) = ({marks}) WHERE row = ?", *derived, row)
        db.run("DELETE FROM tags WHERE memory = ?", row)
    else:
        sql = f"INSERT INTO memories (partition, id, born, worktree, {_DERIVED}) VALUES (?, ?, ?, ?, {marks})"
        db.run(sql, partition, id, born, worktree, *derived)
        row = db.last_insert_rowid()
    for tag in record.tags:
        db.run("INSERT OR IGNORE INTO tags VALUES (?, ?, ?, ?)", row, tag.lower(), tag, partition)
    if not before or text_of(before.record) != text_of(record):
        db.run("INSERT OR REPLACE INTO backlog (memory) VALUES (?)", row)
        if before and db.run("DELETE FROM vectors WHERE memory = ?", row):
            db.changed.vectors[partition].add(row)
    db.changed.texts[partition].add(row)
    return row


def shift(db: Db, lines: Iterable[tuple[int, int | None]]) -> None:
    """Give each row of a file's text its new line. Nothing is derived from that."""
    db.executemany("UPDATE memories SET body = json_set(body, '$.line', ?2) WHERE row = ?1", lines)


def erase(db: Db, partition: int, stored: Stored) -> None:
    """Remove a memory's text, history and vectors, and leave a tombstone."""
    versions.bury(db, partition, stored.id)
    drop(db, partition, stored.row)


def drop(db: Db, partition: int, row: int) -> None:
    """Remove a row, with its tags and vectors, without logging a version."""
    db.run("DELETE FROM memories WHERE row = ?", row)
    db.changed.texts[partition].add(row)
    db.changed.vectors[partition].add(row)


def add_accesses(db: Db, accesses: Iterable[tuple[int, int, datetime]]) -> None:
    """Add to access counts, given each row with its new accesses and the time of the last."""
    sql = "UPDATE memories SET access_count = access_count + ?, last_accessed = ? WHERE row = ?"
    for row, count, last in accesses:
        db.run(sql, count, microseconds(last), row)


def text_of(record: Record) -> str:
    """What is embedded and matched. A title that only repeats the content would count its words twice."""
    if record.title and record.title.rstrip("….") not in record.content:
        return f"{record.title}\n{record.content}"
    return record.content


def terms_of(record: Record) -> bytes:
    return keywords.pack(" \n".join([text_of(record), *record.tags]))


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def microseconds(time: datetime) -> int:
    return (time - _EPOCH) // _MICROSECOND


def digest(content: str) -> int:
    return int.from_bytes(hashlib.blake2b(content.strip().encode(), digest_size=6).digest())
