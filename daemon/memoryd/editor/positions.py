"""Converts between the document library's spans and an editor's positions, in whichever encoding was agreed."""

from lsprotocol import types

from memoryd.document import Span, TextEdit
from memoryd.document.blocks import split_lines

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    """For one version of a buffer. `text` is without a BOM, which some editors send and count."""

    def __init__(self, sent: str, encoding: str) -> None:
        self.text = sent.removeprefix("\ufeff")
        self._bom = sent[: len(sent) - len(self.text)]
        self._lines = split_lines(self.text)
        self._codec, self._width = _UNITS[encoding]

    def range(self, span: Span) -> types.Range:
        return types.Range(self._position(span.line, span.column), self._position(span.end_line, span.end_column))

    def lines(self, first: int, last: int) -> types.Range:
        return self.range(Span(first, 0, last, len(self._line(last))))

    def edits(self, edits: list[TextEdit]) -> list[types.TextEdit]:
        return [types.TextEdit(self.range(edit.span), edit.text) for edit in edits]

    def place(self, position: types.Position) -> tuple[int, int]:
        """The line, from 1, and the column. A position inside a character or past the line's end moves left."""
        line = position.line + 1
        bom = "" if position.line else self._bom
        before = self._encode(bom + self._line(line))[: position.character * self._width]
        return line, len(before.decode(self._codec, "ignore").removeprefix(bom))

    def selected(self, selection: types.Range) -> str:
        (first, start), (last, end) = self.place(selection.start), self.place(selection.end)
        return ("".join(self._lines[first - 1 : last - 1]) + self._line(last)[:end])[start:]

    def _position(self, line: int, column: int) -> types.Position:
        before = (self._bom if line == 1 else "") + self._line(line)[:column]
        return types.Position(line - 1, len(self._encode(before)) // self._width)

    def _line(self, line: int) -> str:
        return self._lines[line - 1].rstrip("\r\n") if line <= len(self._lines) else ""

    def _encode(self, text: str) -> bytes:
        return text.encode(self._codec, "replace")
