"""Brings memories into the editor: those related to the text under the pointer, and search as workspace symbols."""

import asyncio
import os
import re
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types

from memoryd import document
from memoryd.context import relevance
from memoryd.editor.outline import one_line
from memoryd.editor.state import Editor, Snapshot, path_of
from memoryd.protocol.memories import Memory
from memoryd.protocol.search import Hit

_MOST_RELATED = 5
_MOST_SYMBOLS = 20
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


async def hover(editor: Editor, snapshot: Snapshot, position: types.Position) -> types.Hover | None:
    passage = await passage_at(snapshot, position)
    hits = (await related(editor, snapshot, passage))[:_MOST_RELATED] if passage else []
    if not passage or not hits:
        return None
    lines = [f"{one_line(hit.content, 240)} ({_origin(hit)})" for hit in hits]
    if types.MarkupKind.Markdown in (editor.supports("text_document.hover.content_format") or ()):
        # Stored text must not become a link or an image.
        kind, title = types.MarkupKind.Markdown, "**Related memories**"
        lines = [_PUNCTUATION.sub(r"\\\g<0>", line) for line in lines]
    else:
        kind, title = types.MarkupKind.PlainText, "Related memories"
    text = "\n".join([title, "", *(f"- {line}" for line in lines)])
    return types.Hover(types.MarkupContent(kind, text), snapshot.positions.lines(passage.line, passage.end_line))


async def passage_at(snapshot: Snapshot, position: types.Position) -> document.Passage | None:
    passages = await asyncio.to_thread(lambda: document.passages(snapshot.layout))
    return next((each for each in passages if each.line <= position.line + 1 <= each.end_line), None)


async def related(editor: Editor, snapshot: Snapshot, passage: document.Passage) -> list[Hit]:
    """What bears on a passage, apart from the file that it stands in."""
    place, path = await editor.place_of(snapshot.uri), path_of(snapshot.uri)
    own = path and str(await asyncio.to_thread(path.parent.resolve) / path.name)
    wanted = place or {"level": "global"}
    found = await editor.run("agent_memory_search", query=passage.text, limit=30, countAccess=False, **wanted)
    hits: list[Hit] = [hit for hit in found.results if hit.path != own and hit.content.strip() != passage.text]
    return [hits[at] for at in relevance.relevant([hit.match for hit in hits])]


async def search(editor: Editor, query: str) -> list[types.SymbolInformation]:
    """The best hits in the open projects and the global memories, or the newest memories for an empty query."""
    await editor.open_folders()
    found: dict[str, tuple[float, Memory, Path | None]] = {}
    folders: list[Path | None] = [*editor.folders] or [None]
    for folder in folders:
        place = {"root": str(folder)} if folder else {}
        if query.strip():
            hits = await editor.run("agent_memory_search", query=query, limit=_MOST_SYMBOLS, countAccess=False, **place)
            found |= {hit.id: (hit.score, hit, folder) for hit in hits.results}
        else:
            page = await editor.run("agent_memory_list", limit=_MOST_SYMBOLS, **place)
            found |= {each.id: (each.created_at.timestamp(), each, folder) for each in page.memories}
    return [
        types.SymbolInformation(
            _location(editor, memory, folder),
            one_line(memory.content),
            types.SymbolKind.String,
            container_name=_origin(memory),
        )
        for _, memory, folder in sorted(found.values(), key=lambda each: -each[0])[:_MOST_SYMBOLS]
    ]


def _location(editor: Editor, memory: Memory, folder: Path | None) -> types.Location:
    """A stored memory is in no file. Our own clients can show its URI; any other gets the project's memory file."""
    start = types.Position((memory.line or 1) - 1, 0)
    if memory.path:
        uri = Path(memory.path).as_uri()
    elif editor.options.get("memoryUris") or folder is None:
        uri = f"memoryd://memory/{quote(memory.id, safe='')}"
    else:
        uri = (folder / editor.core.config.projects.file_name).as_uri()
    return types.Location(uri, types.Range(start, start))


def _origin(memory: Memory) -> str:
    if memory.path:
        return f"{os.path.join(*Path(memory.path).parts[-2:])}:{memory.line}"
    return f"{memory.level}, {memory.created_at.isoformat()[:10]}"
