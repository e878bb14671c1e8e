"""The code actions that store something: remembering a selection, and adding a memory to the project's file."""

import asyncio
from typing import Any

import msgspec
from lsprotocol import types

from memoryd import document
from memoryd.editor import recall
from memoryd.editor.outline import one_line
from memoryd.editor.state import Editor, Snapshot, path_of
from memoryd.errors import BadParams
from memoryd.protocol.base import MAX_TEXT
from memoryd.protocol.memories import Memory

REMEMBER = "memoryd.remember"
ADD_TO_FILE = "memoryd.addToFile"


_MOST_OFFERED = 5
_CHOICES = ("decision", "choice")


class Selection(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    uri: str = ""


class Addition(msgspec.Struct, forbid_unknown_fields=True):
    """`uri` is any document of the project."""

    id: str
    uri: str
    section: str | None = None


async def offer(editor: Editor, snapshot: Snapshot, params: types.CodeActionParams) -> list[types.Command]:
    text = await asyncio.to_thread(lambda: snapshot.positions.selected(params.range))
    offered = []
    if text.strip() and len(text) <= MAX_TEXT:
        offered.append(_action("Remember this", REMEMBER, Selection(text, snapshot.uri)))
    # Offered unasked, these would light a bulb on every line.
    if params.context.trigger_kind != types.CodeActionTriggerKind.Automatic and editor.memory_file(snapshot.uri):
        offered += await _additions(editor, snapshot, params.range.start)
    return offered


async def remember(editor: Editor, *arguments: Any) -> dict[str, Any]:
    selection = _read(arguments, Selection)
    place = await editor.place_of(selection.uri)
    content = selection.text.replace("\r\n", "\n").strip("\n").rstrip()
    indexed = await editor.run("agent_memory_index", content=content, **place)
    where = "for this project" if place else "for all projects"
    said = "That is remembered already." if indexed.status == "duplicate" else f"Remembered {where}."
    editor.say(said + " Its secrets were left out." * bool(indexed.redacted))
    return {"id": indexed.id, "status": indexed.status}


async def add_to_file(editor: Editor, *arguments: Any) -> dict[str, Any]:
    addition = _read(arguments, Addition)
    place = await editor.place_of(addition.uri)
    memory = await editor.run("agent_memory_get", id=addition.id)
    file = await editor.run("project_memory_get", **place)
    entries = (entry for section in file.sections for entry in section.entries)
    if same := next((entry for entry in entries if entry.content == memory.content), None):
        editor.say(f"That is on line {same.line} of {editor.core.config.projects.file_name} already.")
        return {"id": same.id, "path": file.path}
    section = addition.section or ("choices" if memory.category in _CHOICES else "preferences")
    fields = {"section": section, "content": memory.content, "category": memory.category}
    added = await editor.run("project_memory_append_entry", **fields, **place)
    return {"id": added.id, "path": file.path}


async def _additions(editor: Editor, snapshot: Snapshot, position: types.Position) -> list[types.Command]:
    """The memories that bear on the cursor's passage, then the newest, for the section that the cursor is in."""
    place, path = await editor.place_of(snapshot.uri), path_of(snapshot.uri)
    if not path or place.get("root") != str(path.parent):
        return []
    passage = await recall.passage_at(snapshot, position)
    memories: list[Memory] = [*await recall.related(editor, snapshot, passage)] if passage else []
    memories += (await editor.run("agent_memory_list", limit=4 * _MOST_OFFERED, **place)).memories
    sections = (await asyncio.to_thread(document.parse, snapshot.layout)).sections
    written = {entry.content for section in sections for entry in section.entries}
    fresh = {memory.id: memory for memory in memories if not memory.path and memory.content not in written}
    above = next((each for each in reversed(sections) if each.line <= position.line + 1), None)
    section = above.name if above and above.level > 1 and above.kind in ("preferences", "choices", "custom") else None
    return [
        _action(f"Add to {path.name}: {one_line(memory.content, 60)}", ADD_TO_FILE, Addition(id, snapshot.uri, section))
        for id, memory in list(fresh.items())[:_MOST_OFFERED]
    ]


def _action(title: str, command: str, argument: msgspec.Struct) -> types.Command:
    """Every editor takes a bare command, and none mistakes it for a refactoring."""
    return types.Command(title=title, command=command, arguments=[msgspec.to_builtins(argument)])


def _read[A](arguments: tuple[Any, ...], kind: type[A]) -> A:
    try:
        return msgspec.convert(arguments[0] if len(arguments) == 1 else None, kind)
    except msgspec.ValidationError as error:
        raise BadParams(f"`arguments` must be one object: {error}") from None
