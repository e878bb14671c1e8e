"""Clears partitions, moves memories between them, and migrates the anonymous profile to a user."""

from memoryd.core import Core
from memoryd.errors import BadParams, NotFound
from memoryd.protocol.memories import Moved
from memoryd.scopes import accounts
from memoryd.store import bulk, domains, memories, partitions
from memoryd.store.database import Db


def clear(core: Core, db: Db, partition: int) -> int:
    for part in core.parts.values():
        part.partition_cleared(db, partition)
    return bulk.clear(db, partition)


def move(db: Db, source: str, target: str, ids: list[str] | None = None) -> Moved:
    """Move the given memories, or all of them."""
    if source == target:
        raise BadParams("the memories would move to the partition that they are in")
    key = partitions.find(db, source)
    chosen = bulk.all_ids(db, key) if ids is None else list(dict.fromkeys(ids))
    for id in ids or ():
        stored = memories.get(db, key, id)
        if stored is None or stored.worktree is not None:
            raise NotFound(f"{source} has no memory with the id {id}")
    return Moved(moved=len(chosen), renamed=bulk.move(db, key, partitions.ensure(db, target), chosen))


def merge(core: Core, db: Db, source: str, target: str) -> int:
    """Move all that a partition holds, not only its memories. Returns how many memories that were."""
    moved = move(db, source, target).moved
    for part in core.parts.values():
        part.partition_merged(db, partitions.find(db, source), partitions.find(db, target))
    return moved


def migrate(core: Core, db: Db, source: str, target: str) -> int:
    """Hand an account's partitions to another account. Each is renamed, or merged if its new name is taken."""
    total = 0
    for scope, key in partitions.of_account(db, source).items():
        domain = accounts.split(scope)[1]
        new_scope = accounts.domain_scope(target, domain) if domain else target
        new_key = partitions.find(db, new_scope)
        if new_key == partitions.ABSENT:
            total += partitions.count(db, key)
            partitions.rename(db, key, new_scope)
            continue
        total += merge(core, db, scope, new_scope)
        partitions.redirect(db, key, new_key)
        if name := domains.name_of(db, key):
            if not domains.name_of(db, new_key):
                domains.define(db, new_key, name)
            domains.delete(db, key)
    return total
