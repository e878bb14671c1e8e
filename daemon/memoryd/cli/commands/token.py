"""`memoryd token`, for the clients that come over HTTP."""

import os

from memoryd.cli import asking, output
from memoryd.cli.parsing import Arguments, Commands
from memoryd.errors import NotFound


def register(commands: Commands) -> None:
    group = commands.group("token", "Let programs use the OpenAI-compatible proxy, and commands over HTTP.")
    parser = group.add_printing("create", create)
    parser.add_argument("client", help="the client's id")
    parser.add_argument("--root", action="append", default=[], metavar="FOLDER", help="a project that it works in")
    group.add_printing("list", list_tokens)
    group.add_printing("revoke", revoke).add_argument("client", help="the client's id")


def create(arguments: Arguments) -> None:
    """Make a client's token in place of its last, and start the listener. The token is shown this once."""
    roots = [os.path.abspath(root) for root in arguments.root]
    made = asking.call("host_bridge_token", clientId=arguments.client, roots=roots)
    output.result(arguments, made, f"OPENAI_BASE_URL={made['baseUrl']}\nOPENAI_API_KEY={made['token']}")


def list_tokens(arguments: Arguments) -> None:
    """List the clients that have a token."""
    found = asking.call("host_bridge_tokens")
    if found["problem"]:
        output.warn(found["problem"])
    rows = [
        (each["clientId"], each["createdAt"][:10], found["baseUrl"] or "-", " ".join(each["roots"]) or "-")
        for each in found["tokens"]
    ]
    output.result(arguments, found, lambda: output.table(("CLIENT", "CREATED", "BASE URL", "ROOTS"), rows))


def revoke(arguments: Arguments) -> None:
    """End a client's token. With the last one, the listener stops."""
    ended = asking.call("host_bridge_revoke_token", clientId=arguments.client)
    if not ended["revoked"]:
        raise NotFound(f"{arguments.client} has no token: see `memoryd token list`")
    output.result(arguments, ended, f"Revoked the token of {arguments.client}")
