"""Search and the model"""

import asyncio
from dataclasses import replace

from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.errors import Forbidden
from memoryd.memories import reading
from memoryd.protocol.base import Params, Placed
from memoryd.protocol.search import BackendParams, EmbeddingStatus, Found, PrepareParams, SearchParams
from memoryd.store import vectors
from memoryd.workspaces import locating

_POLL_SECONDS = 0.1


@command("agent_memory_search", Mode.FREE, action="memory.search")
def search(call: Call, params: SearchParams) -> Found:
    """Find memories by meaning and keyword, best first. The query is text, never syntax; with `tags` it may be empty,
    which gives the newest. `since` and `until` bound `createdAt`. `memoryScopes` searches several partitions at once,
    for the owner only. `mode` is `keyword` until the model is ready, and `pending` counts the memories that await a
    vector. Hits count as accessed unless `countAccess` is false."""
    places = [call.place]
    if params.memory_scopes is not None:
        if not call.caller.is_owner:
            raise Forbidden("`memoryScopes` is for the owner, and this client is confined")
        named = (call.resolve(Placed(memory_scope=scope)) for scope in params.memory_scopes)
        places = [replace(call.place, scope=each.scope, partition=each.partition) for each in named]
    return reading.search(call.core, places, params, locating.reach_of(call.core, call.caller))


@command("agent_memory_embedding_status", Mode.FREE)
def embedding_status(call: Call, params: Params) -> EmbeddingStatus:
    """Say whether search by meaning is ready. `progress` runs from 0 to 1 while the model is prepared."""
    return _status(call)


@command("agent_memory_prepare_embedding", Mode.LONG)
async def prepare_embedding(call: Call, params: PrepareParams) -> EmbeddingStatus:
    """Download and build the model if need be, and answer once it is ready. The owner may name a local folder with the
    publisher's files as `source`. The owner's cancelling stops the download; a later call resumes it."""
    if params.source and not call.caller.is_owner:
        raise Forbidden("`source` is for the owner, and this client is confined")
    backlog = call.core.engine.backlog
    preparation = backlog.loader.prepare(call.caller.folder(params.source, "source") if params.source else None)
    try:
        while not preparation.done():
            call.progress("Preparing the embedding model", backlog.loader.progress, backlog.loader.state)
            await asyncio.sleep(_POLL_SECONDS)
    except asyncio.CancelledError:
        if call.caller.is_owner:
            backlog.loader.cancel()
        raise
    preparation.result()
    await asyncio.to_thread(backlog.model)
    return await asyncio.to_thread(_status, call)


@command("agent_memory_set_backend", Mode.FREE, owner_only=True)
def set_backend(call: Call, params: BackendParams) -> EmbeddingStatus:
    """Choose what compares vectors. The choice lasts, and overrides the config file."""
    call.core.engine.set_backend(params.backend)
    return _status(call)


def _status(call: Call) -> EmbeddingStatus:
    engine = call.core.engine
    loader = engine.backlog.loader
    state = loader.state
    # Asking for the model puts the vectors of an earlier one into the backlog, before they are counted.
    model = engine.backlog.model() if state == "ready" else None
    partition = None if call.caller.is_owner else call.resolve(Placed()).partition
    with call.core.store.read() as db:
        pending = vectors.pending(db, partition)
    return EmbeddingStatus(
        ready=model is not None,
        state=state,
        model=call.core.config.embedding.model,
        dimensions=model.dimensions if model else None,
        backend=engine.backend,
        pending=pending,
        progress=loader.progress,
        error=loader.error,
    )
