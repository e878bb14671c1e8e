"""MCP and hooks"""

import asyncio

from memoryd.agents import hooks, working
from memoryd.agents.loaded import Instructions
from memoryd.agents.sdk import Sdk
from memoryd.agents.spool import Spool
from memoryd.capture import keeping
from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.errors import BadRequest
from memoryd.protocol.agents import FolderParams, HookAnswer, HookParams, McpOpened, PastParams
from memoryd.protocol.base import Params, Result
from memoryd.protocol.capture import Captured

PARTS = (hooks.Conversations, Instructions, Sdk, Spool)


@command("agent_mcp_open", Mode.FREE)
async def open_mcp(call: Call, params: FolderParams) -> McpOpened:
    """Make this registered connection an MCP server, whose only root is the project that holds `folder`. The user's
    home and the folders above it are no project. `memoryd mcp` sends this."""
    peer = call.connection
    if peer.guest is not None:
        raise BadRequest("this connection already speaks another protocol")
    root = await asyncio.to_thread(working.enter, call.caller, params.folder)
    server = await asyncio.to_thread(call.core.part(Sdk).server)
    peer.guest = server.Session(call.core, peer, root)
    return McpOpened(root=root)


@command("agent_hook_event", Mode.FREE)
def hook_event(call: Call, params: HookParams) -> HookAnswer:
    """Handle one event of a coding agent's conversation, on a registered connection: the brief at `start` and
    `restart`, context and capture at `prompt`, capture at `stop`. What the conversation was given before is left out.
    A long text is put on disk, and captured right after the answer. `memoryd hook` sends this."""
    text, is_spooled = hooks.handle(call.core, call.caller, params)
    if is_spooled:
        call.afterwards.append(lambda: call.core.spawn(call.core.part(Spool).drain()))
    return HookAnswer(text=text)


@command("agent_hook_drain", Mode.FREE)
async def drain(call: Call, params: Params) -> Result:
    """Handle the events that hooks left in the spool because the daemon did not answer in time."""
    await call.core.part(Spool).drain()
    return Result()


@command("agent_transcript_message", Mode.FREE, owner_only=True)
def transcript_message(call: Call, params: PastParams) -> Captured:
    """Capture a message of a past conversation into the project of `folder`, which need no longer exist. Sending it
    again adds nothing. `memoryd ingest` sends this."""
    place = working.place_of(call.caller, params.folder, params.session_id)
    place.memory_scope = params.memory_scope
    return keeping.capture_dialog(
        call.core, call.caller, working.said(place, params.role, params.text, params.timestamp)
    )
