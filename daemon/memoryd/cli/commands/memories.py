"""The subcommands that add, find, show and change memories."""

import os
import sys
from typing import Any

from memoryd.cli import asking, output
from memoryd.cli.parsing import Arguments, Commands, Parser, add_place, add_scope
from memoryd.errors import BadParams, MemorydError, NotFound

_WHOLE = "look in the whole partition, not only at this project"
_ELSEWHERE = "; if it is in another partition, name that with --scope"


def register(commands: Commands) -> None:
    parser = commands.add_printing("add", add)
    parser.add_argument("text", nargs="*", help="the text (default: standard input)")
    parser.add_argument("--id", help="its id; a memory that has this id is replaced")
    parser.add_argument("--supersedes", metavar="ID", action="append", help="a memory that this one outdates")
    _add_fields(parser)
    add_place(parser, "keep it for all projects")

    parser = commands.add_printing("search", search)
    parser.add_argument("query", nargs="*", help="what to look for (default: standard input); put -- before --a-flag")
    _add_filters(parser, 10)
    parser.add_argument("--since", metavar="TIME", help="only memories from this date or time on")
    parser.add_argument("--until", metavar="TIME", help="only memories up to this date or time")

    parser = commands.add_printing("list", list_memories)
    _add_filters(parser, 50)
    parser.add_argument("--cursor", help="go on from an earlier page")

    for name, run in (("show", show), ("history", history), ("restore", restore), ("edit", edit)):
        parser = commands.add_printing(name, run)
        parser.add_argument("id")
        add_scope(parser)
        if run is restore:
            parser.add_argument("version", nargs="?", help="a version from `memoryd history`")
        if run is edit:
            parser.add_argument(
                "text",
                nargs="*",
                help="the new text, or - for standard input (default, if no option is given: that, or your editor)",
            )
            _add_fields(parser)

    parser = commands.add_printing("rm", remove)
    parser.add_argument("ids", nargs="+", metavar="id")
    add_scope(parser)


def add(arguments: Arguments) -> None:
    """Remember a text."""
    indexed = asking.call(
        "agent_memory_index",
        content=asking.text(arguments.text),
        id=arguments.id,
        supersedes=arguments.supersedes,
        level="global" if arguments.everywhere else None,
        **_fields(arguments),
        **asking.place(arguments),
    )
    verb = {"created": "Remembered", "updated": "Replaced", "duplicate": "Already remembered as"}[indexed["status"]]
    redacted = f" ({output.counted(indexed['redacted'], 'secret', 'secrets')} redacted)" if indexed["redacted"] else ""
    output.result(arguments, indexed, f"{verb} {indexed['id']}{redacted}")


def search(arguments: Arguments) -> None:
    """Find memories by meaning and keyword."""
    query = asking.text(arguments.query) if arguments.query or not arguments.tag else ""
    bounds = {"since": _time(arguments.since, "00:00"), "until": _time(arguments.until, "23:59:59.999999")}
    params = {"query": query, **bounds, **_filters(arguments)}
    found = asking.call("agent_memory_search", **params)
    if found["mode"] == "keyword" and _await_model():
        found = asking.call("agent_memory_search", **params)
    if found["mode"] == "keyword":
        output.warn("Searched by keyword only, since the model is not ready: run `memoryd prepare`.")
    elif found["pending"]:
        output.warn(f"{output.counted(found['pending'])} can be found by keyword only, until embedding catches up.")
    output.result(arguments, found, lambda: _print_memories(found["results"]))


def list_memories(arguments: Arguments) -> None:
    """List memories, newest first."""
    page = asking.call("agent_memory_list", cursor=arguments.cursor, **_filters(arguments))
    output.result(arguments, page, lambda: _print_memories(page["memories"]))
    if page["nextCursor"] and not arguments.json:
        output.warn(f"There are more: add --cursor={page['nextCursor']}")


def show(arguments: Arguments) -> None:
    """Print one memory in full."""
    memory = _about_one("agent_memory_get", id=arguments.id, memoryScope=arguments.scope)
    output.result(arguments, memory, lambda: _print_memory(memory))


def history(arguments: Arguments) -> None:
    """List a memory's versions."""
    found = _about_one("agent_memory_history", id=arguments.id, memoryScope=arguments.scope)
    rows = [(v["version"], output.local_time(v["updatedAt"]), v["change"], v["content"]) for v in found["versions"]]
    output.result(arguments, found, lambda: output.table(("VERSION", "TIME", "CHANGE", "TEXT"), rows))


def restore(arguments: Arguments) -> None:
    """Bring back a hidden memory, or an earlier version."""
    memory = _about_one("agent_memory_restore", id=arguments.id, version=arguments.version, memoryScope=arguments.scope)
    output.result(arguments, memory, f"Restored {memory['id']}")


def edit(arguments: Arguments) -> None:
    """Change a memory's text, title, category or tags."""
    which = {"id": arguments.id, "memoryScope": arguments.scope}
    changes = _fields(arguments)
    if arguments.text or not (changes or sys.stdin.isatty()):
        changes["content"] = asking.text(arguments.text)
    elif not changes:
        changes["content"] = _in_editor(_about_one("agent_memory_get", **which)["content"])
    memory = _about_one("agent_memory_update", **which, **changes)
    output.result(arguments, memory, f"Updated {memory['id']}")


def remove(arguments: Arguments) -> None:
    """Erase memories, with their history."""
    ids = list(dict.fromkeys(arguments.ids))
    missing = [
        id for id in ids if not asking.call("agent_memory_delete", id=id, memoryScope=arguments.scope)["deleted"]
    ]
    if deleted := len(ids) - len(missing):
        output.result(arguments, {"deleted": deleted}, f"Erased {output.counted(deleted)}")
    if missing:
        raise NotFound(f"there is no memory with the id {', '.join(missing)}{_ELSEWHERE}")


def _about_one(method: str, **params: Any) -> Any:
    try:
        return asking.call(method, **params)
    except NotFound as error:
        # A version may be what is missing, and then the partition was the right one.
        if "has no memory" in str(error):
            raise NotFound(f"{error}{_ELSEWHERE}") from None
        raise


def _add_fields(parser: Parser) -> None:
    parser.add_argument("--title")
    parser.add_argument("--category")
    parser.add_argument("-t", "--tag", action="append", help="a tag; repeat it for more")


def _fields(arguments: Arguments) -> dict[str, Any]:
    return asking.given(title=arguments.title, category=arguments.category, tags=arguments.tag)


def _add_filters(parser: Parser, limit: int) -> None:
    parser.add_argument("-n", "--limit", type=int, default=limit, help="how many at most (default: %(default)s)")
    parser.add_argument("-t", "--tag", action="append", help="only memories with this tag; repeat it to require more")
    parser.add_argument("--level", choices=("global", "project", "session"))
    parser.add_argument("--state", choices=("active", "superseded", "archived"))
    add_place(parser, _WHOLE)


def _filters(arguments: Arguments) -> dict[str, Any]:
    filters = {"limit": arguments.limit, "tags": arguments.tag, "level": arguments.level, "state": arguments.state}
    return filters | asking.place(arguments)


def _time(typed: str | None, time_of_day: str) -> str | None:
    """A date or time as typed, in the local zone unless it names one."""
    from datetime import datetime

    if typed is None:
        return None
    try:
        return datetime.fromisoformat(typed if ":" in typed else f"{typed}T{time_of_day}").astimezone().isoformat()
    except ValueError, OverflowError:
        raise BadParams(f"{typed} is not a date such as 2025-03-31, or a time such as 2025-03-31T14:00") from None


def _await_model() -> bool:
    """Wait for a model that is on its way, since a first search by keyword alone would miss too much."""
    from memoryd.cli.commands.daemon import prepare_model

    if asking.call("agent_memory_embedding_status")["state"] in ("missing", "failed"):
        return False
    output.warn("Preparing the embedding model, once. Press Ctrl-C to give up.")
    try:
        prepare_model()
    except MemorydError as error:
        output.warn(f"memoryd: {error}")
        return False
    return True


def _in_editor(content: str) -> str:
    import subprocess
    import tempfile
    from pathlib import Path

    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "memory.md")
        draft.write_text(content + "\n", encoding="utf-8")
        if subprocess.run(["sh", "-c", f'{editor} "$1"', "sh", draft]).returncode:
            raise MemorydError(f"{editor} failed, so the memory stays as it was")
        try:
            return draft.read_text(encoding="utf-8-sig").removesuffix("\n")
        except UnicodeDecodeError:
            kept = draft.move_into(tempfile.mkdtemp())
            raise BadParams(
                f"the editor did not save UTF-8, so the memory stays as it was; your text is in {kept}"
            ) from None


def _print_memories(memories: list[dict[str, Any]]) -> None:
    if not memories:
        return output.warn("No memories found.")
    rows = [
        (
            each["id"],
            output.local_time(each["createdAt"], "%Y-%m-%d"),
            f"{os.path.basename(each['path'])}:{each['line']}" if each["path"] else each["level"],
            " ".join([each["content"], *(f"#{tag}" for tag in each["tags"])]),
        )
        for each in memories
    ]
    return output.table(("ID", "DATE", "WHERE", "TEXT"), rows)


def _print_memory(memory: dict[str, Any]) -> None:
    import json

    del memory["metadata"]["memoryScope"]
    shown = memory | {
        "content": None,
        "tags": " ".join(f"#{tag}" for tag in memory["tags"]),
        "metadata": memory["metadata"] and json.dumps(memory["metadata"], ensure_ascii=False),
        **{
            name: memory[name] and output.local_time(memory[name])
            for name in ("createdAt", "updatedAt", "lastAccessed")
        },
    }
    output.table((), [(name, value) for name, value in ({"id": None} | shown).items() if value])
    output.say(f"\n{memory['content']}")
