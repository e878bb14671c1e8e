"""`memoryd mcp`, the MCP server that agents start."""

from memoryd.cli.parsing import Arguments, Commands


def register(commands: Commands) -> None:
    parser = commands.add("mcp", run)
    parser.add_argument("--client", metavar="ID", required=True, help="the client whose partition the agent uses")
    parser.add_argument("--root", metavar="FOLDER", help="the project, if that folder exists (default: this folder)")


def run(arguments: Arguments) -> int:
    """Serve an MCP agent on standard input and output."""
    from memoryd.integration import mcp

    return mcp.forward(arguments.client, arguments.root)
