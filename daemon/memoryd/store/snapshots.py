"""A backup that the owner asks for: one SQLite file with the whole store, and the daemon's own files in a table."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import apsw

from memoryd.errors import BadParams, Storage
from memoryd.store import health, journal, migrations
from memoryd.store.database import Db


def write(live: Db, target: Path, files: Iterable[tuple[str, bytes]]) -> int:
    """Copy a snapshot into an empty file, and return how many memories it holds."""
    try:
        with closing(journal.connect(target)) as db:
            with db.backup("main", live, "main") as copying:
                copying.step()
            db.pragma("journal_mode", "delete")
            with db:
                db.run("CREATE TABLE backup_files (name TEXT PRIMARY KEY, bytes BLOB NOT NULL)")
                db.executemany("INSERT INTO backup_files VALUES (?, ?)", files)
            return int(db.value("SELECT count(*) FROM stored"))
    except (apsw.FullError, apsw.IOError, apsw.CantOpenError) as error:
        raise Storage(f"cannot write the backup in {target.parent}: {error}") from error


def unpack(copy: Path, name: Path) -> tuple[int, list[tuple[str, bytes]]]:
    """Turn a copy of the backup `name` into a database. Returns its number of memories, and its files."""
    try:
        migrations.refuse_newer(copy)
        with closing(journal.connect(copy)) as db:
            files = db.rows("SELECT name, bytes FROM backup_files")
            migrations.migrate(db)
            if problems := health.examine(db):
                raise BadParams(f"the backup {name} is damaged: {problems[0]}")
            with db:
                db.run("DROP TABLE backup_files")
                # Subscribers hold clocks from a time that this database never saw.
                db.run("UPDATE partitions SET epoch = lower(hex(randomblob(6)))")
            return db.value("SELECT count(*) FROM stored"), files
    except (apsw.Error, UnicodeError) as error:
        raise BadParams(f"{name} is damaged, or not a file that `memoryd backup` wrote ({error})") from error
