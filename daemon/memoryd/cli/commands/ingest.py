"""`memoryd ingest`, which captures from the conversations that agents had before they used memoryd."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memoryd import system
from memoryd.cli import asking, output
from memoryd.cli.parsing import Arguments, Commands
from memoryd.client import Client
from memoryd.errors import BadParams, NotFound
from memoryd.integration import programs, working_folder

if TYPE_CHECKING:
    from memoryd.integration.transcripts import Message

Draw = Callable[[dict[str, Any]], None]

_READING_PERCENT = 10


def register(commands: Commands) -> None:
    parser = commands.add_printing("ingest", run)
    parser.add_argument("paths", nargs="*", metavar="PATH", help="transcripts, or folders of them (default: all yours)")
    parser.add_argument("--program", choices=("claude-code", "codex"), help="only this program's transcripts")
    parser.add_argument("--scope", metavar="PARTITION", help="the partition (default: the one that each program uses)")


def run(arguments: Arguments) -> None:
    """Capture from past Claude Code and Codex transcripts. Running it again adds only what is new."""
    paths = _paths(arguments)
    with output.progress_bar() as draw:
        messages, problems = _read(paths, draw)
        messages = [each for each in messages if arguments.program in (None, each.program)]
        created = _capture(sorted(messages, key=lambda each: each.time), arguments.scope, draw, problems)
    for problem in problems:
        output.warn(problem)
    read = f"{output.counted(len(messages), 'message', 'messages')} in {output.counted(len(paths), 'file', 'files')}"
    kept = " and ".join(f"{output.counted(count)} to {scope}" for scope, count in created.items()) or "nothing"
    report = {"files": len(paths), "messages": len(messages), "created": sum(created.values()), "problems": problems}
    output.result(arguments, report, f"Read {read}, and added {kept}.")


def _paths(arguments: Arguments) -> list[Path]:
    from memoryd.integration import transcripts

    named = [Path(path) for path in arguments.paths]
    if missing := [path for path in named if not system.exists(path)]:
        raise NotFound(f"there is no file or folder {missing[0]}")
    homes = {"claude-code": programs.claude_home() / "projects", "codex": programs.codex_home() / "sessions"}
    usual = [path for name, path in homes.items() if arguments.program in (None, name)]
    return [found for path in named or usual if system.exists(path) for found in transcripts.find(path)]


def _read(paths: list[Path], draw: Draw) -> tuple[list[Message], list[str]]:
    from memoryd.integration import transcripts

    messages, problems = [], []
    for done, path in enumerate(paths):
        draw({"message": "Reading", "percentage": _READING_PERCENT * done // len(paths)})
        transcript = transcripts.read(path)
        messages += transcript.messages
        if transcript.problem:
            problems.append(f"{path} could not be read to its end: {transcript.problem}")
        if transcript.broken:
            problems.append(f"{path}: skipped {output.counted(transcript.broken, 'line', 'lines')} of broken JSON")
    return messages, problems


def _capture(messages: list[Message], scope: str | None, draw: Draw, problems: list[str]) -> dict[str, int]:
    """Oldest first, so that a later rule can replace an earlier one. Returns the new memories of each partition."""
    created: dict[str, int] = {}
    with Client() as client:
        client.call("agent_memory_whoami", asking.given(memoryScope=scope))
        scopes = {each["clientId"]: each["memoryScope"] for each in client.call("host_bridge_clients")["clients"]}
        for done, message in enumerate(messages):
            percentage = _READING_PERCENT + (100 - _READING_PERCENT) * done // len(messages)
            draw({"message": "Capturing", "percentage": percentage})
            params = asking.given(
                role=message.role,
                text=message.text,
                timestamp=message.time.isoformat(),
                folder=working_folder(message.folder) if message.folder else None,
                sessionId=message.session or None,
                memoryScope=scope or scopes.get(message.program),
            )
            try:
                kept = client.call("agent_transcript_message", params)["memories"]
            except BadParams as error:
                problems.append(f"skipped the message of {message.time:%Y-%m-%d %H:%M}: {error}")
                continue
            for memory in kept:
                created[memory["memoryScope"]] = created.get(memory["memoryScope"], 0) + 1
    return created
