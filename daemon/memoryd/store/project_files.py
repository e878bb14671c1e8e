"""Which memory files each partition has opened, and the rows that hold their text for search."""

import os
import re
import secrets
from collections.abc import Sequence
from typing import NamedTuple

from memoryd.store import memories
from memoryd.store.database import Db
from memoryd.store.memories import Stored, as_json

WORKSPACE_GLOB = "*-" + "[0-9a-f]" * 12

_SELECT = "SELECT key, partition, project, folder, is_open FROM project_files"
_WITH_PREFIX = "partition = ?1 AND id >= ?2 AND id < ?2 || '~' AND worktree IS NOT NULL"


class Opened(NamedTuple):
    """One partition's hold on a worktree, or on a workspace file."""

    key: int
    partition: int
    project: str
    folder: str
    is_open: bool

    @property
    def is_workspace(self) -> bool:
        return not os.path.isabs(self.folder)

    @property
    def prefix(self) -> str:
        """How the ids of its passages start."""
        return f"file:{self.key}:"


def new_workspace_name(project: str) -> str:
    """The random part keeps partitions apart, and ids that differ only in letter case."""
    return f"{re.sub(r'[^a-zA-Z0-9_]+', '-', project)[:48].strip('-') or 'project'}-{secrets.token_hex(6)}"


def get(db: Db, key: int) -> Opened | None:
    row = db.row(f"{_SELECT} WHERE key = ?", key)
    return Opened(*row) if row else None


def everything(db: Db) -> list[Opened]:
    return [Opened(*row) for row in db.rows(f"{_SELECT} ORDER BY key")]


def of_partition(db: Db, partition: int) -> list[Opened]:
    return [Opened(*row) for row in db.rows(f"{_SELECT} WHERE partition = ? ORDER BY key", partition)]


def of_project(db: Db, partition: int, ids: Sequence[str]) -> list[Opened]:
    sql = f"{_SELECT} WHERE partition = ? AND project IN (SELECT value FROM json_each(?)) ORDER BY key"
    return [Opened(*row) for row in db.rows(sql, partition, as_json(ids))]


def hold(db: Db, partition: int, project: str, folder: str) -> Opened:
    sql = """INSERT INTO project_files (partition, project, folder) VALUES (?, ?, ?)
             ON CONFLICT DO UPDATE SET project = excluded.project, is_open = 1 RETURNING key"""
    return Opened(db.value(sql, partition, project, folder), partition, project, folder, True)


def mark_closed(db: Db, key: int) -> None:
    db.run("UPDATE project_files SET is_open = 0 WHERE key = ?", key)


def forget(db: Db, opened: Opened) -> None:
    drop_passages(db, opened)
    db.run("DELETE FROM project_files WHERE key = ?", opened.key)


def hand_over(db: Db, opened: Opened, target: int) -> None:
    """Give a file to another partition. Its passages go along, and keep their vectors."""
    db.run("UPDATE project_files SET partition = ? WHERE key = ?", target, opened.key)
    rows = f"SELECT row FROM memories WHERE {_WITH_PREFIX}"
    db.run(f"UPDATE tags SET partition = ?3 WHERE memory IN ({rows})", opened.partition, opened.prefix, target)
    db.run(
        f"UPDATE OR REPLACE memories SET partition = ?3 WHERE {_WITH_PREFIX}", opened.partition, opened.prefix, target
    )
    db.changed.reloaded |= {opened.partition, target}


def passages(db: Db, partition: int, prefix: str) -> dict[str, Stored]:
    rows = db.rows(f"SELECT {memories.COLUMNS} FROM memories WHERE {_WITH_PREFIX}", partition, prefix)
    return {stored.id: stored for stored in map(Stored.of, rows)}


def drop_passages(db: Db, opened: Opened, but: Sequence[str] = ()) -> None:
    """Drop a holder's passages, except those whose ids start with one of the given prefixes."""
    kept = tuple(but)
    for row, id in db.rows(f"SELECT row, id FROM memories WHERE {_WITH_PREFIX}", opened.partition, opened.prefix):
        if not id.startswith(kept):
            memories.drop(db, opened.partition, row)


def leave(db: Db, folder: str, heir: str | None = None) -> None:
    """Note that a workspace folder is to go. Whatever was waiting to be merged into it shares its fate."""
    db.run("UPDATE leftover_workspaces SET heir = ? WHERE heir = ?", heir, folder)
    db.run("INSERT OR REPLACE INTO leftover_workspaces VALUES (?, ?)", folder, heir)


def leftovers(db: Db) -> dict[str, str | None]:
    return dict(db.rows("SELECT folder, heir FROM leftover_workspaces ORDER BY rowid"))


def settle(db: Db, folder: str) -> None:
    db.run("DELETE FROM leftover_workspaces WHERE folder = ?", folder)


def mark_initialised(db: Db, folder: str, project: str) -> None:
    db.run("INSERT OR REPLACE INTO initialised_roots VALUES (?, ?)", folder, project)


def is_initialised(db: Db, folder: str, ids: Sequence[str]) -> bool:
    return db.value("SELECT project FROM initialised_roots WHERE folder = ?", folder) in ids
