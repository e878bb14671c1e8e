"""Builds a new database from what can still be read of a damaged one, and from the rolling backup."""

from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import apsw
import msgspec

from memoryd.protocol.memories import Record
from memoryd.store import health, journal, memories, migrations, settings, versions
from memoryd.store.database import Changes, Db

_UNREADABLE = (apsw.Error, UnicodeError)
_PAGE = 500


class Salvaged(NamedTuple):
    """`is_whole` says that nothing but derived data was unreadable, so that nothing was lost."""

    memories: int
    is_whole: bool


class _Source:
    """A database that may be damaged or missing. `gaps` collects the tables that could not be read to the end."""

    def __init__(self, path: Path) -> None:
        self.gaps: set[str] = set()
        self._db: Db | None = None
        with suppress(apsw.Error):
            self._db = Db(str(path), flags=apsw.SQLITE_OPEN_READONLY)
            # With this, SQLite reads on in a file that is shorter than its header says.
            self._db.pragma("writable_schema", True)

    def rows(self, table: str, columns: str = "*") -> Iterator[Any]:
        """Read from each end until the damage. A table with row numbers is also searched between its bad pages."""
        last = 0
        try:
            for row in self._execute(f"SELECT {columns} FROM {table} NOT INDEXED"):
                yield row
            return
        except _UNREADABLE:
            self.gaps.add(table)
        with suppress(*_UNREADABLE):
            yield from self._execute(f"SELECT {columns} FROM {table} ORDER BY 1 DESC")
        end, step = self._last_row(table), 1
        while last < end:
            try:
                sql = f"SELECT rowid, {columns} FROM {table} WHERE rowid > {last} ORDER BY rowid"
                for number, *row in self._execute(sql):
                    last, step = number, 1
                    yield row
                return
            except _UNREADABLE:
                last, step = last + step, min(2 * step, 8)

    def close(self) -> None:
        if self._db:
            self._db.close(force=True)

    def _last_row(self, table: str) -> int:
        """The highest row number that the table may have, judged by whatever still answers."""
        guesses = (f"SELECT max(rowid) FROM {table}", "SELECT sum(tick) FROM partitions")
        for sql in guesses:
            with suppress(*_UNREADABLE):
                return min(int(next(self._execute(sql))[0] or 0), 1 << 26)
        return 0

    def _execute(self, sql: str) -> Iterator[Any]:
        if self._db is None:
            raise apsw.CantOpenError
        return self._db.execute(sql)


def rebuild(damaged: Path, backup: Path, target: Path) -> Salvaged:
    """Neither source is written to. Vectors are not kept: all memories go into the backlog."""
    target.touch(mode=0o600)
    with closing(_Source(damaged)) as live, closing(_Source(backup)) as saved, closing(journal.connect(target)) as db:
        migrations.migrate(db)
        db.changed = Changes()
        with db:
            small = journal.small_tables(db)
            for table in small:
                _copy(db, table, live)
                if table in live.gaps:
                    _copy(db, table, saved)
            # The backup's copy of a version is older, so it had less time to rot.
            _copy(db, "versions", saved)
            # Each partition's tick counts its versions, so the ticks tell whether any is missing.
            is_whole = _merge_log(db, live) == db.value("SELECT total(tick) FROM partitions")
            _mend_partitions(db)
            if not is_whole:
                _log_unlogged(db, live)
            _keep_rows(db, live)
            _restore_memories(db)
            for table in journal.BY_ROW:
                _copy(db, table, live)
            health.drop_dangling(db)
            db.run("DELETE FROM mirrors WHERE memory NOT IN (SELECT row FROM memories)")
            settings.put(db, "vector_model", None)
        return Salvaged(db.value("SELECT count(*) FROM stored"), is_whole and not live.gaps & set(small))


def _copy(db: Db, table: str, source: _Source) -> None:
    for row in source.rows(table):
        with suppress(apsw.ConstraintError, apsw.MismatchError):
            db.run(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", *row)


def _merge_log(db: Db, live: _Source) -> int:
    """Add the damaged database's versions to the backup's, and return how many sound ones there are then."""
    sql = """INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET head = excluded.head, body = iif(excluded.body IS NULL, NULL, body)"""
    for row in live.rows("versions"):
        if row[-1] is None or _record(row[-1]):
            with suppress(apsw.ConstraintError):
                db.run(sql, *row)
    db.run(
        """UPDATE versions AS old SET body = NULL WHERE body IS NOT NULL AND EXISTS (
               SELECT 1 FROM versions INDEXED BY versions_by_memory
               WHERE partition = old.partition AND id = old.id AND change IN ('deleted', 'moved') AND life = old.life
           )"""
    )
    return int(db.value("SELECT count(*) FROM versions"))


def _mend_partitions(db: Db) -> None:
    """Versions of a partition whose name is lost are kept where only the owner will find them."""
    db.run(
        """INSERT OR IGNORE INTO partitions (key, scope)
           SELECT DISTINCT partition, 'local:recovered-' || partition
           FROM versions WHERE typeof(partition) = 'integer'"""
    )
    db.run(
        """UPDATE partitions SET epoch = lower(hex(randomblob(6))), (tick, lamport) = (
               SELECT coalesce(max(tick), 0), coalesce(max(lamport), 0) FROM versions WHERE partition = key
           )"""
    )


def _log_unlogged(db: Db, live: _Source) -> None:
    """A memory's row holds its text too, so it outlives the loss of its last version."""
    sql = "SELECT 1 FROM versions INDEXED BY versions_by_memory WHERE partition = ? AND id = ? AND body = ?"
    for _, partition, id, worktree, body in live.rows("memories", "row, partition, id, worktree, body"):
        if worktree is None and _record(body) and isinstance(partition, int) and not db.row(sql, partition, id, body):
            db.run("INSERT OR IGNORE INTO partitions (key, scope) VALUES (?1, 'local:recovered-' || ?1)", partition)
            versions.append(db, partition, id, "restored", body)


def _keep_rows(db: Db, live: _Source) -> None:
    """Keep the row numbers that can be read, with their access counts."""
    for row in live.rows("memories", "row, partition, id, born, access_count, last_accessed, worktree"):
        if row[-1] is None:
            with suppress(apsw.ConstraintError, apsw.MismatchError):
                db.run(
                    "INSERT INTO memories VALUES (?, ?, ?, ?, NULL, ?, ?, '', '', '', '', '', 0, 0, 0, x'', '')",
                    *row[:-1],
                )
    # No memory may get the number of a lost row, to which other tables still refer.
    used = [row for table in journal.BY_ROW for (row,) in live.rows(table, "newer" if table == "pairs" else "memory")]
    highest = max([health.last_row(db), *(row for row in used if isinstance(row, int))])
    db.run("DELETE FROM sqlite_sequence WHERE name = 'memories'")
    db.run("INSERT INTO sqlite_sequence VALUES ('memories', ?)", highest)


def _restore_memories(db: Db) -> None:
    """Each memory becomes its current version."""
    db.run(
        """CREATE TEMP TABLE latest AS SELECT partition, id, min(tick) AS born
           FROM versions WHERE body IS NOT NULL GROUP BY partition, id ORDER BY partition, born"""
    )
    for start in range(0, db.value("SELECT count(*) FROM latest"), _PAGE):
        for partition, id, born in db.rows("SELECT * FROM latest WHERE rowid > ? LIMIT ?", start, _PAGE):
            body = versions.current(versions.history(db, partition, id)).body
            if record := _record(body):
                db.run("UPDATE memories SET body = ? WHERE partition = ? AND id = ?", body, partition, id)
                memories.put(db, partition, id, record, born=born)
    db.run("DELETE FROM memories WHERE body = ''")
    db.run("INSERT OR IGNORE INTO backlog (memory) SELECT row FROM memories")


def _record(body: Any) -> Record | None:
    try:
        return memories.decode(body)
    except (msgspec.DecodeError, TypeError, UnicodeError):
        return None
