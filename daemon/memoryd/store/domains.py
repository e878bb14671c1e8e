"""The definitions of private domains. A deleted one keeps its row, without its name, so that sync can tell."""

from typing import NamedTuple

from memoryd.store.database import Db


class Definition(NamedTuple):
    """`name` is None once the domain is deleted."""

    name: str | None
    life: int
    revision: int


def name_of(db: Db, partition: int) -> str | None:
    """The domain's name, or None if the partition is no domain."""
    name: str | None = db.value("SELECT name FROM domains WHERE partition = ? AND NOT deleted", partition)
    return name


def define(db: Db, partition: int, name: str) -> None:
    db.run(
        """INSERT INTO domains (partition, name) VALUES (?1, ?2)
           ON CONFLICT DO UPDATE SET name = ?2, life = life + deleted, deleted = 0, revision = revision + 1""",
        partition,
        name,
    )
    db.changed.identities = True


def delete(db: Db, partition: int) -> None:
    """End a domain, and with it its runs and the bindings to it. Its name is erased."""
    db.run("UPDATE domains SET name = '', deleted = 1, revision = revision + 1 WHERE partition = ?", partition)
    db.run("UPDATE clients SET partition = NULL WHERE partition = ?", partition)
    db.run("DELETE FROM runs WHERE partition = ?", partition)
    db.changed.identities = db.changed.erased = True


def definition(db: Db, partition: int) -> Definition | None:
    row = db.row("SELECT iif(deleted, NULL, name), life, revision FROM domains WHERE partition = ?", partition)
    return Definition(*row) if row else None


def adopt(db: Db, partition: int, given: Definition) -> None:
    """Take over a definition that another machine made."""
    define(db, partition, given.name or "")
    if given.name is None:
        delete(db, partition)
    db.run("UPDATE domains SET life = ?, revision = ? WHERE partition = ?", given.life, given.revision, partition)
