"""Reads the memories that are filed as standing rules, by their category or a tag."""

from memoryd.store.database import Db
from memoryd.store.listing import Selection
from memoryd.store.memories import COLUMNS, Stored, as_json

# SQLite uses the partial index only for a query that repeats its condition.
_FILED = """state = 'active' AND worktree IS NULL AND lower(json_extract(body, '$.category')) IN (
    'preference', 'constraint', 'rule', 'convention', 'style', 'audience', 'length', 'format'
)"""


def rules(db: Db, partition: int, selection: Selection, limit: int) -> list[Stored]:
    """The newest that are global, or of the selection's project or session."""
    sql = f"""SELECT {COLUMNS} FROM memories WHERE row IN (
                  SELECT row FROM memories INDEXED BY memories_standing WHERE partition = ?1 AND {_FILED}
                  UNION ALL SELECT memory FROM tags WHERE partition = ?1 AND tag IN ('preference', 'constraint')
              ) AND state = 'active' AND worktree IS NULL AND CASE level
                  WHEN 'project' THEN project IN (SELECT value FROM json_each(?2))
                  WHEN 'session' THEN session = ?3 ELSE 1 END
              ORDER BY created DESC, row DESC LIMIT ?4"""
    return [Stored.of(row) for row in db.rows(sql, partition, as_json(selection.projects), selection.session, limit)]
