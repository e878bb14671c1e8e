"""What export and import need of the store, besides reading and saving memories."""

from datetime import datetime

from memoryd.store.database import Db
from memoryd.store.memories import microseconds


def projects_of(db: Db, partition: int) -> list[str]:
    """The projects that a partition's memories name."""
    sql = """SELECT DISTINCT project FROM memories INDEXED BY memories_newest
             WHERE partition = ? AND project IS NOT NULL AND worktree IS NULL"""
    return db.column(sql, partition)


def raise_accesses(db: Db, row: int, count: int, last: datetime | None) -> None:
    """Take over a count and a time of access where they are higher, so that doing it twice changes nothing."""
    db.run(
        """UPDATE memories SET access_count = max(access_count, ?1),
           last_accessed = coalesce(max(last_accessed, ?2), last_accessed, ?2) WHERE row = ?3""",
        *(count, last and microseconds(last), row),
    )
