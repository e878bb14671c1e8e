"""Reads the rows of the workflow table, with the place of each cell."""

import re
from typing import NamedTuple

from memoryd.document.blocks import Block
from memoryd.document.escaping import split_hidden, unescape
from memoryd.document.model import Status
from memoryd.document.times import read_time, refine
from memoryd.document.words import Column, read_column, read_status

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
    rows: list["Row"]
    lines: list[int]
    """Every line of the table, the header too."""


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


def read_tables(lines: list[str], blocks: list[Block]) -> list[Table]:
    """The tables of steps among the blocks. Rows that a blank line cut off still belong to the table above."""
    tables: list[Table] = []
    for block in blocks:
        if block.kind not in ("rows", "paragraph"):
            continue
        indexes = [index for index in range(block.start, block.end) if _PIPE.search(lines[index])]
        if block.kind == "paragraph" and not any(_is_table_line(lines[index]) for index in indexes):
            continue
        for index in indexes:
            is_rule = _RULE.fullmatch(lines[index])
            cells = split_cells(lines[index])
            named = {column: at for at, cell in enumerate(cells[:_WIDEST]) if (column := read_column(cell.text))}
            is_header = not is_rule and (
                (index + 1 < block.end and _RULE.fullmatch(lines[index + 1]) and not _has_status(cells))
                or (not tables and "status" in named)
            )
            if is_header and "status" in named:
                named.setdefault("step", int(named["status"] == 0))
                tables.append(Table(named, len(cells), [], []))
            elif is_header or not tables:
                tables.append(Table({"step": 0, "status": 1, "time": 2}, len(cells), [], []))
            tables[-1].lines.append(index)
            if not is_header and not is_rule and any(cell.text for cell in cells):
                tables[-1].rows.append(Row(index, cells, tables[-1].columns))
    return [table for table in tables if _lists_steps(table, lines)]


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


def _has_status(cells: list[Cell]) -> bool:
    return any(read_status(cell.text) for cell in cells[1:])


def _is_table_line(line: str) -> bool:
    return bool(_RULE.fullmatch(line)) or _has_status(split_cells(line))


def _lists_steps(table: Table, lines: list[str]) -> bool:
    header = {read_column(cell.text) for cell in split_cells(lines[table.lines[0]])}
    return header >= {"step", "status"} or any(row.status for row in table.rows)
