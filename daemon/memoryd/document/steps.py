"""The edits that keep the workflow table: finding the row that a caller means, and setting its status and time."""

import re

from memoryd.document import words
from memoryd.document.entries import require_text
from memoryd.document.escaping import Hidden, escape, split_hidden, write_hidden
from memoryd.document.layout import Layout
from memoryd.document.model import Change, LanguageCode, Span, Status, TextEdit
from memoryd.document.splicing import append_blocks, apply_edits, insert_after, insert_lines, last_block
from memoryd.document.tables import Row, Table
from memoryd.document.times import now, read_time, write_time
from memoryd.errors import BadParams, Conflict

_LINK = re.compile(r"\[([^\[\]]+)\]\([^()]*\)")


def update_workflow(text: str | Layout, step: str, status: Status, timestamp: str | None = None) -> Change:
    """Sets the status and time of a step's row, or adds the row. A name that could mean several is a `Conflict`."""
    require_text(step=step)
    layout = Layout.of(text)
    return write_step(layout, _find_row(layout, step) or next(reversed(layout.tables), None), step, status, timestamp)


def write_step(layout: Layout, place: Row | Table | None, step: str, status: Status, timestamp: str | None) -> Change:
    """Writes into a row, at the end of a table, or with no `place` into a new table."""
    language = layout.language if layout.blocks else words.language_of(step)
    labels = words.status_labels(language)
    if status not in labels:
        raise BadParams(f"status must be one of {', '.join(labels)}")
    row = place if isinstance(place, Row) else None
    cells: dict[words.Column, str] = {
        "step": escape(step, "|｜"),
        "status": words.with_status(row.text("status") if row else "", labels[status]),
        "time": _with_time(row.text("time") if row else "", timestamp or now()),
    }
    if row:
        edits = _update_row(row, cells)
    elif isinstance(place, Table):
        edits = [_add_row(layout, place, cells)]
    else:
        table = [*table_header(language), _write_row(list(cells.values()))]
        if part := layout.find("workflow"):
            edits = [insert_after(layout, last_block(part), table)]
        else:
            edits = [append_blocks(layout, [f"## {words.managed_headings(language)['workflow']}", "", *table])]
    return Change(apply_edits(layout.text, edits), edits)


def step_key(step: str) -> str:
    return words.plain(_LINK.sub(r"\1", step).strip("*_` "))


def step_blocks(layout: Layout) -> set[int]:
    """The lines of the tables that hold nothing but steps, and so can be compared row by row."""
    tables = (table for table in layout.tables if all(row.step and row.status for row in table.rows))
    return {line for table in tables for line in table.lines}


def table_header(language: LanguageCode) -> list[str]:
    return [_write_row([names[0] for names in words.languages()[language].columns.values()]), "|------|------|------|"]


def _find_row(layout: Layout, step: str) -> Row | None:
    """Of rows that one table repeats under the same full name, the last is the current one."""
    rows = [(table, row) for table in layout.tables for row in table.rows if row.step]
    wanted = _path_key(step)
    found = (
        [each for each in rows if each[1].step == step]
        or [each for each in rows if step_key(each[1].step) == step_key(step)]
        or [each for each in rows if _path_key(_full_name(*each)) == wanted]
    )
    found = [each for each in found if _path_key(_full_name(*each)) == wanted] or found
    names = {(table.lines[0], _full_name(table, row)): row for table, row in found}
    if len(names) > 1:
        choices = ", ".join(f'"{name}" (line {row.line + 1})' for (_, name), row in list(names.items())[:10])
        raise Conflict(f"several steps have this name; give one's full name, or rename it in the file: {choices}")
    return found[-1][1] if found else None


def _full_name(table: Table, row: Row) -> str:
    """The step after its heading and the user's cells to its left, such as "Backend / Tests"."""
    left = (cell.text for at, cell in enumerate(row.cells[: row.columns["step"]]) if at not in row.columns.values())
    return " / ".join(filter(None, [table.heading, *left, row.step]))


def _path_key(name: str) -> list[str]:
    return [step_key(each) for each in name.split("/")]


def _with_time(cell: str, timestamp: str) -> str:
    """The cell with another time. A remark after the old time stays, and so do words that stand in place of one."""
    shown, exact = write_time(timestamp)
    old = split_hidden(cell)[0]
    start = len(old) - len(old.lstrip("*_`"))
    if found := read_time(old, start):
        shown = old[:start] + shown + old[found[1] :]
    elif not words.is_placeholder(old):
        return cell
    return shown + write_hidden(Hidden(timestamp=exact))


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
