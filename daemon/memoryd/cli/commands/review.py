"""`memoryd review`, for the pairs of memories of which the newer may replace the older."""

from typing import Any

from memoryd.cli import asking, output
from memoryd.cli.parsing import Arguments, Commands, add_place, add_scope


def register(commands: Commands) -> None:
    group = commands.group("review", "List and settle the memories that may replace one another.")
    parser = group.add_printing("list", list_pairs)
    add_place(parser, "the pairs of all projects")
    parser.add_argument("-n", "--limit", type=int, help="how many pairs (default: 50)")
    parser = group.add_printing("keep", keep)
    parser.add_argument("which", choices=("newer", "older", "both"))
    parser.add_argument("older", help="the older memory's id")
    parser.add_argument("newer", help="the newer memory's id")
    add_scope(parser)


def list_pairs(arguments: Arguments) -> None:
    """List the pairs that await review."""
    found = asking.call("agent_memory_pairs", limit=arguments.limit, **asking.place(arguments))
    output.result(arguments, found, lambda: _show(found))


def keep(arguments: Arguments) -> None:
    """Settle a pair. The memory that you do not keep is superseded, and `memoryd restore` brings it back."""
    named = {"older": arguments.older, "newer": arguments.newer, "memoryScope": arguments.scope}
    settled = asking.call("agent_memory_settle_pair", keep=arguments.which, **named)
    output.result(arguments, settled, f"Superseded {settled['superseded']}" if settled["superseded"] else "Kept both")


def _show(found: dict[str, Any]) -> None:
    for pair in found["pairs"]:
        sides = [(age, pair[age]) for age in ("older", "newer")]
        output.table((), [(age, it["id"], output.local_time(it["createdAt"]), it["content"]) for age, it in sides])
        output.say("")
    hint = " Settle one with: memoryd review keep newer|older|both OLDER NEWER" if found["total"] else ""
    output.say(f"{output.counted(found['total'], 'pair awaits', 'pairs await')} review.{hint}")
