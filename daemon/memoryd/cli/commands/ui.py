"""`memoryd ui`, which opens the owner's page."""

import sys

from memoryd.cli import asking, output
from memoryd.cli.parsing import Arguments, Commands


def register(commands: Commands) -> None:
    commands.add_printing("ui", ui).add_argument("--no-open", action="store_true", help="only print the link")


def ui(arguments: Arguments) -> None:
    """Open the page for browsing and managing memories. Its link works once."""
    import webbrowser

    link = asking.call("memoryd_page_link")
    output.result(arguments, link, link["url"])
    sys.stdout.flush()
    if arguments.no_open or arguments.json:
        return
    if not webbrowser.open(link["url"]):
        until = output.local_time(link["expiresAt"], "%H:%M")
        output.warn(f"Open this link in a browser on this machine. It works once, until {until}.")
