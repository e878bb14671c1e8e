"""The memories that a migration or a move brought into a partition, until they are first pushed."""

from collections.abc import Mapping

from memoryd.store.database import Db

_ROWS = "migrated CROSS JOIN memories ON row = memory"


def note(db: Db, partition: int, only: list[str] | None = None) -> None:
    sql = "INSERT OR IGNORE INTO migrated SELECT row FROM stored WHERE partition = ?"
    if only is None:
        db.run(sql, partition)
    else:
        db.executemany(f"{sql} AND id = ?", ((partition, id) for id in only))


def ids(db: Db) -> dict[int, list[str]]:
    """By partition."""
    found: dict[int, list[str]] = {}
    for partition, id in db.rows(f"SELECT partition, id FROM {_ROWS}"):
        found.setdefault(partition, []).append(id)
    return found


def forget(db: Db, pushed: Mapping[int, int]) -> None:
    """`pushed` has the tick up to which each partition is published."""
    found = db.rows(f"SELECT row, partition, born FROM {_ROWS}")
    published = ((row,) for row, partition, born in found if born <= pushed.get(partition, 0))
    db.executemany("DELETE FROM migrated WHERE memory = ?", published)
