"""The subcommands that run, stop and look after the daemon and its model."""

import json
import os
from typing import Any

from memoryd.cli import asking, output
from memoryd.cli.parsing import Arguments, Commands
from memoryd.client import Client, launch
from memoryd.errors import BadJson, BadParams
from memoryd.home import Home


def register(commands: Commands) -> None:
    commands.add("serve", serve).add_argument("--ephemeral", action="store_true", help="keep all memories in RAM only")
    commands.add_printing("stop", stop)
    commands.add_printing("status", status)
    parser = commands.add_printing("prepare", prepare)
    parser.add_argument("--from", dest="source", metavar="FOLDER", help="take the model's files from here, not the hub")
    parser = commands.add_printing("call", call)
    parser.add_argument("method")
    parser.add_argument("params", nargs="?", default="{}", metavar="JSON", help="its params, or - for standard input")
    parser.add_argument("--client", metavar="ID", help="call it as this confined client")


def serve(arguments: Arguments) -> None:
    """Run the daemon in the foreground."""
    from memoryd.server import lifecycle

    home = Home()
    lifecycle.run(
        home,
        on_demand=False,
        ephemeral=arguments.ephemeral,
        on_ready=lambda: output.warn(f"Listening on {home.socket}"),
    )


def stop(arguments: Arguments) -> None:
    """Stop the daemon, and wait until it is gone."""
    stopped = launch.stop(Home())
    output.result(arguments, {"stopped": stopped}, "Stopped." if stopped else "No daemon was running.")


def status(arguments: Arguments) -> None:
    """Describe the daemon, the model and your partition."""
    daemon, model = asking.call("memoryd_status"), asking.call("agent_memory_embedding_status")
    scope = asking.call("agent_memory_whoami")["memoryScope"]
    total = asking.call("agent_memory_stats")["totalMemories"]
    progress = f" {model['progress']:.0%}" if model["state"] == "downloading" and model["progress"] else ""
    rows = [
        ("Daemon", f"{daemon['version']}, pid {daemon['pid']}, {daemon['rssBytes'] / 1e6:.0f} MB"),
        ("Home", daemon["home"] + (" (memories are in RAM only)" if daemon["ephemeral"] else "")),
        ("Partition", f"{scope}, {output.counted(total)}"),
        ("Model", f"{model['model']}: {model['error'] or model['state']}{progress}"),
        ("Backend", f"{model['backend']}, {output.counted(model['pending'])} awaiting a vector"),
    ]
    whole = daemon | {"memoryScope": scope, "totalMemories": total, "embedding": model}
    output.result(arguments, whole, lambda: output.table((), rows))


def prepare(arguments: Arguments) -> None:
    """Download and build the embedding model."""
    model = prepare_model(arguments.source and os.path.abspath(arguments.source))
    output.result(arguments, model, f"{model['model']} is ready.")


def call(arguments: Arguments) -> None:
    """Run any command of the protocol, and print its result as JSON."""
    try:
        params = json.loads(asking.text([arguments.params]))
    except (ValueError, RecursionError) as error:
        raise BadJson(f"the params are not JSON: {error}") from None
    if not isinstance(params, dict):
        raise BadParams("the params must be one JSON object")
    with Client(client_id=arguments.client) as client:
        output.as_json(client.call(arguments.method, params))


def prepare_model(source: str | None = None) -> Any:
    with Client() as client, output.progress_bar() as draw:
        return client.call("agent_memory_prepare_embedding", asking.given(source=source), on_progress=draw)
