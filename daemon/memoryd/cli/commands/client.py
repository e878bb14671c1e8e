"""`memoryd client`, for the programs that share the daemon."""

import sys

from memoryd.cli import asking, output
from memoryd.cli.commands import domain
from memoryd.cli.commands.partitions import holdings
from memoryd.cli.parsing import Arguments, Commands
from memoryd.client import Client


def register(commands: Commands) -> None:
    group = commands.group("client", "List clients, and choose the partition of each.")
    group.add_printing("list", list_clients)
    parser = group.add_printing("bind", bind)
    parser.add_argument("client", help="the client's id")
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--owner", action="store_true", help="share your own partition with it")
    where.add_argument("--domain", help="put it into this private domain, by id or name")
    where.add_argument("--isolated", action="store_true", help="give it a partition of its own")
    parser.add_argument("--alias", action="append", metavar="ID", help="another client id that shares the binding")
    parser.add_argument("--move", action="store_true", help="bring its earlier memories along without asking")


def list_clients(arguments: Arguments) -> None:
    """List the clients that have connected or been bound."""
    found = asking.call("host_bridge_clients")
    rows = [
        (
            each["clientId"],
            "yes" if each["connected"] else "no",
            each["memoryScope"],
            " ".join(each["aliases"]) or "-",
            each["reason"],
        )
        for each in found["clients"]
    ]
    output.result(arguments, found, lambda: output.table(("CLIENT", "CONNECTED", "PARTITION", "ALIASES", "WHY"), rows))


def bind(arguments: Arguments) -> None:
    """Choose a client's partition, and offer to bring its earlier memories along."""
    binding = domain.find(arguments.domain)["id"] if arguments.domain else "__works_root__" if arguments.owner else None
    with Client() as client:
        params = {"clientId": arguments.client, "binding": binding, "aliases": arguments.alias}
        bound = client.call("host_bridge_bind", params)
    scope = bound["memoryScope"]
    moved = 0
    for earlier in (f"host:{id}" for id in (arguments.client, *(arguments.alias or ())) if binding):
        if not (held := holdings().get(earlier)):
            continue
        offer = f"{earlier} holds {held}"
        if arguments.move or (sys.stdin.isatty() and asking.agrees(f"{offer}. Move all to {scope}?")):
            moved += asking.call("agent_memory_move", **{"from": earlier}, to=scope)["moved"]
        else:
            output.warn(f"{offer}, which the client no longer sees. To move all: memoryd move {earlier} {scope}")
    brought = f", with {output.counted(moved)} from before" if moved else ""
    output.result(arguments, bound | {"moved": moved}, f"{arguments.client} now uses {scope}{brought}")
