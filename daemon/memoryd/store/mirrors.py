"""Which memories have a line in a project's memory file, and which rows of files and memories say the same."""

from collections.abc import Iterable
from typing import NamedTuple

from memoryd.store import projects
from memoryd.store.database import Db
from memoryd.store.memories import COLUMNS, Stored, as_json
from memoryd.store.project_files import Opened


class Mirror(NamedTuple):
    memory: int
    partition: int
    project: str
    folder: str | None
    section: str
    entry: str | None = None
    digest: int | None = None
    held: bool = False


def get(db: Db, memory: int) -> Mirror | None:
    row = db.row("SELECT * FROM mirrors WHERE memory = ?", memory)
    return Mirror(*row) if row else None


def everything(db: Db) -> list[Mirror]:
    return [Mirror(*row) for row in db.rows("SELECT * FROM mirrors")]


def in_file(db: Db, opened: Opened) -> list[Mirror]:
    """Those of a holder's partition that have a line in its file."""
    sql = """SELECT * FROM mirrors WHERE partition = ? AND folder IS ? AND entry IS NOT NULL
             AND project IN (SELECT value FROM json_each(?))"""
    folder = None if opened.is_workspace else opened.folder
    return [
        Mirror(*row) for row in db.rows(sql, opened.partition, folder, as_json(projects.family(db, opened.project)))
    ]


def add(db: Db, mirror: Mirror) -> None:
    db.run("INSERT OR IGNORE INTO mirrors VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *mirror)


def update(db: Db, mirror: Mirror) -> None:
    sql = "UPDATE mirrors SET entry = ?, digest = ?, held = ? WHERE memory = ?"
    db.run(sql, mirror.entry, mirror.digest, mirror.held, mirror.memory)


def remove(db: Db, memory: int) -> None:
    db.run("DELETE FROM mirrors WHERE memory = ?", memory)


def clear(db: Db, partition: int) -> None:
    db.run("DELETE FROM mirrors WHERE partition = ?", partition)


def move(db: Db, source: int, target: int) -> None:
    db.run("UPDATE mirrors SET partition = ? WHERE partition = ?", target, source)


def move_those_of_workspaces(db: Db, source: int, target: int) -> None:
    db.run("UPDATE mirrors SET partition = ? WHERE partition = ? AND folder IS NULL", target, source)


def counterparts(db: Db, rows: Iterable[int]) -> list[tuple[int, Stored]]:
    """Each given memory with the file passages of its project that say the same, and the other way round."""
    columns = ", ".join(f"other.{name}" for name in COLUMNS.split(", "))
    sql = f"""SELECT given.row, {columns} FROM memories given
              CROSS JOIN memories other INDEXED BY memories_by_text USING (partition, digest)
              WHERE given.row IN (SELECT value FROM json_each(?))
                  AND (given.worktree IS NULL) != (other.worktree IS NULL)
                  AND given.state = 'active' AND other.state = 'active' AND other.level = 'project'
                  AND coalesce((SELECT family FROM projects WHERE id = given.project), given.project)
                      = coalesce((SELECT family FROM projects WHERE id = other.project), other.project)"""
    return [(row[0], Stored.of(row[1:])) for row in db.rows(sql, as_json(list(rows)))]
