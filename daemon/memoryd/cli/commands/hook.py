"""`memoryd hook`, for the help text. `cli.main` runs it without a parser, which would be slow and could exit with 2."""

from memoryd.cli.parsing import Arguments, Commands


def register(commands: Commands) -> None:
    parser = commands.add("hook", run)
    parser.add_argument("--client", metavar="ID", required=True, help="the client whose partition the agent uses")


def run(arguments: Arguments) -> int:
    """Handle one hook event of a coding agent, read from standard input. It always exits with 0."""
    from memoryd.integration import hook

    return hook.main(["--client", arguments.client])
