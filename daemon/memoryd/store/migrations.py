"""Brings a database up to date. Each numbered folder of `schema/` is one migration, applied whole or not at all."""

from contextlib import closing
from pathlib import Path

import apsw

from memoryd.errors import Storage

SCHEMA = Path(__file__).with_name("schema")


def latest() -> int:
    return max(int(folder.name) for folder in SCHEMA.iterdir() if folder.name.isdigit())


def refuse_newer(path: Path | None) -> None:
    """Look through a read-only connection, since closing any other kind would write to the file."""
    if path is None:
        return
    with closing(apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)) as db:
        try:
            version = db.pragma("user_version")
        except apsw.SQLError as error:
            raise apsw.CorruptError("its header is unreadable") from error
    if version > latest():
        raise Storage(
            f"{path} was written by a newer memoryd (format {version}; this release reads up to {latest()}). "
            "It was left untouched: upgrade memoryd to open it"
        )


def migrate(db: apsw.Connection) -> None:
    found, last = db.pragma("user_version"), latest()
    if not 0 <= found <= last or (not found and db.execute("SELECT 1 FROM sqlite_schema").fetchall()):
        raise apsw.CorruptError("its format number is wrong")
    for version in range(found + 1, last + 1):
        with db:
            for script in sorted((SCHEMA / str(version)).glob("*.sql")):
                db.execute(script.read_text(encoding="utf-8")).fetchall()
            db.pragma("user_version", version)
