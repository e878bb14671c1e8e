"""What one remote's change files hold, without their text, so that a sync reads only the files that are new.

It is a cache in a database of its own. Losing it costs one reading of the remote, and nothing else.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from memoryd.errors import Storage
from memoryd.store import versions
from memoryd.store.database import DAMAGE, Db

# A file is `applied` once this machine holds all its memories, and `spoilt` if it was whole once and is not now.
# An entry is `dead` if its text must leave the remote. A mark is a version that the store held when the index was last
# written, with the tick up to which the partition is `pushed`.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (key INTEGER PRIMARY KEY AUTOINCREMENT, name, stamp, size, applied, spoilt DEFAULT 0);
CREATE TABLE IF NOT EXISTS entries (
    kind, domain, id, version, life, lamport, parents, digest, file INTEGER, dead DEFAULT 0,
    PRIMARY KEY (kind, domain, id, version, file)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS entries_by_file ON entries (file);
CREATE INDEX IF NOT EXISTS dead_entries ON entries (file) WHERE dead;
CREATE TABLE IF NOT EXISTS marks (partition INTEGER PRIMARY KEY, epoch, tick, version, pushed DEFAULT 0);
"""
_OF_ID = "kind = ? AND domain = ? AND id = ?"


class Entry(NamedTuple):
    """A change without its text. `domain` is empty for the user's main partition, and a deletion has no `digest`."""

    kind: str
    domain: str
    id: str
    version: str
    life: int
    lamport: int
    parents: str
    digest: int | None

    @property
    def floor(self) -> int:
        """For a domain or a file, whose lives are counted, the first that may still have text."""
        return self.life + (self.digest is None)


class File(NamedTuple):
    key: int
    name: str
    stamp: str
    size: int
    applied: bool
    spoilt: bool


_ENTRY = ", ".join(Entry._fields)


def ended(entries: Iterable[Entry]) -> set[int]:
    """The lives of a memory that these entries end."""
    return {each.life for each in entries if each.digest is None}


@contextmanager
def opened(path: Path) -> Iterator[RemoteIndex]:
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.touch(mode=0o600)
        with closing(_Cache(str(path))) as db:
            db.pragma("locking_mode", "exclusive")
            db.pragma("journal_mode", "wal")
            db.pragma("synchronous", "normal")
            db.run(_SCHEMA)
            yield RemoteIndex(db)
    except (*DAMAGE, _Spoilt) as error:
        path.unlink()
        raise Storage(f"the cache {path} was damaged and has been removed: sync again") from error
    except (apsw.Error, OSError) as error:
        raise Storage(f"cannot use the cache {path}: {error}") from error


class RemoteIndex:
    def __init__(self, db: Db) -> None:
        self._db = db

    def files(self) -> list[File]:
        return [File(*row) for row in self._db.rows("SELECT * FROM files ORDER BY key")]

    def add(self, name: str, stamp: str, size: int, entries: Iterable[Entry], *, applied: bool) -> None:
        """Note a file, and which texts of memories, here or in other files, are now known to be deleted."""
        with (db := self._db):
            db.run("INSERT INTO files (name, stamp, size, applied) VALUES (?, ?, ?, ?)", name, stamp, size, applied)
            key = db.last_insert_rowid()
            sql = "INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)"
            db.executemany(sql, ((*entry, key) for entry in entries))
            ends = db.rows(
                """SELECT DISTINCT kind, domain, id, life
                   FROM (SELECT DISTINCT kind, domain, id FROM entries WHERE file = ? AND +kind = 'memory')
                   CROSS JOIN entries USING (kind, domain, id) WHERE digest IS NULL""",
                key,
            )
            db.executemany(f"UPDATE entries SET dead = 1 WHERE {_OF_ID} AND life = ? AND digest IS NOT NULL", ends)

    def forget(self, file: File, *, spoilt: bool = False) -> None:
        """Drop a file that is gone or spoilt. If no other holds what it held, the whole log is offered again."""
        with (db := self._db):
            if db.row(
                """SELECT 1 FROM entries AS e WHERE file = ?1 AND +kind = 'memory' AND NOT dead AND NOT EXISTS (
                       SELECT 1 FROM entries
                       WHERE kind = e.kind AND domain = e.domain AND id = e.id AND version = e.version AND file != ?1
                   ) LIMIT 1""",
                file.key,
            ):
                db.run("UPDATE marks SET pushed = 0")
            db.run("DELETE FROM entries WHERE file = ?", file.key)
            db.run(
                "UPDATE files SET spoilt = 1 WHERE key = ?" if spoilt else "DELETE FROM files WHERE key = ?", file.key
            )

    def of_memory(self, domain: str, id: str) -> list[Entry]:
        sql = f"SELECT {_ENTRY} FROM entries WHERE {_OF_ID}"
        return [Entry(*row) for row in self._db.rows(sql, "memory", domain, id)]

    def memories_in(self, file: File) -> list[Entry]:
        """Each memory's versions come together."""
        sql = f"SELECT {_ENTRY} FROM entries WHERE file = ? AND +kind = 'memory' AND NOT dead ORDER BY kind, domain, id"
        return [Entry(*row) for row in self._db.rows(sql, file.key)]

    def has_tombstone(self, file: File) -> bool:
        sql = "SELECT 1 FROM entries WHERE file = ? AND +kind = 'memory' AND digest IS NULL LIMIT 1"
        return bool(self._db.row(sql, file.key))

    def definitions(self) -> dict[Entry, int]:
        """The entries of all other kinds, each with the key of a file that holds it."""
        sql = f"SELECT file, {_ENTRY} FROM entries WHERE kind IN ('domain', 'project', 'file') AND NOT dead"
        return {Entry(*row): file for file, *row in self._db.rows(sql)}

    def retire(self, entry: Entry) -> None:
        self._db.run(f"UPDATE entries SET dead = 1 WHERE {_OF_ID} AND version = ?", *entry[:4])

    def dead_in(self, file: File) -> set[Entry]:
        sql = f"SELECT {_ENTRY} FROM entries WHERE file = ? AND dead"
        return {Entry(*row) for row in self._db.rows(sql, file.key)}

    def counts(self) -> dict[str, int]:
        """How many memories there are, by domain."""
        sql = """SELECT domain, count(DISTINCT id) FROM entries
                 WHERE kind = 'memory' AND digest IS NOT NULL AND NOT dead GROUP BY domain"""
        return dict(self._db.rows(sql))

    def set_applied(self, file: File) -> None:
        self._db.run("UPDATE files SET applied = 1 WHERE key = ?", file.key)

    def pushed(self, partition: int) -> int:
        return int(self._db.value("SELECT pushed FROM marks WHERE partition = ?", partition) or 0)

    def set_pushed(self, partition: int, tick: int) -> None:
        self._db.run("UPDATE marks SET pushed = ? WHERE partition = ?", tick, partition)

    def mark(self, store: Db, partitions: Iterable[int]) -> None:
        """Note how far the store's log goes. This comes before any claim that the store holds something."""
        for partition in partitions:
            epoch, tick = versions.clock(store, partition)
            self._db.run(
                """INSERT INTO marks (partition, epoch, tick, version) VALUES (?1, ?2, ?3, ?4)
                   ON CONFLICT DO UPDATE SET epoch = ?2, tick = ?3, version = ?4""",
                *(partition, epoch, tick, _version_at(store, partition, tick)),
            )

    def verify(self, store: Db, partitions: set[int]) -> None:
        """Claim nothing of a store that has gone back in time or was repaired, so that all is compared anew."""
        with (db := self._db):
            if not all(
                key in partitions and (versions.clock(store, key)[0], _version_at(store, key, tick)) == (epoch, version)
                for key, epoch, tick, version in db.rows("SELECT partition, epoch, tick, version FROM marks")
            ):
                db.run("DELETE FROM marks; UPDATE files SET applied = 0")


class _Spoilt(Exception):
    pass


class _Cache(Db):
    """It is read while snapshots of the store are open, and its damage must not be taken for the store's."""

    def rows(self, sql: str, *values: Any) -> list[Any]:
        try:
            return super().rows(sql, *values)
        except DAMAGE as error:
            raise _Spoilt from error


def _version_at(store: Db, partition: int, tick: int) -> str | None:
    logged = versions.after(store, partition, tick - 1, 1).get(tick)
    return logged.version if logged else None
