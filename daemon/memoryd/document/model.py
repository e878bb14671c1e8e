"""What a document holds, in the shape that it has on the wire. Lines count from 1, and `end_line` is included."""

from typing import Any, Literal

import msgspec

Kind = Literal["info", "preferences", "choices", "workflow", "params", "custom"]
Status = Literal["pending", "in_progress", "completed", "skipped", "failed"]
LanguageCode = Literal["en", "zh"]


class Entry(msgspec.Struct, rename="camel"):
    id: str
    content: str
    category: str | None
    source: str | None
    metadata: dict[str, Any]
    timestamp: str | None
    line: int
    end_line: int


class Section(msgspec.Struct, rename="camel"):
    """A heading, with the entries right under it. Its lines take in its subsections.

    Entries above the first heading are in a section of level 0 with no name.
    """

    name: str
    kind: Kind
    protected: bool
    entries: list[Entry]
    level: int
    line: int
    end_line: int


class Step(msgspec.Struct, rename="camel"):
    step: str
    status: Status
    timestamp: str | None
    line: int


class Snapshot(msgspec.Struct, rename="camel"):
    timestamp: str
    params: dict[str, Any]
    line: int
    end_line: int


class Document(msgspec.Struct, rename="camel"):
    title: str
    description: str
    info: dict[str, Any]
    updated_at: str | None
    language: LanguageCode
    sections: list[Section]
    workflow: list[Step]
    params: list[Snapshot]


class Span(msgspec.Struct, rename="camel", frozen=True, order=True):
    """A stretch of text. Columns count code points from 0, and the end column is left out."""

    line: int
    column: int
    end_line: int
    end_column: int


class TextEdit(msgspec.Struct, frozen=True):
    span: Span
    text: str


class Change(msgspec.Struct):
    """The outcome of an edit: the new text, and the replacements that lead to it from the old one."""

    text: str
    edits: list[TextEdit]
    id: str | None = None
    """The id of the entry that was appended or updated."""
    removed: list[str] = []
    """The texts that were removed."""
