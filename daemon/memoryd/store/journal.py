"""The rolling backup: a second database that holds the version log and the small tables, and nothing derived.

It is brought up to date by reading rows, so its cost follows the changes, and a damaged page is never copied into it.
"""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import apsw

from memoryd.store import migrations, shapes
from memoryd.store.database import UNREADABLE, Db

# The tables that can be made again from the version log.
DERIVED = ("memories", "tags", "vectors", "backlog")
# These name memories by their row numbers, so they mean nothing without the table of memories.
BY_ROW = ("statements", "pairs", "mirrors", "migrated")
# These grow large, and the loss of a row only lets something be said twice, so they are copied unchecked.
_UNCHECKED = ("given", "heard", "loaded")


class Unusable(Exception):
    """SQLite could not read or write one of the files."""

    def __init__(self, cause: Exception) -> None:
        super().__init__(str(cause) if isinstance(cause, apsw.Error) else "it holds bytes that are not text")
        self.is_damage = isinstance(cause, (*UNREADABLE, apsw.ConstraintError, apsw.MismatchError))


def catch_up(source: Path, backup: Path, only: Collection[int] | None = None) -> None:
    """Copy the versions that the backup lacks, and erase what was erased: of `only` these partitions, or else of all,
    and then the small tables too."""
    backup.touch(mode=0o600)
    with reporting(), closing(connect(backup)) as db:
        migrations.migrate(db)
        db.run("ATTACH ? AS live", f"{source.as_uri()}?mode=ro")
        with db:
            is_partial = only is not None and db.row("SELECT 1 FROM main.settings")
            changed = (
                [] if is_partial else [each for each in small_tables() if each in _UNCHECKED or _differs(db, each)]
            )
            if not is_partial and _has_diverged(db):
                changed.append("partitions")
                db.run("DELETE FROM main.versions")
                db.run("DELETE FROM main.partitions")
            for partition in (only or ()) if is_partial else _behind(db):
                _copy_log(db, partition)
            for table in changed:
                db.run(f"DELETE FROM main.{table}")
                db.run(f"INSERT INTO main.{table} SELECT * FROM live.{table}")


def small_tables() -> list[str]:
    """All tables but the version log and those that go with the table of memories."""
    return [name for name in shapes.tables() if name not in (*DERIVED, *BY_ROW, "versions")]


def connect(path: Path) -> Db:
    """A connection with a rollback journal, so that nothing lies beside the file between transactions."""
    db = Db(path.as_uri(), flags=apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_URI)
    db.set_busy_timeout(15_000)
    db.pragma("secure_delete", True)
    db.pragma("temp_store", "memory")
    return db


def remove(path: Path) -> None:
    for suffix in ("", "-journal"):
        with suppress(OSError):
            Path(f"{path}{suffix}").unlink()


@contextmanager
def reporting() -> Iterator[None]:
    try:
        yield
    except (apsw.Error, *UNREADABLE) as error:
        raise Unusable(error) from error


def _differs(db: Db, table: str) -> bool:
    """A changed byte looks like a change, and must not take the place of the only good copy, so changes are checked."""
    columns = shapes.tables()[table]
    same = " AND ".join(f"ours.{column.name} IS theirs.{column.name}" for column in columns)
    new = db.rows(
        f"""SELECT * FROM live.{table} AS theirs NOT INDEXED
            WHERE NOT EXISTS (SELECT 1 FROM main.{table} AS ours WHERE {same})"""
    )
    if not new and db.value(f"SELECT (SELECT count(*) FROM main.{table}) = (SELECT count(*) FROM live.{table})"):
        return False
    if not (shapes.has_sound_pages(db, table, "live") and all(shapes.fits(columns, row) for row in new)):
        raise apsw.CorruptError("the database is damaged")
    return True


def _has_diverged(db: Db) -> bool:
    """Whether the live log does not continue the backup's, as after the database was replaced by another."""
    sql = """SELECT 1 FROM main.partitions AS p
             CROSS JOIN main.versions AS ours ON partition = p.key AND ours.tick = p.tick
             WHERE ours.version IS NOT (SELECT version FROM live.versions WHERE partition = p.key AND tick = p.tick)"""
    return bool(db.row(sql))


def _behind(db: Db) -> list[int]:
    sql = """SELECT key FROM live.partitions AS theirs LEFT JOIN main.partitions AS ours USING (key)
             WHERE theirs.tick > coalesce(ours.tick, 0)"""
    return db.column(sql)


def _copy_log(db: Db, partition: int) -> None:
    tick = db.value("SELECT tick FROM main.partitions WHERE key = ?", partition) or 0
    # A new version can change the older ones of its memory: they stop being heads, or lose their text.
    db.run(
        """UPDATE main.versions AS ours SET (head, body) = (
               SELECT head, iif(body IS NULL, NULL, ours.body) FROM live.versions
               WHERE partition = ?1 AND tick = ours.tick
           ) WHERE partition = ?1 AND id IN (SELECT id FROM live.versions WHERE partition = ?1 AND tick > ?2)""",
        partition,
        tick,
    )
    db.run("INSERT INTO main.versions SELECT * FROM live.versions WHERE partition = ? AND tick > ?", partition, tick)
    db.run("INSERT OR REPLACE INTO main.partitions SELECT * FROM live.partitions WHERE key = ?", partition)
