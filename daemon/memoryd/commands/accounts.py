"""Accounts and private domains"""

import secrets

from memoryd import redaction
from memoryd.core import Core
from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.errors import Conflict
from memoryd.memories import moving
from memoryd.protocol.base import Params, Placed
from memoryd.protocol.identity import (
    Domain,
    DomainCreateParams,
    DomainDeleted,
    DomainDeleteParams,
    DomainRenameParams,
    Domains,
    Identity,
    LoggedIn,
    LoggedOut,
    LoginParams,
)
from memoryd.scopes import accounts
from memoryd.store import domains, partitions
from memoryd.store.database import Db
from memoryd.workspaces import transferring


@command("agent_memory_whoami", Mode.FREE, action="memory.whoami")
def whoami(call: Call, params: Placed) -> Identity:
    """Say which partition and project a request with this place would use, and why."""
    return Identity(
        memory_scope=call.place.scope,
        role="owner" if call.caller.is_owner else "confined",
        reason=call.place.reason,
        project_id=call.place.project,
    )


@command("agent_memory_login", Mode.WRITE, owner_only=True)
def login(call: Call, params: LoginParams) -> LoggedIn:
    """Sign the whole daemon in. `migrate` hands the anonymous profile and its domains to the user, with their history,
    bindings and runs, all or nothing."""
    db = call.db
    accounts.switch(db, params.user_id)
    scope, anonymous = accounts.current(db), accounts.anonymous(db)
    migrated = moving.migrate(call.core, db, anonymous, scope) if params.migrate else 0
    left = sum(partitions.count(db, key) for key in partitions.of_account(db, anonymous).values())
    return LoggedIn(memory_scope=scope, migrated=migrated, left_behind=left)


@command("agent_memory_logout", Mode.WRITE, owner_only=True)
def logout(call: Call, params: Params) -> LoggedOut:
    """Go back to the anonymous profile. The user's memories stay where they are."""
    accounts.switch(call.db, None)
    return LoggedOut(memory_scope=accounts.current(call.db))


@command("private_domain_create", Mode.WRITE, owner_only=True)
def create_domain(call: Call, params: DomainCreateParams) -> Domain:
    """Add a private domain, which is a partition of its own under the current account."""
    id = params.id or f"pd_{secrets.token_hex(6)}"
    key = partitions.ensure(call.db, accounts.domain_scope(accounts.current(call.db), id))
    if domains.name_of(call.db, key):
        raise Conflict(f"the domain {id} exists already")
    domains.define(call.db, key, _name(call, params.name))
    return _describe(call.core, call.db, key)


@command("private_domain_list", Mode.READ, owner_only=True)
def list_domains(call: Call, params: Params) -> Domains:
    """List the current account's domains, oldest first."""
    keys = partitions.of_account(call.db, accounts.current(call.db)).values()
    return Domains(domains=[_describe(call.core, call.db, key) for key in keys if domains.name_of(call.db, key)])


@command("private_domain_rename", Mode.WRITE, owner_only=True)
def rename_domain(call: Call, params: DomainRenameParams) -> Domain:
    """Change a domain's name. Its id and its partition stay."""
    key = accounts.require_domain(call.db, params.id)
    domains.define(call.db, key, _name(call, params.name))
    return _describe(call.core, call.db, key)


@command("private_domain_delete", Mode.WRITE, owner_only=True)
def delete_domain(call: Call, params: DomainDeleteParams) -> DomainDeleted:
    """Delete a domain. If it holds memories or workspace files, that is a `conflict` unless `moveTo` names a partition
    for them or `clear` is true. Its runs end, and its clients fall back to their isolated partitions."""
    db = call.db
    key = accounts.require_domain(db, params.id)
    moved = cleared = 0
    scope = partitions.scope_of(db, key)
    held = {"memories": partitions.count(db, key), "workspace files": len(transferring.files_of(call.core, scope))}
    if params.move_to:
        moved = moving.move(call.core, db, scope, params.move_to).moved
    elif params.clear or not any(held.values()):
        cleared = moving.clear(call.core, db, key)
    else:
        named = " and ".join(f"{name} ({count})" for name, count in held.items() if count)
        raise Conflict(f"the domain {params.id} holds {named}: give `moveTo` to keep them, or `clear`")
    domains.delete(db, key)
    return DomainDeleted(deleted=True, moved=moved, cleared=cleared)


def _name(call: Call, given: str) -> str:
    return redaction.redact(given)[0] if call.core.config.capture.redact_secrets else given


def _describe(core: Core, db: Db, key: int) -> Domain:
    scope = partitions.scope_of(db, key)
    count = sum(each.count for each in partitions.summary(db, key))
    return Domain(
        id=str(accounts.split(scope)[1]),
        name=str(domains.name_of(db, key)),
        memory_scope=scope,
        count=count,
        files=len(transferring.files_of(core, scope)),
    )
