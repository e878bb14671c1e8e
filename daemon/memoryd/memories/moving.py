"""Clears partitions, moves memories between them, and migrates the anonymous profile to a user."""

from memoryd.core import Core
from memoryd.errors import BadParams, NotFound
from memoryd.protocol.memories import Moved
from memoryd.scopes import accounts
from memoryd.store import bulk, domains, memories, migrated, partitions
from memoryd.store.database import Db


def clear(core: Core, db: Db, partition: int) -> int:
    for part in core.parts.values():
        part.partition_cleared(db, partition)
    return bulk.clear(db, partition)


def move(core: Core, db: Db, source: str, target: str, ids: list[str] | None = None) -> Moved:
    """Move the given memories, or else all that the partition holds, such as its projects and its domain's name."""
    if source == target:
        raise BadParams("the memories would move to the partition that they are in")
    key = partitions.find(db, source)
    chosen = bulk.all_ids(db, key) if ids is None else list(dict.fromkeys(ids))
    for id in ids or ():
        stored = memories.get(db, key, id)
        if stored is None or stored.worktree is not None:
            raise NotFound(f"{source} has no memory with the id {id}")
    new_key = partitions.ensure(db, target)
    migrated.note(db, key, ids)
    renamed = bulk.move(db, key, new_key, chosen)
    if ids is None:
        for part in core.parts.values():
            part.partition_merged(db, key, new_key)
        if (name := domains.name_of(db, key)) and accounts.split(target)[1] and not domains.name_of(db, new_key):
            domains.define(db, new_key, name)
    return Moved(moved=len(chosen), renamed=renamed)


def migrate(core: Core, db: Db, source: str, target: str) -> int:
    """Hand an account's partitions to another account. Each is renamed, or merged if its new name is taken.

    A domain that was ever deleted is merged too, or sync would take that for a deletion in the new account.
    """
    total = 0
    for scope, key in partitions.of_account(db, source).items():
        domain = accounts.split(scope)[1]
        new_scope = accounts.domain_scope(target, domain) if domain else target
        if partitions.find(db, new_scope) == partitions.ABSENT and not _was_deleted(db, key):
            total += partitions.count(db, key)
            migrated.note(db, key)
            partitions.rename(db, key, new_scope)
            continue
        total += move(core, db, scope, new_scope).moved
        partitions.redirect(db, key, partitions.find(db, new_scope))
        if domains.name_of(db, key):
            domains.delete(db, key)
    return total


def _was_deleted(db: Db, partition: int) -> bool:
    domain = domains.definition(db, partition)
    return bool(domain and (domain.life or not domain.name))
