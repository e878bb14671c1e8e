"""The memories that a migration or a move brought into a partition, until they are first pushed."""

from memoryd.store.database import Db

_ROWS = "migrated CROSS JOIN memories ON row = memory WHERE partition = ?"


def note(db: Db, partition: int, only: list[str] | None = None) -> None:
    sql = "INSERT OR IGNORE INTO migrated SELECT row FROM stored WHERE partition = ?"
    if only is None:
        db.run(sql, partition)
    else:
        db.executemany(f"{sql} AND id = ?", ((partition, id) for id in only))


def ids(db: Db, partition: int) -> list[str]:
    return db.column(f"SELECT id FROM {_ROWS}", partition)


def forget(db: Db, partition: int, tick: int) -> None:
    """Those that came by this tick are published."""
    db.run(f"DELETE FROM migrated WHERE memory IN (SELECT row FROM {_ROWS} AND born <= ?)", partition, tick)
