"""The subcommands for partitions and accounts."""

from memoryd.cli import asking, output
from memoryd.cli.parsing import Arguments, Commands, add_place, add_yes
from memoryd.client import Client
from memoryd.errors import MemorydError


def register(commands: Commands) -> None:
    commands.add_printing("scopes", scopes)

    parser = commands.add_printing("clear", clear)
    parser.add_argument("partition", help="as `memoryd scopes` prints it")
    add_yes(parser)

    parser = commands.add_printing("move", move)
    parser.add_argument("source", metavar="from", help="the partition that holds them")
    parser.add_argument("to", help="the partition that gets them")
    parser.add_argument("ids", nargs="*", metavar="id", help="the memories (default: all)")

    parser = commands.add_printing("login", login)
    parser.add_argument("user", help="your user id")
    parser.add_argument("--migrate", action="store_true", help="bring the anonymous profile's memories and domains")

    commands.add_printing("logout", logout)
    parser = commands.add_printing("whoami", whoami)
    parser.add_argument("--client", metavar="ID", help="answer for this confined client")
    add_place(parser, "leave the project out")


def scopes(arguments: Arguments) -> None:
    """List the partitions that hold memories."""
    summary = asking.call("agent_memory_scope_summary")
    rows = [(each["count"], each["inactive"], each["memoryScope"]) for each in summary["scopes"]]
    output.result(arguments, summary, lambda: output.table(("ACTIVE", "HIDDEN", "PARTITION"), rows))


def clear(arguments: Arguments) -> None:
    """Erase all memories of a partition, with their history."""
    scope = asking.call("agent_memory_whoami", memoryScope=arguments.partition)["memoryScope"]
    held = holdings().get(scope, output.counted(0))
    if not (arguments.yes or asking.agrees(f"Erase {held} in {scope}, for good?")):
        raise MemorydError("nothing was erased; pass --yes to clear without being asked")
    cleared = asking.call("agent_memory_clear_scope", memoryScope=scope)
    output.result(arguments, cleared, f"Erased {held}")


def move(arguments: Arguments) -> None:
    """Move memories to another partition."""
    moved = asking.call("agent_memory_move", **{"from": arguments.source}, to=arguments.to, ids=arguments.ids or None)
    renamed = [f"{old} is now {new}, since its id was taken" for old, new in moved["renamed"].items()]
    output.result(arguments, moved, "\n".join([f"Moved {output.counted(moved['moved'])}", *renamed]))


def login(arguments: Arguments) -> None:
    """Sign in, so that your partition is user:ID."""
    done = asking.call("agent_memory_login", userId=arguments.user, migrate=arguments.migrate)
    lines = [f"Signed in as {done['memoryScope']}"]
    if done["migrated"]:
        lines.append(f"Brought {output.counted(done['migrated'])} along")
    if done["leftBehind"]:
        lines.append(f"The anonymous profile keeps {output.counted(done['leftBehind'])}: add --migrate to move all")
    output.result(arguments, done, "\n".join(lines))


def logout(arguments: Arguments) -> None:
    """Go back to the anonymous profile."""
    done = asking.call("agent_memory_logout")
    output.result(arguments, done, f"Signed out; your partition is {done['memoryScope']}")


def whoami(arguments: Arguments) -> None:
    """Say which partition and project a command would use here, and why."""
    with Client(client_id=arguments.client) as client:
        who = client.call("agent_memory_whoami", asking.place(arguments))
    rows = [("Partition", who["memoryScope"]), ("Why", who["reason"]), ("Role", who["role"])]
    output.result(arguments, who, lambda: output.table((), [*rows, ("Project", who["projectId"] or "none")]))


def holdings() -> dict[str, str]:
    """In words, what each partition holds: its memories in any state, and its workspace files."""
    summary = asking.call("agent_memory_scope_summary")
    held = {each["memoryScope"]: [output.counted(each["count"] + each["inactive"])] for each in summary["scopes"]}
    for scope, count in summary.get("files", {}).items():
        held.setdefault(scope, []).append(output.counted(count, "workspace file", "workspace files"))
    return {scope: " and ".join(parts) for scope, parts in held.items()}


def ways_to_move(account: str, own: str) -> list[str]:
    """What another account holds, and the commands that bring it to the same places in this one."""
    if account == own:
        return []
    return [
        f"{scope} holds {what}. To make that yours: memoryd move {scope} {own}{scope.removeprefix(account)}"
        for scope, what in holdings().items()
        if scope.partition("/")[0] == account
    ]
