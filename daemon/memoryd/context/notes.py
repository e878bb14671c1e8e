"""One item of a block of context: a memory, or something from a project's file."""

from datetime import datetime
from typing import NamedTuple

from memoryd.context import fence
from memoryd.store.memories import Stored, text_of


class Note(NamedTuple):
    """`path` and `line` locate a file's text. `stored` is set if the note is a row of the store. `frame` is what
    the text stands under in its file."""

    text: str
    date: datetime | None
    id: str | None = None
    path: str | None = None
    line: int | None = None
    stored: Stored | None = None
    frame: str = ""

    @staticmethod
    def of(stored: Stored) -> Note:
        record = stored.record
        return Note(text_of(record), record.created_at, stored.id, record.path, record.line, stored)

    @property
    def content(self) -> str:
        """The text without its title, and with all space made single."""
        return " ".join((self.stored.record.content if self.stored else self.text).split())

    def as_item(self) -> str:
        text = f"{self.frame}: {self.text}" if self.frame else self.text
        return fence.item([self.date.date().isoformat()] if self.date else [], text)
