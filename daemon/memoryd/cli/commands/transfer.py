"""`memoryd export` and `memoryd import`."""

import os
from typing import Any

from memoryd.cli import asking, output
from memoryd.cli.commands.partitions import ways_to_move
from memoryd.cli.parsing import Arguments, Commands
from memoryd.client import Client

_MOST_SHOWN = 20


def register(commands: Commands) -> None:
    parser = commands.add_printing("export", export)
    parser.add_argument("path", help="the file to write")
    parser.add_argument("--scope", metavar="PARTITION", help="only this partition (default: all)")
    parser.add_argument("--format", choices=("jsonl", "markdown"), help="default: markdown if the name ends in .md")

    parser = commands.add_printing("import", import_from)
    parser.add_argument("path", help="a file, or a folder of Markdown notes")
    parser.add_argument("--scope", metavar="PARTITION", help="put all here (default: where each record says, or yours)")
    parser.add_argument("--format", choices=("jsonl", "markdown"), help="default: markdown for a folder or a .md file")


def export(arguments: Arguments) -> None:
    """Write memories to a file: JSON Lines to import elsewhere, or Markdown to read."""
    done = _transfer("agent_memory_export", arguments)
    output.result(arguments, done, f"Exported {output.counted(done['count'])}{_files(done)} to {arguments.path}")


def import_from(arguments: Arguments) -> None:
    """Read an export, mem0's JSON, the MCP memory server's file, or Markdown notes."""
    done = _transfer("agent_memory_import", arguments)
    output.result(arguments, done, lambda: _report(arguments, done))


def _transfer(method: str, arguments: Arguments) -> Any:
    path = os.path.abspath(os.path.expanduser(arguments.path)) + os.sep * arguments.path.endswith(os.sep)
    params = asking.given(path=path, memoryScope=arguments.scope, format=arguments.format)
    with Client() as client, output.progress_bar() as draw:
        # The first report only says that work has begun, and a small file needs no bar.
        return client.call(method, params, on_progress=lambda value: value["kind"] == "report" and draw(value))


def _report(arguments: Arguments, done: dict[str, Any]) -> None:
    for each in done["skipped"][:_MOST_SHOWN]:
        output.warn(f"{each['file'] or arguments.path}:{each['line']}: skipped: {each['reason']}")
    if done["skippedCount"] > _MOST_SHOWN:
        output.warn(f"and {done['skippedCount'] - _MOST_SHOWN:,} more; --json lists them")
    counts = [f"{done[name]:,} {name}" for name in ("created", "updated", "unchanged")]
    output.say(f"{', '.join(counts)}, {done['skippedCount']:,} skipped{_files(done)}")
    if done["older"]:
        output.say(f"{output.counted(done['older'], 'older record', 'older records')} went into history")
    if done["redacted"]:
        output.say(f"Redacted {output.counted(done['redacted'], 'secret', 'secrets')}")
    own = asking.call("agent_memory_whoami")["memoryScope"]
    accounts = {scope.partition("/")[0] for scope in done["scopes"] if scope.startswith(("local:", "user:"))}
    for account in [] if arguments.scope else sorted(accounts):
        for advice in ways_to_move(account, own):
            output.say(advice)


def _files(done: dict[str, Any]) -> str:
    return f", with {output.counted(done['files'], 'workspace file', 'workspace files')}" if done["files"] else ""
