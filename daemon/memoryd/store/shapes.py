"""What the tables and rows of a sound database look like. SQLite keeps no checksums, and does not check values."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache
from typing import Any, NamedTuple, get_args

import msgspec

from memoryd.protocol.memories import Change
from memoryd.store import memories, migrations, versions
from memoryd.store.database import Db

# SQLite keeps a fraction as it is, even in a column of integers.
_TYPES: dict[str, tuple[type, ...]] = {"INTEGER": (int, float), "REAL": (int, float), "TEXT": (str,), "BLOB": (bytes,)}
_LAST_MICROSECOND = 253_402_300_799_000_000
_CHANGES = (*get_args(Change), *versions.ENDINGS)
# Each of these raises an error or returns False for a value that the daemon could not use.
_READERS: dict[tuple[str, str], Callable[[Any], object]] = {
    ("memories", "body"): memories.decode,
    ("memories", "last_accessed"): lambda time: 0 <= time <= _LAST_MICROSECOND,
    # A search puts a text's number into bits 4 to 31 of each term, so they must be empty.
    ("memories", "terms"): lambda terms: (
        not any(terms[9::8] + terms[10::8] + terms[11::8]) and max(terms[8::8] or [0]) < 16
    ),
    ("versions", "body"): memories.decode,
    ("versions", "change"): lambda change: change in _CHANGES,
    ("file_versions", "added"): msgspec.json.decode,
    ("loaded", "marks"): msgspec.json.decode,
    ("statements", "roots"): msgspec.json.decode,
    ("tokens", "roots"): msgspec.json.decode,
}


class Column(NamedTuple):
    name: str
    types: tuple[type, ...]
    is_required: bool
    read: Callable[[Any], object] | None


@cache
def tables() -> dict[str, list[Column]]:
    with closing(_blank()) as db:
        sql = 'SELECT name, type, "notnull" OR pk FROM pragma_table_info(?)'
        return {
            table: [
                Column(name, _TYPES.get(kind, (object,)), is_required, _READERS.get((table, name)))
                for name, kind, is_required in db.rows(sql, table)
            ]
            for table in db.column("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
        }


def fits(columns: Sequence[Column], row: Sequence[Any]) -> bool:
    try:
        for (_, types, is_required, read), value in zip(columns, row, strict=True):
            if is_required if value is None else not isinstance(value, types) or (read and read(value) is False):
                return False
    except ValueError, msgspec.DecodeError:
        return False
    return True


def has_misfits(db: Db, table: str) -> bool:
    columns = tables()[table]
    return not all(fits(columns, row) for row in db.execute(f"SELECT * FROM {table} NOT INDEXED"))


def has_sound_pages(db: Db, table: str, schema: str = "main") -> bool:
    """Whether SQLite finds a table in order, and its indexes in agreement with it."""
    return bool(db.value(f"PRAGMA {schema}.integrity_check({table})") == "ok")


def altered(db: Db) -> set[str]:
    """The tables whose definitions, with their indexes and triggers, are not the ones that memoryd wrote."""
    with closing(_blank()) as blank:
        return {table.decode() for table, *_ in _definitions(blank) - _definitions(db)}


def _definitions(db: Db) -> set[tuple[bytes, ...]]:
    return set(db.rows("SELECT CAST(tbl_name AS BLOB), CAST(name AS BLOB), CAST(sql AS BLOB) FROM sqlite_schema"))


def _blank() -> Db:
    db = Db(":memory:")
    migrations.migrate(db)
    return db
