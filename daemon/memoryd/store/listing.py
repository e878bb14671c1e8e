"""Reads many memories at once: pages and counts."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memoryd.protocol.base import Level
from memoryd.protocol.memories import State, Stats
from memoryd.store import memories
from memoryd.store.database import Db
from memoryd.store.memories import Stored

Position = tuple[int, int]

# SQLite uses the indexes on this expression only for a query that repeats it.
AT_PLACE = "level = ? AND CASE level WHEN 'project' THEN project WHEN 'session' THEN session ELSE '' END = ?"

_RARE = 1000
_PAGE_BYTES = 16 << 20


@dataclass(frozen=True)
class Selection:
    """Which memories of a partition a read sees. `projects` holds every id of the one project that it names."""

    projects: tuple[str, ...] = ()
    session: str | None = None
    level: Level | None = None
    state: State = "active"
    tags: tuple[str, ...] = ()

    @property
    def is_narrow(self) -> bool:
        """Whether it leaves out the memories of other projects and sessions."""
        return bool(self.projects or self.session)

    @property
    def places(self) -> list[tuple[str, str]]:
        """The global level and those of its project and session, as the values of `AT_PLACE`."""
        named = [("global", ""), *(("project", id) for id in self.projects)]
        named += [("session", self.session)] if self.session else []
        return [(level, name) for level, name in named if self.level in (None, level)]

    def reaches(self, level: str, project: str | None, session: str | None) -> bool:
        if level == "global" or not self.is_narrow:
            return True
        return project in self.projects if level == "project" else session == self.session


def page(
    db: Db, partition: int, selection: Selection, limit: int, after: Position | None = None
) -> tuple[list[Stored], Position | None]:
    """Memories newest first, and the position to go on from if there are more. Large ones end a page early."""
    rare = next((tag for tag in selection.tags if _is_rare(db, partition, tag)), None)
    found = []
    for source, values in _sources(partition, selection, rare):
        if after:
            source, values = f"{source} AND (created, born) < (?, ?)", [*values, *after]
        sql = f"SELECT created, born, row FROM {source} ORDER BY created DESC, born DESC LIMIT ?"
        found += db.rows(sql, *values, limit + 1)
    found.sort(reverse=True)
    rows = [row for _, _, row in found[:limit]]
    sql = "SELECT octet_length(body) FROM json_each(?) CROSS JOIN memories ON row = value ORDER BY key"
    count = max(1, sum(total <= _PAGE_BYTES for total in accumulate(db.column(sql, memories.as_json(rows)))))
    stored = memories.fetch(db, partition, rows[:count])
    return [stored[row] for row in rows[:count]], found[count - 1][:2] if len(found) > count else None


def stats(db: Db, partition: int, selection: Selection) -> Stats:
    sources = _sources(partition, selection)
    seen = " UNION ALL ".join(f"SELECT row, project FROM {source}" for source, _ in sources)
    values = [value for _, given in sources for value in given]
    projects = db.rows(
        f"""SELECT coalesce(family, project), sum(n) FROM (
                SELECT project, count(*) AS n FROM ({seen}) GROUP BY project
            ) LEFT JOIN projects ON projects.id = project GROUP BY 1""",
        *values,
    )
    if selection.is_narrow:
        tags = f"({seen}) CROSS JOIN tags ON memory = row"
    else:
        # Read in the order of their names, the tags need no sorting.
        tags, values = f"tags WHERE partition = ? AND +memory IN (SELECT row FROM ({seen}))", [partition, *values]
    return Stats(
        total_memories=sum(count for _, count in projects),
        tag_counts=dict(
            db.rows(f"SELECT min(spelling), count(*) FROM {tags} GROUP BY tag ORDER BY 2 DESC, tag", *values)
        ),
        project_counts={project: count for project, count in projects if project},
    )


def tagged(db: Db, partition: int, tag: str) -> NDArray[np.int64]:
    found = db.value("SELECT group_concat(memory) FROM tags WHERE partition = ? AND tag = ?", partition, tag.lower())
    return np.fromstring(found or "", np.int64, sep=",")


def _is_rare(db: Db, partition: int, tag: str) -> bool:
    return not db.row(
        "SELECT 1 FROM tags WHERE partition = ? AND tag = ? LIMIT 1 OFFSET ?", partition, tag.lower(), _RARE
    )


def _sources(partition: int, selection: Selection, rare: str | None = None) -> list[tuple[str, list[Any]]]:
    """What follows `FROM` in the queries that together find a selection, with the values for each.

    There is one for each place, and an index gives its rows in their order. A `rare` tag's few rows are sorted instead.
    """
    where = "partition = ? AND state = ? AND worktree IS NULL"
    where += " AND EXISTS (SELECT 1 FROM tags WHERE memory = row AND tag = ?)" * len(selection.tags)
    values = [partition, selection.state, *map(str.lower, selection.tags)]
    if selection.is_narrow or selection.level == "global":
        index = "memories_by_place"
        parts = [(f"{where} AND {AT_PLACE}", [*values, *place]) for place in selection.places]
    else:
        index = "memories_newest"
        parts = [(f"{where} AND level = ?", [*values, selection.level]) if selection.level else (where, values)]
    if rare is None:
        return [(f"memories INDEXED BY {index} WHERE {clause}", given) for clause, given in parts]
    source = "memories NOT INDEXED WHERE row IN (SELECT memory FROM tags WHERE partition = ? AND tag = ?)"
    return [(f"{source} AND {clause}", [partition, rare.lower(), *given]) for clause, given in parts]
