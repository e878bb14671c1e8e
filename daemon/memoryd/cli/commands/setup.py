"""`memoryd setup`, which connects an agent program to the daemon."""

from typing import Any

from memoryd.cli import asking, output
from memoryd.cli.commands import daemon, domain
from memoryd.cli.commands.partitions import holdings
from memoryd.cli.parsing import Arguments, Commands
from memoryd.client import Client
from memoryd.errors import BadParams, MemorydError
from memoryd.integration import programs

_OWNER = "__works_root__"


def register(commands: Commands) -> None:
    parser = commands.add_printing("setup", run)
    parser.add_argument("program", choices=programs.NAMES, help="the program, which is also its client id")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--owner", action="store_true", help="share your own partition with it (default at first)")
    where.add_argument("--domain", help="put it into this private domain, by id or name")
    where.add_argument("--isolated", action="store_true", help="give it a partition of its own")
    where.add_argument("--remove", action="store_true", help="take out what setup put in, and unbind; memories stay")
    parser.add_argument("--dry-run", action="store_true", help="show the changes, and make none")
    parser.add_argument("--no-prepare", action="store_true", help="do not download and build the model now")


def run(arguments: Arguments) -> None:
    """Register memoryd's MCP server and hooks with an agent program, and choose its partition."""
    from memoryd.integration import files

    name = arguments.program
    program = programs.program(name, remove=arguments.remove)
    changes = [change for path, edit in program.edits.items() if (change := files.plan(path, edit))]
    lines = [change.diff() for change in changes] or ["The config files need no change."]
    scope = None
    if arguments.dry_run:
        if arguments.domain:
            domain.find(arguments.domain)
        lines.append("This was a dry run: no file was written, and no partition chosen.")
    else:
        # The binding goes first, so that no hook ever runs against a partition that the user did not choose.
        scope = _bind(arguments)
        for change in changes:
            files.apply(change)
        if arguments.remove:
            lines.append(f"{name} no longer uses memoryd. Its memories are kept.")
        else:
            lines += [f"{name} uses {scope}.", *_left_behind(name, scope), *[program.advice] * bool(changes)]
    report = {
        "clientId": name,
        "memoryScope": scope,
        "dryRun": arguments.dry_run,
        "changes": [{"path": str(change.path), "diff": change.diff()} for change in changes],
    }
    output.result(arguments, report, "\n".join(lines))
    if not (arguments.dry_run or arguments.remove or arguments.no_prepare):
        _prepare()


def _bind(arguments: Arguments) -> str:
    """Running it again with no choice keeps the earlier one, so an isolated agent is never let in by accident."""
    name = arguments.program
    if not (arguments.owner or arguments.domain or arguments.isolated or arguments.remove):
        known: dict[str, Any] = {each["clientId"]: each for each in asking.call("host_bridge_clients")["clients"]}
        if name in known and (known[name]["binding"] or _is_set_up(name)):
            return str(known[name]["memoryScope"])
    binding = domain.find(arguments.domain)["id"] if arguments.domain else _OWNER
    params = {"clientId": name, "binding": None if arguments.isolated or arguments.remove else binding}
    with Client() as client:
        return str(client.call("host_bridge_bind", params)["memoryScope"])


def _is_set_up(name: str) -> bool:
    from memoryd.integration import files

    try:
        return any(files.plan(path, edit) for path, edit in programs.program(name, remove=True).edits.items())
    except BadParams:
        # The files could be read a moment ago, so this is a hook of memoryd's that the user has edited.
        return True


def _left_behind(name: str, scope: str) -> list[str]:
    earlier = f"host:{name}"
    held = earlier != scope and holdings().get(earlier)
    return [f"To bring along its {held} from before: memoryd move {earlier} {scope}"] if held else []


def _prepare() -> None:
    try:
        daemon.prepare_model()
    except MemorydError as error:
        output.warn(f"The model is not ready, so search is by keyword until `memoryd prepare` succeeds: {error}")
