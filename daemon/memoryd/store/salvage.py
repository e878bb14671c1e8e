"""Builds a new database from what can still be read of a damaged one, and from the rolling backup."""

from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from memoryd.store import health, journal, memories, migrations, settings, shapes, versions
from memoryd.store.database import UNREADABLE, Changes, Db

_UNREADABLE = (apsw.Error, *UNREADABLE)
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
        self._altered: set[str] = set()
        with suppress(*_UNREADABLE):
            self._db = Db(str(path), flags=apsw.SQLITE_OPEN_READONLY)
            # With this, SQLite reads on in a file that is shorter than its header says.
            self._db.pragma("writable_schema", True)
            self._altered = shapes.altered(self._db)

    def rows(self, table: str, columns: str = "") -> Iterator[Any]:
        """The well-formed rows that can be read, some perhaps twice, with the named columns or else all."""
        known = {column.name: column for column in shapes.tables()[table]}
        wanted = [known[name] for name in (columns.split(", ") if columns else known)]
        for row in self._scan(table, ", ".join(known), columns or ", ".join(known)):
            if shapes.fits(wanted, row):
                yield row
            else:
                self.gaps.add(table)

    def is_intact(self, table: str) -> bool:
        with suppress(*_UNREADABLE):
            return self._db is not None and table not in self._altered and shapes.has_sound_pages(self._db, table)
        return False

    def close(self) -> None:
        if self._db:
            self._db.close(force=True)

    def _scan(self, table: str, names: str, columns: str) -> Iterator[Any]:
        """Read from each end until the damage. A table with row numbers is also searched between its bad pages.

        Columns are taken by their places, since the file's names for them may be damaged too.
        """
        select = f"WITH t ({names}) AS (SELECT * FROM {table} NOT INDEXED) SELECT {columns} FROM t"
        try:
            yield from self._execute(select)
            return
        except _UNREADABLE:
            self.gaps.add(table)
        with suppress(*_UNREADABLE):
            yield from self._execute(f"{select.replace(' NOT INDEXED', '')} ORDER BY 1 DESC")
        select = f"WITH t (n, {names}) AS (SELECT rowid, * FROM {table}) SELECT n, {columns} FROM t"
        last, end, step = 0, self._last_row(table), 1
        while last < end:
            try:
                for number, *row in self._execute(f"{select} WHERE n > {last} ORDER BY n"):
                    last, step = max(number, last + 1), 1
                    yield tuple(row)
                return
            except apsw.SQLError:
                return
            except _UNREADABLE:
                last, step = last + step, min(2 * step, 8)

    def _last_row(self, table: str) -> int:
        """The highest row number that the table may have, judged by whatever still answers."""
        guesses = (f"SELECT max(rowid) FROM {table}", "SELECT sum(tick) FROM partitions")
        for sql in guesses:
            with suppress(ValueError, *_UNREADABLE):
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
            small = journal.small_tables()
            for table in small:
                # A row that reads well may still hold a changed byte, so the backup's goes first.
                if not live.is_intact(table) and set(live.rows(table)) != set(saved.rows(table)):
                    live.gaps.add(table)
                for source in (saved, live) if table in live.gaps else (live,):
                    _copy(db, table, source)
            # The backup's copy of a version is older, so it had less time to rot.
            _copy(db, "versions", saved)
            # Each partition's tick counts its versions, so the ticks tell whether any is missing.
            is_whole = _merge_log(db, live) == db.value("SELECT total(tick) FROM partitions")
            _drop_strays(db)
            _mend_partitions(db)
            _log_unlogged(db, live, is_whole)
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
             ON CONFLICT DO UPDATE SET head = excluded.head, body = iif(excluded.body IS NULL, NULL, body)
             WHERE version = excluded.version"""
    for row in live.rows("versions"):
        with suppress(apsw.ConstraintError):
            db.run(sql, *row)
    db.run(
        """UPDATE versions AS old SET body = NULL WHERE body IS NOT NULL AND EXISTS (
               SELECT 1 FROM versions INDEXED BY versions_by_memory
               WHERE partition = old.partition AND id = old.id AND change IN ('deleted', 'moved') AND life = old.life
           )"""
    )
    return int(db.value("SELECT count(*) FROM versions"))


def _drop_strays(db: Db) -> None:
    """A changed byte in a version's partition or tick makes a second copy of it, which no erasure would reach."""
    db.run(
        """DELETE FROM versions AS v WHERE rowid NOT IN (SELECT min(rowid) FROM versions GROUP BY id, version)
           AND tick NOT BETWEEN 1 AND coalesce((SELECT tick FROM partitions WHERE key = v.partition), 0)"""
    )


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


def _log_unlogged(db: Db, live: _Source, is_whole: bool) -> None:
    """A memory's row holds its text too, so it outlives the loss of its last version. If the log is whole, a row that
    differs from it is the damaged one, unless the log knows the id and has no text for it."""
    sql = """SELECT count(*), count(body), total(body = ?) FROM versions INDEXED BY versions_by_memory
             WHERE partition = ? AND id = ?"""
    for _, partition, id, worktree, body in live.rows("memories", "row, partition, id, worktree, body"):
        logged, living, same = db.row(sql, body, partition, id)
        if worktree is None and (logged and not living if is_whole else not same):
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
            db.run("UPDATE memories SET body = ? WHERE partition = ? AND id = ?", body, partition, id)
            memories.put(db, partition, id, memories.decode(body or ""), born=born)
    db.run("DELETE FROM memories WHERE body = ''")
    db.run("INSERT OR IGNORE INTO backlog (memory) SELECT row FROM memories")
