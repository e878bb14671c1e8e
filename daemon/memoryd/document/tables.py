"""Reads the rows of the workflow table, with the place of each cell."""

import re
from typing import NamedTuple

from memoryd.document.blocks import Block
from memoryd.document.escaping import split_hidden, unescape
from memoryd.document.model import Status
from memoryd.document.times import read_time, refine
from memoryd.document.words import Column, is_listed, read_column, read_status

_PIPE = re.compile(r"(?<!\\)[|｜]")
_RULE = re.compile(r"[\s|｜:]*-[-\s|｜:]*")
_WIDEST = 20


class Cell(NamedTuple):
    text: str
    start: int
    end: int


class Table(NamedTuple):
    columns: dict[Column, int]
    width: int
    rows: list[Row]
    lines: list[int]
    """Every line of the table, the header too."""
    heading: str = ""
    """The user's own heading above it, which tells its steps from those of another table."""


class Row(NamedTuple):
    line: int
    cells: list[Cell]
    columns: dict[Column, int]

    def cell(self, column: Column) -> Cell | None:
        index = self.columns.get(column, len(self.cells))
        return self.cells[index] if index < len(self.cells) else None

    def text(self, column: Column) -> str:
        cell = self.cell(column)
        return cell.text if cell else ""

    @property
    def step(self) -> str:
        return unescape(self.text("step").replace("\\|", "|"))

    @property
    def status(self) -> Status | None:
        return read_status(self.text("status"))

    @property
    def timestamp(self) -> str | None:
        shown, hidden = split_hidden(self.text("time"))
        found = read_time(shown.lstrip("*_`"))
        return refine(found[0], hidden.timestamp) if found else None


def read_tables(lines: list[str], blocks: list[Block], heading: str = "") -> list[Table]:
    """The tables of steps among the blocks."""
    tables = []
    for header, indexes in _grids(lines, blocks):
        body = {at: split_cells(lines[at]) for at in indexes[bool(header) :] if not _RULE.fullmatch(lines[at])}
        body = {at: cells for at, cells in body.items() if any(cell.text for cell in cells)}
        width = len(header) or max(map(len, body.values()), default=0)
        texts = [
            [cells[at].text for cells in body.values() if at < len(cells) and cells[at].text]
            for at in range(min(width, _WIDEST))
        ]
        if columns := _columns(header[:_WIDEST], texts):
            rows = [Row(at, cells, columns) for at, cells in body.items()]
            tables.append(Table(columns, width, rows, indexes, heading))
    return tables


def split_cells(line: str) -> list[Cell]:
    """The cells of a row. A cell's place leaves out the padding around its text."""
    pipes = [match.start() for match in _PIPE.finditer(line)]
    cells = []
    for before, after in zip([-1, *pipes], [*pipes, len(line)], strict=True):
        padded = line[before + 1 : after]
        text = padded.strip()
        start = before + 1 + (padded.index(text) if text else min(1, len(padded)))
        if text or (before >= 0 and after < len(line)):
            cells.append(Cell(text, start, start + len(text)))
    return cells


def _grids(lines: list[str], blocks: list[Block]) -> list[tuple[list[str], list[int]]]:
    """The header, if any, and the lines of each table. Rows that a blank line cut off belong to the table above."""
    grids: list[tuple[list[str], list[int]]] = []
    is_open = False
    for block in blocks:
        if block.kind not in ("rows", "paragraph"):
            continue
        indexes = [index for index in range(block.start, block.end) if _PIPE.search(lines[index])]
        if block.kind == "paragraph" and not any(_is_table_line(lines[index]) for index in indexes):
            is_open = False
            continue
        for index in indexes:
            texts = [cell.text for cell in split_cells(lines[index])]
            is_ruled = index + 1 < block.end and _RULE.fullmatch(lines[index + 1])
            # A rule further down only groups the rows, while a header may well say "Done?".
            is_header = not _RULE.fullmatch(lines[index]) and (
                (is_ruled and (index == indexes[0] or not any(map(read_status, texts[1:]))))
                or (not is_open and "status" in map(read_column, texts))
            )
            if is_header or not is_open:
                grids.append((texts if is_header else [], []))
            grids[-1][1].append(index)
            is_open = True
    return grids


def _is_table_line(line: str) -> bool:
    """Prose that lists several statuses between pipes is a legend."""
    return bool(_RULE.fullmatch(line)) or len({read_status(cell.text) for cell in split_cells(line)[1:]} - {None}) == 1


def _columns(header: list[str], texts: list[list[str]]) -> dict[Column, int] | None:
    """Where the header does not name the step or the status, the `texts` of each column tell. None if it has no steps.

    Dates under an unknown header may be deadlines, so only a table without a header has its time guessed.
    """
    columns = {column: at for at, name in enumerate(header) if (column := read_column(name))}
    if "step" in columns and "status" in columns:
        return columns
    names = header or [""] * len(texts)
    statuses = [sum(read_status(text) is not None for text in column) for column in texts]
    free = [at for at in range(len(texts)) if at not in columns.values()]
    likely = (at for at in free if (at or "step" in columns) and 2 * statuses[at] >= len(texts[at]))
    status = columns.get("status", max(likely, key=statuses.__getitem__, default=None))
    if status is None or not statuses[status]:
        return None
    if "step" not in columns:
        steps = [at for at in free if at != status and any(map(_could_be_step, texts[at]))]
        step = min(steps, key=lambda at: _is_numbering(names[at], texts[at]), default=None)
        if step is None or (step and all(statuses[:step]) and is_listed(names[step], "legend")):
            return None
        columns["step"] = step
    is_third_free = not header and len(texts) > 2 and 2 not in (status, columns["step"])
    if is_third_free and (not texts[2] or any(map(read_time, texts[2]))):
        columns["time"] = 2
    return columns | {"status": status}


def _could_be_step(text: str) -> bool:
    return any(map(str.isalnum, text)) and not read_status(text)


def _is_numbering(name: str, texts: list[str]) -> bool:
    return is_listed(name, "numbering") or all(read_time(text) or not any(map(str.isalpha, text)) for text in texts)
