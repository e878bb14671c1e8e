"""`memoryd init` and `memoryd project`, for a project's memory file."""

import os
from datetime import UTC, datetime, timedelta
from typing import Any

from memoryd.cli import asking, output
from memoryd.cli.parsing import Arguments, Commands, Parser, Run, add_scope
from memoryd.errors import BadParams


def register(commands: Commands) -> None:
    parser = _placed(commands, "init", init)
    parser.add_argument("--title", help="the title, if the file has none (default: the folder's name)")
    parser.add_argument("--description", help="a paragraph under the title, if there is none")
    parser.add_argument("--language", choices=("en", "zh"), help="that of the headings (default: the file's)")

    group = commands.group("project", "Read and change a project's AGENTS.md.")
    add_scope(group.add_printing("list", list_projects))
    _placed(group, "open", open_project)
    _placed(group, "close", close)
    _placed(group, "show", show)
    _placed(group, "summary", summary).add_argument("--max-tokens", type=int, metavar="N", help="the budget")
    parser = _placed(group, "add", add)
    parser.add_argument("text", nargs="*", help="the entry (default: standard input)")
    parser.add_argument("--section", default="preferences", help="preferences (the default), choices, or any heading")
    parser.add_argument("--category", help="a label, such as style")
    parser = _placed(group, "edit", edit)
    parser.add_argument("id", help="as `show` prints it")
    parser.add_argument("text", nargs="*", help="the new text (default: standard input)")
    _placed(group, "remove", remove).add_argument("id", help="as `show` prints it")
    parser = _placed(group, "step", step)
    parser.add_argument("step")
    parser.add_argument("status", choices=("pending", "in_progress", "completed", "skipped", "failed"))
    _placed(group, "params", params).add_argument("values", nargs="+", metavar="NAME=VALUE")
    parser = _placed(group, "prune", prune)
    parser.add_argument("--days", type=int, required=True, metavar="N", help="remove what is older than this")
    parser.add_argument("--section", action="append", help="prune its dated entries too; may be repeated")
    parser.add_argument("--dry-run", action="store_true", help="only say what would go")
    parser = group.add_printing("link", link)
    parser.add_argument("id", help="the project's id, as `list` prints it")
    parser.add_argument("--root", default=".", metavar="FOLDER", help="its new folder (default: the one you are in)")


def init(arguments: Arguments) -> None:
    """Create AGENTS.md or add the sections it lacks, and let captured preferences and choices go into it."""
    before = _call(arguments, "get")
    done = _call(
        arguments, "init", title=arguments.title, description=arguments.description, language=arguments.language
    )
    if done["revision"] == before["revision"]:
        said = f"{before['path']} has all its sections"
    else:
        said = f"{'Added the missing sections to' if before['updatedAt'] else 'Created'} {before['path']}"
    _report(arguments, done | {"path": before["path"]}, said)


def list_projects(arguments: Arguments) -> None:
    """List the projects that are open."""
    found = asking.call("project_memory_list", memoryScope=arguments.scope)
    rows = [(each["projectId"], each["files"], each["path"]) for each in found["projects"]]
    _table(arguments, found, ("ID", "FILES", "PATH"), rows, "No project is open. Run `memoryd project open` in one.")


def open_project(arguments: Arguments) -> None:
    """Watch the file and make it searchable, without writing to it."""
    opened = _call(arguments, "open")
    output.result(arguments, opened, f"Watching {opened['path']} as {opened['projectId']}")


def close(arguments: Arguments) -> None:
    """Stop watching the file, and take its text out of search."""
    closed = _call(arguments, "close")
    output.result(arguments, closed, f"Closed {closed['path']}")


def show(arguments: Arguments) -> None:
    """List the file's entries and workflow steps."""
    file = _call(arguments, "get")
    rows = [(each["id"], part["name"], each["content"]) for part in file["sections"] for each in part["entries"]]
    rows += [("", each["status"], each["step"]) for each in file["workflow"]]
    empty = "has no entries" if file["updatedAt"] else "does not exist; `memoryd init` creates it"
    _table(arguments, file, ("ID", "SECTION", "TEXT"), rows, f"{file['path']} {empty}")
    if file["problem"]:
        output.warn(f"memoryd does not write to this file: {file['problem']}")


def summary(arguments: Arguments) -> None:
    """Print the file as Markdown for a prompt."""
    found = _call(arguments, "summary", maxTokens=arguments.max_tokens)
    output.result(arguments, found, found["text"].rstrip())


def add(arguments: Arguments) -> None:
    """Append an entry."""
    content = asking.text(arguments.text)
    added = _call(arguments, "append_entry", section=arguments.section, content=content, category=arguments.category)
    _report(arguments, added, f"Added {added['id']}")


def edit(arguments: Arguments) -> None:
    """Replace an entry's text."""
    updated = _call(arguments, "update_entry", id=arguments.id, content=asking.text(arguments.text))
    _report(arguments, updated, f"Updated; its id is now {updated['id']}")


def remove(arguments: Arguments) -> None:
    """Remove an entry."""
    _report(arguments, _call(arguments, "remove_entry", id=arguments.id), f"Removed {arguments.id}")


def step(arguments: Arguments) -> None:
    """Set the status of a workflow step."""
    done = _call(arguments, "update_workflow", step=arguments.step, status=arguments.status)
    _report(arguments, done, f"{arguments.step}: {arguments.status}")


def params(arguments: Arguments) -> None:
    """Record a snapshot of parameters."""
    from memoryd.document.escaping import read_value

    pairs = [value.partition("=") for value in arguments.values]
    if not all(name and sign for name, sign, _ in pairs):
        raise BadParams("give each parameter as NAME=VALUE")
    done = _call(arguments, "record_params", params={name: read_value(value) for name, _, value in pairs})
    _report(arguments, done, f"Recorded {output.counted(len(pairs), 'parameter', 'parameters')}")


def prune(arguments: Arguments) -> None:
    """Remove old parameter snapshots, and old entries of the given sections. Protected sections stay."""
    if not 0 <= arguments.days <= 100_000:
        raise BadParams("--days must be between 0 and 100,000")
    limit = (datetime.now(UTC) - timedelta(days=arguments.days)).isoformat()
    done = _call(arguments, "prune", olderThan=limit, sections=arguments.section, dryRun=arguments.dry_run)
    header = ("WOULD REMOVE" if arguments.dry_run else "REMOVED",)
    _table(arguments, done, header, [(text,) for text in done["removed"]], "Nothing is that old")


def link(arguments: Arguments) -> None:
    """Join a folder to a project, as after moving it."""
    root = os.path.abspath(arguments.root)
    linked = asking.call("project_link", root=root, projectId=arguments.id)
    output.result(arguments, linked, f"{root} is now part of {linked['projectId']}")


def _placed(commands: Commands, name: str, run: Run) -> Parser:
    parser = commands.add_printing(name, run)
    add_scope(parser)
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--root", default=".", metavar="FOLDER", help="the project's folder (default: the one you are in)"
    )
    where.add_argument("--project", metavar="ID", help="the project with this id")
    return parser


def _call(arguments: Arguments, verb: str, **params: Any) -> Any:
    place = {"projectId": arguments.project} if arguments.project else {"root": os.path.abspath(arguments.root)}
    return asking.call(f"project_memory_{verb}", memoryScope=arguments.scope, **place, **params)


def _report(arguments: Arguments, written: dict[str, Any], said: str) -> None:
    secrets = output.counted(written["redacted"], "secret", "secrets")
    output.result(arguments, written, said + f" ({secrets} redacted)" * bool(written["redacted"]))


def _table(arguments: Arguments, value: Any, header: tuple[str, ...], rows: list[Any], empty: str) -> None:
    output.result(arguments, value, (lambda: output.table(header, rows)) if rows else empty)
