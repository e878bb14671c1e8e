"""Resolves the place that a request names. This is the one spot where a caller is held to its partition."""

import os
from dataclasses import dataclass
from pathlib import Path

from memoryd.errors import BadParams, Forbidden, NotFound
from memoryd.projects import identity
from memoryd.protocol.base import Placed
from memoryd.scopes import bindings
from memoryd.scopes.bindings import Choice
from memoryd.scopes.callers import Caller
from memoryd.store import clients, partitions, projects
from memoryd.store.database import Db, Store


@dataclass(frozen=True)
class Place:
    """`projects` holds every id of the named project. `worktree` is the top of the checkout that `root` is in."""

    scope: str
    partition: int
    reason: str
    projects: tuple[str, ...] = ()
    worktree: Path | None = None
    session: str | None = None

    @property
    def project(self) -> str | None:
        return self.projects[0] if self.projects else None


def resolve(store: Store, caller: Caller, named: Placed) -> Place:
    """Inside a write the partition is created if need be, and cannot be migrated away before the commit."""
    with store.read() as db:
        scope, reason = scope_for(db, caller, named)
        partition = (partitions.ensure if store.is_writing() else partitions.find)(db, scope)
        if store.is_writing() and caller.roots is not None:
            db.changed.roots = caller.roots
        family = projects.family(db, named.project_id) if named.project_id else ()
    worktree = None
    if named.root is not None:
        worktree, found = identity.identify(store, existing_folder(caller, named.root))
        if named.project_id and named.project_id not in found:
            raise BadParams("`root` and `projectId` name different projects")
        family = found
    return Place(scope, partition, reason, family, worktree, named.session_id)


def existing_folder(caller: Caller, root: str) -> Path:
    folder = caller.folder(root)
    if not os.path.isdir(folder):
        raise BadParams(f"`root` is not a folder that exists: {root}")
    return folder


def scope_for(db: Db, caller: Caller, named: Placed) -> Choice:
    own = bindings.of_client(db, caller.client_id) if caller.client_id else bindings.of_owner(db)
    if not caller.is_owner and named.memory_scope not in (None, own.scope):
        raise Forbidden(f"this client is confined to {own.scope}")
    if named.run_id is None:
        return (
            own if named.memory_scope in (None, own.scope) else Choice(str(named.memory_scope), "named in the request")
        )
    frozen = clients.run_scope(db, named.run_id)
    if frozen is None:
        raise NotFound("no run has that `runId`")
    if not caller.is_owner and frozen != own.scope:
        raise Forbidden(f"this client is confined to {own.scope}")
    if named.memory_scope not in (None, frozen):
        raise BadParams("`memoryScope` is not the partition of the run that `runId` names")
    return Choice(frozen, "frozen when the run started")
