"""Sync"""

from functools import partial

from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.protocol.base import Params
from memoryd.protocol.sync import Synced, SyncParams, SyncSetUp, SyncSetupParams, SyncStatus, SyncStatusParams
from memoryd.sync.schedule import Schedule

PARTS = (Schedule,)


@command("agent_memory_sync", Mode.LONG, owner_only=True)
def sync(call: Call, params: SyncParams) -> Synced:
    """Exchange the signed-in user's changes with a folder or a bucket. `remote` takes the place of the one that is set
    up, for this call. `dryRun` gives the counts, and changes neither the memories nor the remote."""
    return call.core.part(Schedule).sync(params, partial(call.progress, "Syncing"))


@command("agent_memory_sync_setup", Mode.LONG, owner_only=True)
def set_up(call: Call, params: SyncSetupParams) -> SyncSetUp:
    """Check a remote and keep it, with its credentials, in a private file. Someone who is signed out is signed in as
    `userId`, else as the remote's one user, else as a new one, and brings the anonymous profile along unless `migrate`
    is false. If the remote has several users, that is a `conflict` which names them. No memory travels yet."""
    from memoryd.sync import setup

    return setup.set_up(call.core, params)


@command("agent_memory_sync_status", Mode.LONG, owner_only=True)
def status(call: Call, params: SyncStatusParams) -> SyncStatus:
    """Say how sync is set up, how the last one went, and what the remote's `meta.json` holds. It gives no key."""
    from memoryd.sync import setup

    return setup.status(call.core, fetch=params.fetch)


@command("agent_memory_sync_forget", Mode.LONG, owner_only=True)
def forget(call: Call, params: Params) -> SyncStatus:
    """Drop what `agent_memory_sync_setup` stored, so that the config applies again. Memories and the remote stay."""
    from memoryd.sync import setup

    call.core.part(Schedule).configure(None)
    return setup.status(call.core, fetch=False)
