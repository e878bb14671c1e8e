"""Reads the memories that are filed as standing rules, by their category or a tag."""

from dataclasses import replace

from memoryd.store import listing
from memoryd.store.database import Db
from memoryd.store.listing import AT_PLACE, Selection
from memoryd.store.memories import COLUMNS, Stored

# SQLite uses the partial index only for a query that repeats its condition.
_FILED = """state = 'active' AND worktree IS NULL AND lower(json_extract(body, '$.category')) IN (
    'preference', 'constraint', 'rule', 'convention', 'style', 'audience', 'length', 'format'
)"""


def rules(db: Db, partition: int, selection: Selection, limit: int) -> list[Stored]:
    """The newest that are global, or of the selection's project or session."""
    sql = f"""SELECT {COLUMNS} FROM memories INDEXED BY memories_standing
              WHERE partition = ? AND {_FILED} AND {AT_PLACE} ORDER BY created DESC, row DESC LIMIT ?"""
    found = [Stored.of(row) for place in selection.places for row in db.rows(sql, partition, *place, limit)]
    near = selection if selection.is_narrow else Selection(level="global")
    for tag in ("preference", "constraint"):
        found += listing.page(db, partition, replace(near, tags=(tag,)), limit)[0]
    distinct = {stored.row: stored for stored in found}.values()
    return sorted(distinct, key=lambda stored: (stored.record.created_at, stored.row), reverse=True)[:limit]
