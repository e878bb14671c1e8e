"""Project ids, the aliases that lead to them, and the families of ids that turned out to be one project."""

from typing import NamedTuple

from memoryd.store.database import Db


class Lead(NamedTuple):
    family: str
    witness: str | None


def follow(db: Db, alias: str) -> Lead | None:
    row = db.row("SELECT family, witness FROM project_aliases JOIN projects ON id = project WHERE alias = ?", alias)
    return Lead(*row) if row else None


def family(db: Db, id: str) -> tuple[str, ...]:
    """All ids of a project, with the one that new memories get first. An unknown id stands alone."""
    sql = "SELECT id FROM projects WHERE family = (SELECT family FROM projects WHERE id = ?) ORDER BY id != family, id"
    return tuple(db.column(sql, id)) or (id,)


def aliases(db: Db, id: str) -> list[str]:
    sql = """SELECT alias FROM projects JOIN project_aliases ON project = id
             WHERE family = (SELECT family FROM projects WHERE id = ?) ORDER BY alias"""
    return db.column(sql, id)


def point(db: Db, alias: str, id: str, witness: str | None = None) -> None:
    db.run("INSERT OR IGNORE INTO projects VALUES (?1, ?1)", id)
    db.run("INSERT OR REPLACE INTO project_aliases VALUES (?, ?, ?)", alias, id, witness)


def join(db: Db, kept: str, other: str) -> None:
    """Make two projects one. No memory changes, since a read that names either id sees those of both."""
    for id in (kept, other):
        db.run("INSERT OR IGNORE INTO projects VALUES (?1, ?1)", id)
    db.run("UPDATE projects SET family = ? WHERE family = ?", family(db, kept)[0], family(db, other)[0])
    db.changed.identities = True
