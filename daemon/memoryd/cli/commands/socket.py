"""`memoryd socket`, through which clients in any language find the daemon."""

import json

from memoryd.cli.parsing import Arguments, Commands
from memoryd.client import launch
from memoryd.home import Home


def register(commands: Commands) -> None:
    commands.add_printing("socket", run)


def run(arguments: Arguments) -> None:
    """Print the socket's path, starting the daemon if none runs."""
    home = Home()
    launch.connect(home).close()
    print(json.dumps({"socket": str(home.socket)}) if arguments.json else home.socket)
