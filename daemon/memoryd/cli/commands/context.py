"""`memoryd context`, which shows what an agent would be given."""

from memoryd.cli import asking, output, parsing
from memoryd.cli.parsing import Arguments, Commands


def register(commands: Commands) -> None:
    parser = commands.add_printing("context", run)
    parser.add_argument("query", nargs="*", help="the prompt, or - for standard input; none gives the opening brief")
    parser.add_argument("--max-tokens", type=int, metavar="N", help="the budget (default: 800)")
    parsing.add_place(parser, "global memories only")


def run(arguments: Arguments) -> None:
    """Print the memories that bear on a prompt, or nothing if none does."""
    query = asking.text(arguments.query) if arguments.query else ""
    found = asking.call("agent_memory_context", query=query, maxTokens=arguments.max_tokens, **asking.place(arguments))
    output.result(arguments, found, found["text"] or (lambda: None))
