"""HTTP"""

import asyncio

from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.protocol.base import Params
from memoryd.protocol.http import Revoked, RevokeParams, Token, TokenInfo, TokenParams, Tokens
from memoryd.scopes import places
from memoryd.upstream.injection import Injection
from memoryd.upstream.link import Upstream
from memoryd.web.listener import Listener

PARTS = [Upstream, Injection, Listener]


@command("host_bridge_token", Mode.FREE, owner_only=True)
async def create_token(call: Call, params: TokenParams) -> Token:
    """Register a client for HTTP, and give it a token in place of its last. The listener starts, and stays on at the
    same port while any client has a token. The token is shown this once. With it the client is confined to its
    partition, and may name only the folders in `roots`; if there is just one, the proxy recalls that project too."""
    roots = [str(await asyncio.to_thread(places.existing_folder, call.caller, root)) for root in params.roots]
    listener = call.core.part(Listener)
    token = await listener.grant(params.client_id, roots)
    return Token(token=token, base_url=f"{listener.origin}/v1", rpc_url=f"{listener.origin}/rpc")


@command("host_bridge_revoke_token", Mode.FREE, owner_only=True)
async def revoke_token(call: Call, params: RevokeParams) -> Revoked:
    """End a client's token. Its memories and its binding stay. `revoked` is false if it had none."""
    return Revoked(revoked=await call.core.part(Listener).revoke(params.client_id))


@command("host_bridge_tokens", Mode.FREE, owner_only=True)
async def list_tokens(call: Call, params: Params) -> Tokens:
    """List the clients that have a token."""
    listener = call.core.part(Listener)
    grants = listener.grants.values()
    return Tokens(
        tokens=[TokenInfo(client_id=each.client, roots=each.roots, created_at=each.created) for each in grants],
        base_url=f"{listener.origin}/v1" if listener.port else None,
        problem=listener.problem,
    )
