"""Partitions and projects"""

from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.errors import Forbidden
from memoryd.memories import moving
from memoryd.projects import identity
from memoryd.protocol.base import Params, Placed
from memoryd.protocol.identity import Linked, LinkParams
from memoryd.protocol.memories import Cleared, ClearParams, Moved, MoveParams, ScopeSummary
from memoryd.protocol.search import RebuildParams
from memoryd.scopes import bindings, places
from memoryd.store import bulk, partitions, project_files, vectors
from memoryd.workspaces import transferring


@command("agent_memory_scope_summary", Mode.READ, action="memory.scope_summary")
def scope_summary(call: Call, params: Params) -> ScopeSummary:
    """Count the memories of every partition that holds any. A confined client sees its own only."""
    only = None if call.caller.is_owner else call.resolve(Placed()).partition
    holders = {each.partition for each in project_files.everything(call.db) if each.is_workspace}
    scopes = (partitions.scope_of(call.db, key) for key in holders if only in (None, key))
    files = {scope: count for scope in scopes if (count := len(transferring.files_of(call.core, scope)))}
    return ScopeSummary(scopes=partitions.summary(call.db, only), files=files)


@command("agent_memory_clear_scope", Mode.WRITE, action="memory.clear_scope")
def clear_scope(call: Call, params: ClearParams) -> Cleared:
    """Erase a partition's memories with their history and vectors. Its domains are partitions of their own, and stay.
    A confined client may clear its `host:` partition, but none that it is bound to."""
    place = call.resolve(Placed(memory_scope=params.memory_scope))
    if call.caller.client_id and place.scope != bindings.isolated(call.caller.client_id):
        raise Forbidden("a confined client may not clear a partition that it is bound to")
    return Cleared(deleted=moving.clear(call.core, call.db, place.partition))


@command("agent_memory_move", Mode.WRITE, owner_only=True)
def move(call: Call, params: MoveParams) -> Moved:
    """Move some or all memories of one partition to another, with their history. Where an id is taken, the memory that
    arrives gets a new one. Without `ids`, open projects and workspace files go along."""
    return moving.move(call.core, call.db, params.source, params.to, params.ids)


@command("agent_memory_rebuild", Mode.WRITE, owner_only=True)
def rebuild(call: Call, params: RebuildParams) -> ScopeSummary:
    """Derive the keyword index and the counts of one partition, or all, from the text again, and embed it anew."""
    only = partitions.find(call.db, params.memory_scope) if params.memory_scope else None
    for partition in partitions.everything(call.db).values() if only is None else [only]:
        bulk.derive_again(call.db, partition)
        vectors.discard(call.db, partition)
    return ScopeSummary(scopes=partitions.summary(call.db, only))


@command("project_link", Mode.WRITE, owner_only=True)
def link(call: Call, params: LinkParams) -> Linked:
    """Make a folder part of a project, as after moving it. What was stored for either is then seen from both."""
    folder = places.existing_folder(call.caller, params.root)
    return Linked(project_id=identity.link(call.core.store, folder, params.project_id))
