"""The Host Bridge"""

import secrets
from contextlib import suppress

from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Forward, Mode, command
from memoryd.errors import NotFound, Storage
from memoryd.memories.subscriptions import Subscriptions
from memoryd.protocol.base import Params
from memoryd.protocol.identity import (
    OWNER_BINDING,
    ActionParams,
    BindParams,
    ClientInfo,
    Clients,
    ClientScope,
    RegisterParams,
    Run,
    RunEndParams,
    RunStartParams,
)
from memoryd.scopes import accounts, bindings
from memoryd.store import clients, partitions


@command("host_bridge_register", Mode.FREE)
def register(call: Call, params: RegisterParams) -> ClientScope:
    """Confine this connection, for good, to the client's partition. With `roots`, it may name only those folders and
    what lies in them."""
    store, id, peer = call.core.store, params.client_id, call.connection
    call.caller.confine(id, params.roots)
    call.core.peers_changed()
    call.afterwards.append(lambda: call.core.part(Subscriptions).recheck(peer))
    with store.read() as db:
        recorded, scope = clients.is_recorded(db, id, params.name), bindings.of_client(db, id).scope
    if not recorded:
        # The record only serves the list of clients, so a full disk must not keep a client from reading.
        with suppress(Storage), store.write(durable=False) as db:
            clients.record(db, id, params.name)
    return ClientScope(client_id=id, memory_scope=scope)


@command("host_bridge_bind", Mode.WRITE, owner_only=True)
def bind(call: Call, params: BindParams) -> ClientScope:
    """Bind a client to the owner's partition (`__works_root__`) or a domain, or isolate it (null), from its next
    request on. `aliases` replaces the list of other client ids that share the binding."""
    db, binding = call.db, params.binding
    domain = accounts.require_domain(db, binding) if binding and binding != OWNER_BINDING else None
    clients.bind(db, params.client_id, binding, domain)
    if params.aliases is not None:
        clients.set_aliases(db, params.client_id, params.aliases)
    return ClientScope(client_id=params.client_id, memory_scope=bindings.of_client(db, params.client_id).scope)


@command("host_bridge_clients", Mode.READ, owner_only=True)
def list_clients(call: Call, params: Params) -> Clients:
    """List every client that has registered or been bound."""
    connected = {peer.caller.client_id for peer in tuple(call.core.peers)}
    found = []
    for id, name, binding, aliases in clients.everyone(call.db):
        scope, reason = bindings.of_client(call.db, id)
        found.append(
            ClientInfo(
                client_id=id,
                name=name,
                binding=binding,
                aliases=aliases,
                memory_scope=scope,
                reason=reason,
                connected=id in connected,
            )
        )
    return Clients(clients=found)


@command("host_bridge_action", Mode.FORWARD)
def action(call: None, params: ActionParams) -> Forward:
    """Run the command that has this action name, in the caller's partition, and give its result."""
    return Forward(params.action, params.params)


@command("agent_run_start", Mode.WRITE, owner_only=True)
def start_run(call: Call, params: RunStartParams) -> Run:
    """Freeze a partition for every call that carries the `runId`: the private domain's, else that of the MCP client's
    binding, else the owner's own. A run outlives a restart, and follows its partition through a migration."""
    db = call.db
    if params.private_domain_id:
        scope = partitions.scope_of(db, accounts.require_domain(db, params.private_domain_id))
    elif params.mcp_client_id and clients.binding_of(db, params.mcp_client_id):
        scope = bindings.of_client(db, params.mcp_client_id).scope
    else:
        scope = accounts.current(db)
    run = Run(run_id=f"run_{secrets.token_hex(12)}", memory_scope=scope)
    clients.start_run(db, run.run_id, partitions.ensure(db, scope))
    return run


@command("agent_run_end", Mode.WRITE, owner_only=True)
def end_run(call: Call, params: RunEndParams) -> Run:
    """End a run. What it stored stays."""
    scope = clients.run_scope(call.db, params.run_id)
    if scope is None:
        raise NotFound("no run has that `runId`")
    clients.end_run(call.db, params.run_id)
    return Run(run_id=params.run_id, memory_scope=scope)
