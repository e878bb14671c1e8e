"""The lines of an export, and the checks that any record from outside must pass."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta

from memoryd.errors import BadParams, Limit
from memoryd.memories.writing import clean_tags
from memoryd.protocol.base import (
    EXPLANATIONS,
    Folder,
    Id,
    Key,
    Label,
    Level,
    Result,
    Scope,
    check_metadata,
    check_text,
    check_time,
    is_scope,
)
from memoryd.protocol.identity import Name
from memoryd.protocol.memories import Confidence, Record, Source, State, Tags
from memoryd.protocol.transfer import Format, TransferParams

VERSION = 1
MARKDOWN_SUFFIXES = (".md", ".markdown")

# All that reading one record can raise.
FAULTS = (ValueError, msgspec.MsgspecError, RecursionError, OverflowError, BadParams, Limit)

Progress = Callable[[float | None], object]

_LONGEST_REASON = 300


class MemoryLine(Result, kw_only=True):
    """A memory as a file gives it. Only `content` is needed, and unknown fields are ignored."""

    content: str
    format_version: int | None = None
    id: Key | None = None
    memory_scope: Scope | None = None
    level: Level | None = None
    project_id: Id | None = None
    session_id: Key | None = None
    title: Label | None = None
    tags: Tags | None = None
    category: Label | None = None
    source: Source | None = None
    speaker: Label | None = None
    confidence: Confidence | None = None
    state: State | None = None
    superseded_by: Key | None = None
    captured: bool | None = None
    path: Folder | None = None
    line: int | None = None
    metadata: dict[str, Any] | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None
    access_count: Annotated[int, Meta(ge=0, lt=1 << 53)] | None = None
    last_accessed: datetime | None = None

    def __post_init__(self) -> None:
        check_text("content", self.content)
        if not self.content.strip():
            raise ValueError("`content` is empty")
        if self.metadata:
            inside = self.metadata.pop("memoryScope", None)
            check_metadata("metadata", self.metadata)
            if inside is not None and not is_scope(inside):
                raise ValueError("`metadata.memoryScope` is not a partition")
            # An export repeats the partition in the metadata, where someone who edits the file will overlook it.
            self.memory_scope = self.memory_scope or inside
        if (self.level == "project" and not self.project_id) or (self.level == "session" and not self.session_id):
            raise ValueError(f"`level` is {self.level}, but there is no `{self.level}Id`")
        self.created_at, self.updated_at = _zoned("createdAt", self.created_at), _zoned("updatedAt", self.updated_at)
        self.last_accessed = _zoned("lastAccessed", self.last_accessed)

    def record(self, now: datetime) -> Record:
        return Record(
            content=self.content,
            level=self.level or ("project" if self.project_id else "session" if self.session_id else "global"),
            project_id=self.project_id,
            session_id=self.session_id,
            title=self.title,
            tags=clean_tags(self.tags or ()),
            category=self.category,
            source=self.source or "user",
            speaker=self.speaker,
            confidence=1.0 if self.confidence is None else self.confidence,
            state=self.state or "active",
            superseded_by=self.superseded_by,
            captured=bool(self.captured),
            path=self.path,
            line=self.line,
            metadata=self.metadata or {},
            created_at=self.created_at or self.updated_at or now,
            updated_at=self.updated_at or self.created_at or now,
        )


class DomainLine(Result, kw_only=True, tag="domain"):
    format_version: int = VERSION
    memory_scope: Scope
    name: Name


class ProjectLine(Result, kw_only=True, tag="project"):
    """All ids of one project, and the origins of its repository."""

    format_version: int = VERSION
    ids: Annotated[list[Id], Meta(min_length=1, max_length=1000)]
    origins: Annotated[list[Folder], Meta(max_length=1000)] = []


class WorkspaceLine(Result, kw_only=True, tag="workspace"):
    format_version: int = VERSION
    memory_scope: Scope
    project_id: Id
    text: str


Line = MemoryLine | DomainLine | ProjectLine | WorkspaceLine


class Item(NamedTuple):
    """What stood at one place of a source: a line, or the reason that it is none. `done` is the fraction read."""

    number: int
    value: Line | str
    done: float
    file: str | None = None


def format_of(params: TransferParams) -> Format:
    path = Path(params.path)
    return params.format or ("markdown" if path.suffix.lower() in MARKDOWN_SUFFIXES or path.is_dir() else "jsonl")


def reason_for(fault: BaseException) -> str:
    """Why a record was refused, for the person who has the file open."""
    if isinstance(fault, UnicodeError):
        return "it is not UTF-8; save the file as UTF-8"
    if isinstance(fault, RecursionError):
        return "it is nested too deeply"
    reason = str(fault)
    for pattern, explanation in EXPLANATIONS.items():
        reason = reason.replace(f"`str` matching regex {pattern!r}", explanation)
    return reason.replace("`$.", "`")[:_LONGEST_REASON]


def _zoned(field: str, time: datetime | None) -> datetime | None:
    """A time with no zone is taken as UTC, so that it means the same on every machine."""
    if time is None:
        return None
    time = time if time.tzinfo else time.replace(tzinfo=UTC)
    check_time(field, time)
    return time
