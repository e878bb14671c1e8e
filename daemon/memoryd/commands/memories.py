"""Memories"""

from dataclasses import replace

from msgspec.structs import asdict

from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.errors import BadParams
from memoryd.memories import reading, writing
from memoryd.memories.accesses import Accesses
from memoryd.memories.subscriptions import Subscriptions, id_of
from memoryd.protocol.base import Placed
from memoryd.protocol.memories import (
    BatchIndexed,
    BatchParams,
    Changed,
    Deleted,
    History,
    IdParams,
    Indexed,
    IndexParams,
    ListParams,
    Memory,
    Page,
    RestoreParams,
    Stats,
    Subscribed,
    SubscribeParams,
    SubscriptionId,
    Updated,
    UpdateParams,
)
from memoryd.scopes.places import Place
from memoryd.store import listing, partitions
from memoryd.workspaces import locating

PARTS = (Accesses, Subscriptions)
NOTIFICATIONS = {"agent_memory_changed": Changed}


@command("agent_memory_index", Mode.WRITE, action="memory.index")
def index(call: Call, params: IndexParams) -> Indexed:
    """Store a memory. With an `id`, it replaces the memory that has it. Without one, the text of an active memory in
    the same place is a `duplicate`. The memories that `supersedes` names are hidden, and can be restored. So is
    one that the new text clearly replaces. `redacted` counts the secrets that were taken out."""
    return writing.index(call.core, call.db, call.place, params)


@command("agent_memory_index_batch", Mode.WRITE, action="memory.index_batch")
def index_batch(call: Call, params: BatchParams) -> BatchIndexed:
    """Store up to 1,000 memories, all or none. The batch's place is the default for each."""
    results = []
    for number, item in enumerate(params.memories):
        try:
            results.append(writing.index(call.core, call.db, _place_of(call, params, item), item))
        except BadParams as error:
            raise BadParams(f"{error} - at `memories[{number}]`") from None
    return BatchIndexed(results=results)


@command("agent_memory_get", Mode.FREE, action="memory.get")
def get(call: Call, params: IdParams) -> Memory:
    """Read one memory, in any state."""
    with reading.snapshot(call.core, call.place) as db:
        stored = reading.find(db, call.place, params.id, locating.reach_of(call.core, call.caller))
    call.core.part(Accesses).count([stored])
    return reading.present(call.core, call.place.scope, stored)


@command("agent_memory_update", Mode.WRITE, action="memory.update")
def update(call: Call, params: UpdateParams) -> Updated:
    """Change the given fields, and keep the rest. With `level`, the memory moves to the named project or session."""
    redacted = writing.update(call.core, call.db, call.place, params)
    return Updated(**asdict(_current(call, params.id)), redacted=redacted)


@command("agent_memory_delete", Mode.WRITE, action="memory.delete")
def delete(call: Call, params: IdParams) -> Deleted:
    """Erase a memory with its history and vectors. A confined client's delete only archives it. `deleted` is false if
    there was no such memory."""
    remove = writing.erase if call.caller.is_owner else writing.archive
    return Deleted(deleted=remove(call.core, call.db, call.place, params.id))


@command("agent_memory_history", Mode.FREE, action="memory.history")
def history(call: Call, params: IdParams) -> History:
    """List a memory's versions, newest first."""
    with reading.snapshot(call.core, call.place) as db:
        return reading.history(call.core, db, call.place, params.id, locating.reach_of(call.core, call.caller))


@command("agent_memory_restore", Mode.WRITE, action="memory.restore")
def restore(call: Call, params: RestoreParams) -> Memory:
    """Make a version the current, active one. With no `version`, an archived or superseded memory becomes active, and
    an active one goes back to what it was before its last edit."""
    writing.restore(call.core, call.db, call.place, params.id, params.version)
    return _current(call, params.id)


@command("agent_memory_list", Mode.FREE, action="memory.list")
def list_memories(call: Call, params: ListParams) -> Page:
    """List memories, newest first. Pass `nextCursor` as `cursor` until it is null. A page ends early at 16 MiB."""
    with reading.snapshot(call.core, call.place) as db:
        return reading.page(call.core, db, call.place, params)


@command("agent_memory_stats", Mode.FREE, action="memory.stats")
def stats(call: Call, params: Placed) -> Stats:
    """Count the active memories that a read of this place sees: in all, by tag and by project."""
    with reading.snapshot(call.core, call.place) as db:
        return listing.stats(db, call.place.partition, listing.Selection(call.place.projects, call.place.session))


@command("agent_memory_subscribe", Mode.FREE, action="memory.subscribe")
def subscribe(call: Call, params: SubscribeParams) -> Subscribed:
    """Have `agent_memory_changed` sent for this place, starting after the clock `since` if one is given. A subscription
    that names no partition follows the caller's own through sign-ins and new bindings."""
    place = call.place
    if place.partition == partitions.ABSENT:
        with call.core.store.write(durable=False):
            place = call.resolve(params)
    subscriptions = call.core.part(Subscriptions)
    subscription, subscribed = subscriptions.prepare(call.connection, place, params)
    call.afterwards.append(lambda: subscriptions.begin(subscription))
    return subscribed


@command("agent_memory_unsubscribe", Mode.FREE, action="memory.unsubscribe")
async def unsubscribe(call: Call, params: Placed) -> SubscriptionId:
    """End the subscription that was made with the same place."""
    call.core.part(Subscriptions).end(call.connection, params)
    return SubscriptionId(subscription=id_of(params))


def _current(call: Call, id: str) -> Memory:
    return reading.present(call.core, call.place.scope, reading.find(call.db, call.place, id))


def _place_of(call: Call, batch: Placed, item: Placed) -> Place:
    session = item.session_id or batch.session_id
    if not (item.memory_scope or item.run_id or item.project_id or item.root):
        return replace(call.place, session=session)
    project = item if item.project_id or item.root else batch
    return call.resolve(
        Placed(
            memory_scope=item.memory_scope or (None if item.run_id else batch.memory_scope),
            run_id=item.run_id or batch.run_id,
            project_id=project.project_id,
            root=project.root,
            session_id=session,
        )
    )
