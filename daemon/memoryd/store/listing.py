"""Reads many memories at once: pages and counts."""

from dataclasses import dataclass
from typing import Any

from memoryd.protocol.base import Level
from memoryd.protocol.memories import State, Stats
from memoryd.store.database import Db
from memoryd.store.memories import COLUMNS, Stored, as_json

Position = tuple[int, int]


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

    def reaches(self, level: str, project: str | None, session: str | None) -> bool:
        if level == "global" or not self.is_narrow:
            return True
        return project in self.projects if level == "project" else session == self.session


def page(
    db: Db, partition: int, selection: Selection, limit: int, after: Position | None = None
) -> tuple[list[Stored], Position | None]:
    """Memories newest first, and the position to go on from if there are more."""
    where, values = _where(partition, selection)
    if after:
        where, values = f"{where} AND (created, born) < (?, ?)", [*values, *after]
    sql = f"SELECT created, born, {COLUMNS} FROM stored WHERE {where} ORDER BY created DESC, born DESC LIMIT ?"
    rows = db.rows(sql, *values, limit + 1)
    return [Stored.of(row[2:]) for row in rows[:limit]], rows[limit - 1][:2] if len(rows) > limit else None


def stats(db: Db, partition: int, selection: Selection) -> Stats:
    where, values = _where(partition, selection)
    projects = db.rows(
        f"""SELECT coalesce(family, project), sum(n) FROM (
                SELECT project, count(*) AS n FROM stored WHERE {where} GROUP BY project
            ) LEFT JOIN projects ON projects.id = project GROUP BY 1""",
        *values,
    )
    tags = db.rows(
        f"""SELECT tag, count(*) FROM tags WHERE partition = ? AND +memory IN (SELECT row FROM stored WHERE {where})
            GROUP BY tag ORDER BY 2 DESC, 1""",
        partition,
        *values,
    )
    return Stats(
        total_memories=sum(count for _, count in projects),
        tag_counts=dict(tags),
        project_counts={project: count for project, count in projects if project},
    )


def tagged(db: Db, partition: int, tag: str) -> list[int]:
    return db.column("SELECT memory FROM tags WHERE partition = ? AND tag = ?", partition, tag)


def _where(partition: int, selection: Selection) -> tuple[str, list[Any]]:
    clauses = ["partition = ? AND state = ?"]
    values: list[Any] = [partition, selection.state]
    if selection.is_narrow:
        clauses.append(
            """CASE level WHEN 'project' THEN project IN (SELECT value FROM json_each(?))
               WHEN 'session' THEN session = ? ELSE 1 END"""
        )
        values += [as_json(selection.projects), selection.session]
    if selection.level:
        clauses.append("level = ?")
        values.append(selection.level)
    for tag in selection.tags:
        clauses.append("EXISTS (SELECT 1 FROM tags WHERE memory = row AND tag = ?)")
        values.append(tag)
    return " AND ".join(clauses), values
