"""What may be typed at a place: a managed heading, an entry's category or a step's status."""

import re
from typing import Literal, NamedTuple

from memoryd.document import words
from memoryd.document.escaping import escape
from memoryd.document.layout import Layout
from memoryd.document.model import Span

_HEADING = re.compile(r"#{1,6}[ \t]*")
_CATEGORY = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+(?:\d[^\[\]]{0,40})?\[([^\[\]]*)")


class Completion(NamedTuple):
    """`text` replaces `span`."""

    kind: Literal["heading", "category", "status"]
    label: str
    text: str
    span: Span


def complete(layout: Layout, line: int, column: int) -> list[Completion]:
    if line > len(layout.lines):
        return []
    if any(block.kind in ("fence", "code", "html") and block.start < line <= block.end for block in layout.blocks):
        return []
    return _headings(layout, line, column) or _categories(layout, line, column) or _statuses(layout, line, column)


def _headings(layout: Layout, line: int, column: int) -> list[Completion]:
    typed = layout.lines[line - 1]
    marks = _HEADING.match(typed, 0, column)
    if not marks:
        return []
    span, hashes = Span(line, 0, line, len(typed)), marks[0].rstrip().ljust(2, "#")
    present = {part.managed for part in layout.parts if part.heading.start != line - 1}
    headings = words.managed_headings(layout.language).items()
    return [Completion("heading", name, f"{hashes} {name}", span) for kind, name in headings if kind not in present]


def _categories(layout: Layout, line: int, column: int) -> list[Completion]:
    typed = layout.lines[line - 1]
    opened = _CATEGORY.fullmatch(typed, 0, column)
    if not opened:
        return []
    # Editors close the bracket by themselves.
    span = Span(line, opened.start(1), line, column + typed.startswith("]", column))
    used = [each.entry.category for each in layout.entries if each.entry.category and each.entry.line != line]
    names = dict.fromkeys([*used, *words.languages()[layout.language].categories])
    return [Completion("category", name, f"{escape(name, '[]')}] ", span) for name in names]


def _statuses(layout: Layout, line: int, column: int) -> list[Completion]:
    row = next((row for table in layout.tables for row in table.rows if row.line == line - 1), None)
    if row is None:
        return []
    typed, cell = layout.lines[line - 1], row.cell("status")
    bars = len(re.findall(r"(?<!\\)[|｜]", typed[:column].lstrip()[1:]))
    if bars != row.columns["status"]:
        return []
    start, end = (min(cell.start, column), max(cell.end, column)) if cell and cell.text else (column, column)
    gap = " " * typed.endswith(("|", "｜"), 0, start)
    labels = words.status_labels(layout.language).values()
    return [Completion("status", label, gap + label, Span(line, start, line, end)) for label in labels]
