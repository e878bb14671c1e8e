"""A memory, and the params and results of the commands that write and read memories."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType

from memoryd.protocol.base import (
    MAX_BATCH,
    MAX_RESULTS,
    Count,
    Key,
    Label,
    Level,
    Params,
    Placed,
    Result,
    Scope,
    Time,
    check_count,
    check_metadata,
    check_text,
    check_time,
    is_scope,
)

State = Literal["active", "superseded", "archived"]
Source = Literal["dialog", "tool", "system", "user", "file"]
Change = Literal["created", "updated", "archived", "superseded", "restored", "deleted"]
Confidence = Annotated[float, Meta(ge=0, le=1)]
Tags = Annotated[list[Annotated[str, Meta(max_length=256)]], Meta(max_length=256)]


class Record(Result, kw_only=True):
    """All that a version of a memory holds."""

    content: str
    level: Level = "global"
    project_id: str | None = None
    session_id: str | None = None
    title: str | None = None
    tags: list[str] = []
    category: str | None = None
    source: Source = "user"
    speaker: str | None = None
    confidence: float = 1.0
    state: State = "active"
    superseded_by: str | None = None
    captured: bool = False
    path: str | None = None
    line: int | None = None
    metadata: dict[str, Any] = {}
    created_at: Time
    updated_at: Time


class Memory(Record, kw_only=True):
    """`captured` says that memoryd chose to keep it, not a person. `path` and `line` locate a file's text."""

    id: str
    memory_scope: str
    access_count: int = 0
    last_accessed: Time | None = None


class IndexParams(Placed, kw_only=True):
    content: str
    id: Key | None = None
    level: Level | None = None
    title: Label | None = None
    tags: Tags | None = None
    category: Label | None = None
    source: Source | None = None
    speaker: Label | None = None
    confidence: Confidence | None = None
    created_at: Time | None = None
    metadata: dict[str, Any] | None = None
    supersedes: Key | Annotated[list[Key], Meta(max_length=MAX_BATCH)] | None = None

    def __post_init__(self) -> None:
        _check_content(self.content)
        check_time("createdAt", self.created_at)
        if self.metadata:
            self.metadata, self.memory_scope = _take_scope(self.metadata, self.memory_scope)


class Indexed(Result, kw_only=True):
    id: str
    memory_scope: str
    status: Literal["created", "updated", "duplicate"]
    redacted: int = 0


class BatchParams(Placed, kw_only=True):
    memories: list[IndexParams]

    def __post_init__(self) -> None:
        check_count("memories", len(self.memories), MAX_BATCH)


class BatchIndexed(Result, kw_only=True):
    results: list[Indexed]


class IdParams(Placed, kw_only=True):
    id: Key


class UpdateParams(IdParams, kw_only=True):
    content: str | UnsetType = UNSET
    level: Level | UnsetType = UNSET
    title: Label | UnsetType | None = UNSET
    tags: Tags | UnsetType = UNSET
    category: Label | UnsetType | None = UNSET
    source: Source | UnsetType = UNSET
    speaker: Label | UnsetType | None = UNSET
    confidence: Confidence | UnsetType = UNSET
    state: State | UnsetType = UNSET
    created_at: Time | UnsetType = UNSET
    metadata: dict[str, Any] | UnsetType = UNSET

    def __post_init__(self) -> None:
        if self.content is not UNSET:
            _check_content(self.content)
        check_time("createdAt", self.created_at)
        if self.metadata is not UNSET:
            self.metadata, self.memory_scope = _take_scope(self.metadata, self.memory_scope)


class Updated(Memory, kw_only=True):
    redacted: int = 0


class RestoreParams(IdParams, kw_only=True):
    version: Key | None = None


class Deleted(Result, kw_only=True):
    deleted: bool


class Version(Memory, kw_only=True):
    """A memory as it was after one change."""

    version: str
    parents: list[str]
    change: Change


class History(Result, kw_only=True):
    versions: list[Version]


class Filtered(Placed, kw_only=True):
    """The filters that listing and search share."""

    level: Level | None = None
    tags: Tags | None = None
    state: State = "active"


class ListParams(Filtered, kw_only=True):
    limit: Count = 50
    cursor: Key | None = None

    def __post_init__(self) -> None:
        check_count("limit", self.limit, MAX_RESULTS)


class Page(Result, kw_only=True):
    memories: list[Memory]
    next_cursor: str | None


class Stats(Result, kw_only=True):
    total_memories: int
    tag_counts: dict[str, int]
    project_counts: dict[str, int]


class ScopeCount(Result, kw_only=True):
    """`count` is the active memories; `inactive` the archived and superseded ones."""

    memory_scope: str
    count: int
    inactive: int


class ScopeSummary(Result, kw_only=True, omit_defaults=True):
    """`files` counts the workspace files of each partition that has any, and is absent if none has."""

    scopes: list[ScopeCount]
    files: dict[str, int] = {}


class ClearParams(Params, kw_only=True):
    memory_scope: Scope


class Cleared(Result, kw_only=True):
    deleted: int


class MoveParams(Params, kw_only=True, rename={"source": "from"}):
    source: Scope
    to: Scope
    ids: list[Key] | None = None


class Moved(Result, kw_only=True):
    """`renamed` maps each id that was taken at the destination to the id that its memory has now."""

    moved: int
    renamed: dict[str, str]


class SubscribeParams(Placed, kw_only=True):
    since: Key | None = None


class SubscriptionId(Result, kw_only=True):
    """`subscription` is the same whenever the same place is subscribed to."""

    subscription: str


class Subscribed(SubscriptionId, kw_only=True):
    """`fresh` says that nothing is replayed, because `since` was absent or is no clock of this partition."""

    clock: str
    fresh: bool
    memory_scope: str


class Changed(SubscriptionId, kw_only=True):
    """`reset` says that the subscription now follows another partition, or that its own was renamed: read it anew."""

    clock: str
    memory_scope: str
    change: Change | Literal["reset"]
    ids: list[str]


def _check_content(content: str) -> None:
    check_text("content", content)
    if not content or content.isspace():
        raise ValueError("`content` is empty")


def _take_scope(metadata: dict[str, Any], named: str | None) -> tuple[dict[str, Any], str | None]:
    """A copy of the metadata without `memoryScope`, and the partition that either of the two fields names."""
    metadata = dict(metadata)
    inside = metadata.pop("memoryScope", None)
    check_metadata("metadata", metadata)
    if inside is None:
        return metadata, named
    if not is_scope(inside):
        raise ValueError("`metadata.memoryScope` is not a partition")
    if named not in (None, inside):
        raise ValueError("`memoryScope` and `metadata.memoryScope` name different partitions")
    return metadata, str(inside)
