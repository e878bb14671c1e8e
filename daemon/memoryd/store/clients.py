"""Confined clients with their bindings and aliases, and the runs that hold a partition."""

from typing import NamedTuple

from memoryd.store.database import Db


class Binding(NamedTuple):
    """`client` is whose binding it is. `scope` is its domain's partition, while that domain exists."""

    client: str
    value: str
    scope: str | None


class Known(NamedTuple):
    id: str
    name: str | None
    binding: str | None
    aliases: list[str]


def is_recorded(db: Db, id: str, name: str | None) -> bool:
    return bool(db.value("SELECT 1 FROM clients WHERE id = ? AND name IS coalesce(?, name)", id, name))


def record(db: Db, id: str, name: str | None = None) -> None:
    sql = "INSERT INTO clients (id, name) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET name = coalesce(?2, name)"
    db.run(sql, id, name)
    db.changed.identities = True


def bind(db: Db, id: str, binding: str | None, partition: int | None) -> None:
    """Give a client a binding of its own, which ends its being another's alias."""
    record(db, id)
    db.run("UPDATE clients SET binding = ?, partition = ? WHERE id = ?", binding, partition, id)
    db.run("DELETE FROM client_aliases WHERE alias = ?", id)


def set_aliases(db: Db, id: str, aliases: list[str]) -> None:
    db.run("DELETE FROM client_aliases WHERE client = ?", id)
    for alias in set(aliases) - {id}:
        db.run("INSERT OR REPLACE INTO client_aliases VALUES (?, ?)", alias, id)


def binding_of(db: Db, id: str) -> Binding | None:
    row = db.row(
        """SELECT id, binding, scope FROM clients LEFT JOIN partitions ON key = partition
           WHERE binding IS NOT NULL AND id IN (?1, (SELECT client FROM client_aliases WHERE alias = ?1))
           ORDER BY id != ?1""",
        id,
    )
    return Binding(*row) if row else None


def everyone(db: Db) -> list[Known]:
    sql = """SELECT id, name, binding, group_concat(alias, ' ' ORDER BY alias)
             FROM clients LEFT JOIN client_aliases ON client = id GROUP BY id ORDER BY id"""
    return [Known(id, name, binding, (aliases or "").split()) for id, name, binding, aliases in db.rows(sql)]


def start_run(db: Db, id: str, partition: int) -> None:
    db.run("INSERT INTO runs VALUES (?, ?)", id, partition)


def run_scope(db: Db, id: str) -> str | None:
    scope: str | None = db.value("SELECT scope FROM runs JOIN partitions ON key = partition WHERE id = ?", id)
    return scope


def end_run(db: Db, id: str) -> None:
    db.run("DELETE FROM runs WHERE id = ?", id)
    db.changed.identities = True
