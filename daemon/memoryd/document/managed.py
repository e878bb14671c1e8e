"""The edits that set up the managed sections, and that keep the workflow table and the parameter snapshots."""

from typing import Any

from memoryd.document import words
from memoryd.document.entries import require_text
from memoryd.document.escaping import Hidden, escape, escape_block, escape_heading, write_hidden
from memoryd.document.items import read_fields, write_field
from memoryd.document.layout import Layout
from memoryd.document.model import Change, LanguageCode, Span, Status, TextEdit
from memoryd.document.reading import description as read_description
from memoryd.document.splicing import (
    append_blocks,
    append_items,
    apply_edits,
    bullet_gap,
    insert_after,
    insert_lines,
    last_block,
)
from memoryd.document.tables import Row, Table
from memoryd.document.times import now, write_time
from memoryd.errors import BadParams


def init(
    text: str | Layout,
    *,
    title: str | None = None,
    description: str | None = None,
    info: dict[str, Any] | None = None,
    language: LanguageCode | None = None,
) -> Change:
    """Adds the managed sections, title, description and information that are missing, and replaces nothing."""
    layout = Layout.of(text)
    language = language or (layout.language if layout.blocks else words.language_of(f"{title} {description}"))
    about = [escape_block(description)] if description and not read_description(layout) else []
    top = [f"# {escape_heading(title)}"] if title and not layout.title else []
    edits, blocks = [], []
    if not layout.blocks:
        blocks = [[line] for line in top + about]
    elif layout.title and about:
        edits.append(insert_after(layout, layout.title.heading, about))
    elif top or about:
        edits.append(insert_lines(layout, layout.body_start, [each for line in top + about for each in (line, "")]))

    part = layout.find("info")
    known = read_fields(layout.lines, part.blocks) if part else {}
    fields = [write_field(key, value) for key, value in (info or {}).items() if key not in known]
    if part and fields:
        edits.append(append_items(layout, part, fields))
    bodies = {"info": [f"- {field}" for field in fields], "workflow": _table_header(language)}
    for kind, heading in words.managed_headings(language).items():
        if not layout.find(kind):
            blocks += [[f"## {heading}"], bodies.get(kind, [])]
    if not blocks:
        return Change(apply_edits(layout.text, edits), edits)
    lines = [line for block in blocks if block for line in ("", *block)][1:]
    ending = append_blocks(layout, lines)
    if edits and edits[-1].span == ending.span:
        # The edit before has already ended the last line and closed what was open.
        edits[-1] = TextEdit(edits[-1].span, edits[-1].text + layout.newline.join(["", *lines, ""]))
    else:
        edits.append(ending)
    return Change(apply_edits(layout.text, edits), edits)


def update_workflow(text: str | Layout, step: str, status: Status, timestamp: str | None = None) -> Change:
    """Sets the status and time of a step's row, or adds the row."""
    require_text(step=step)
    layout = Layout.of(text)
    language = layout.language if layout.blocks else words.language_of(step)
    labels = words.status_labels(language)
    if status not in labels:
        raise BadParams(f"status must be one of {', '.join(labels)}")
    shown, exact = write_time(timestamp or now())
    cells: dict[words.Column, str] = {
        "step": escape(step, "|｜"),
        "status": labels[status],
        "time": shown + write_hidden(Hidden(timestamp=exact)),
    }
    rows, wanted = [row for table in layout.tables for row in table.rows], _step_key(step)
    matching = [row for row in rows if row.step == step] or [row for row in rows if _step_key(row.step) == wanted]
    if matching:
        edits = [edit for row in matching for edit in _update_row(row, cells)]
    elif layout.tables:
        edits = [_add_row(layout, layout.tables[-1], cells)]
    else:
        table = [*_table_header(language), _write_row(list(cells.values()))]
        if part := layout.find("workflow"):
            edits = [insert_after(layout, last_block(part), table)]
        else:
            edits = [append_blocks(layout, [f"## {words.managed_headings(language)['workflow']}", "", *table])]
    return Change(apply_edits(layout.text, edits), edits)


def record_params(text: str | Layout, params: dict[str, Any], timestamp: str | None = None) -> Change:
    """Adds a snapshot after the others."""
    if not params:
        raise BadParams("params must hold at least one value")
    layout = Layout.of(text)
    part = layout.find("params")
    if part and part.heading.level == 6:
        part = None
    shown, exact = write_time(timestamp or now())
    name = f"{shown} {words.languages()[layout.language].snapshot}{write_hidden(Hidden(timestamp=exact))}"
    fields = [write_field(key, value) for key, value in params.items()]
    if part:
        above = last_block(next(each for each in reversed(layout.parts) if each.heading.start < part.end))
        bullet = "-" + bullet_gap(layout, above)
        heading = f"{'#' * (part.heading.level + 1)} {name}"
        edit = insert_after(layout, above, [heading, "", *(bullet + field for field in fields)])
    else:
        section = f"## {words.managed_headings(layout.language)['params']}"
        edit = append_blocks(layout, [section, "", f"### {name}", "", *(f"- {field}" for field in fields)])
    return Change(apply_edits(layout.text, [edit]), [edit])


def _step_key(step: str) -> str:
    return words.plain(step.strip("*_` "))


def _table_header(language: LanguageCode) -> list[str]:
    return [_write_row([names[0] for names in words.languages()[language].columns.values()]), "|------|------|------|"]


def _write_row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _add_row(layout: Layout, table: Table, cells: dict[words.Column, str]) -> TextEdit:
    placed = {index: cells[column] for column, index in table.columns.items()}
    row = _write_row([placed.get(index, "") for index in range(max(table.width, 2))])
    return insert_lines(layout, table.lines[-1] + 1, [row])


def _update_row(row: Row, cells: dict[words.Column, str]) -> list[TextEdit]:
    placed = {index: cells[column] for column, index in row.columns.items() if column != "step"}
    line = row.line + 1
    edits = [
        TextEdit(Span(line, cell.start, line, cell.end), placed[index])
        for index, cell in enumerate(row.cells)
        if index in placed
    ]
    if missing := [placed.get(index, "") for index in range(len(row.cells), max(placed) + 1)]:
        end = row.cells[-1].end
        edits.append(TextEdit(Span(line, end, line, end), "".join(f" | {cell}" for cell in missing)))
    return edits
