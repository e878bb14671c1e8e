"""Reads a text as a document."""

from collections import defaultdict

from memoryd.document.escaping import unescape
from memoryd.document.items import read_fields, unwrap
from memoryd.document.layout import Layout
from memoryd.document.model import Document, Entry, Section, Snapshot, Step


def parse(text: str | Layout, updated_at: str | None = None) -> Document:
    """Any text is a document. `updated_at` is the file's, which the text cannot tell."""
    layout = Layout.of(text)
    info = layout.find("info")
    return Document(
        title=layout.title.name if layout.title else "",
        description=description(layout),
        info=read_fields(layout.lines, info.blocks) if info else {},
        updated_at=updated_at,
        language=layout.language,
        sections=_sections(layout),
        workflow=[
            Step(row.step, status, row.timestamp, row.line + 1)
            for table in layout.tables
            for row in table.rows
            if row.step and (status := row.status)
        ],
        params=[
            Snapshot(part.taken_at, read_fields(layout.lines, part.blocks), part.heading.start + 1, part.end)
            for part in layout.parts
            if part.taken_at
        ],
    )


def folds(text: str | Layout) -> list[tuple[int, int]]:
    """The first and last line of the front matter and of each section, fence, comment, table and long entry."""
    layout = Layout.of(text)
    spans = [(0, layout.body_start), *((part.heading.start, part.end) for part in layout.parts[1:])]
    spans += [(block.start, block.end) for block in layout.blocks if block.kind not in ("heading", "paragraph")]
    return sorted((start + 1, end) for start, end in spans if end > start + 1)


def description(layout: Layout) -> str:
    """The first paragraph or quote under the title, passing over badges."""
    for block in (layout.title or layout.parts[0]).blocks:
        lines = layout.lines[block.start : block.end]
        if block.kind in ("paragraph", "quote") and not lines[0].startswith(("![", "[![")):
            return unescape(unwrap([line.lstrip(" >") for line in lines]))
    return ""


def _sections(layout: Layout) -> list[Section]:
    entries: dict[int, list[Entry]] = defaultdict(list)
    for placed in layout.entries:
        entries[id(placed.part)].append(placed.entry)
    return [
        Section(
            part.name,
            part.kind,
            part.protected,
            entries[id(part)],
            part.heading.level,
            part.heading.start + 1,
            part.end,
        )
        for part in layout.parts
        if not part.taken_at and (part.parent or entries[id(part)])
    ]
