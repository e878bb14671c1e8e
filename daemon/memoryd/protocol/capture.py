"""Params and results of automatic capture, and of reviewing the memories that may replace one another."""

from typing import Any, Literal

from memoryd.protocol.base import (
    MAX_RESULTS,
    Count,
    Key,
    Level,
    Params,
    Placed,
    Result,
    Time,
    check_count,
    check_metadata,
    check_text,
    check_time,
)
from memoryd.protocol.memories import Memory

Role = Literal["user", "assistant"]
Preset = Literal["coding", "writing"]
EventType = Literal[
    "task_completed",
    "feature_implemented",
    "decision_made",
    "preference_expressed",
    "error_resolved",
    "milestone_reached",
]


class DialogParams(Placed, kw_only=True):
    role: Role
    content: str
    level: Level | None = None
    preset: Preset = "coding"
    timestamp: Time | None = None

    def __post_init__(self) -> None:
        check_text("content", self.content)
        check_time("timestamp", self.timestamp)


class EventParams(Placed, kw_only=True):
    type: EventType
    data: dict[str, Any]
    level: Level | None = None
    timestamp: Time | None = None

    def __post_init__(self) -> None:
        check_metadata("data", self.data)
        check_time("timestamp", self.timestamp)


class Captured(Result, kw_only=True):
    """`memories` holds the new ones only. `redacted` counts the secrets that were taken out of what was given."""

    memories: list[Memory]
    redacted: int = 0


class ExtractParams(Params, kw_only=True):
    content: str
    role: Role = "user"
    preset: Preset = "coding"

    def __post_init__(self) -> None:
        check_text("content", self.content)


class Extract(Result, kw_only=True):
    """`everywhere` says that it is a preference for all projects."""

    content: str
    title: str
    category: str
    confidence: float
    tags: list[str]
    everywhere: bool


class Extracted(Result, kw_only=True):
    candidates: list[Extract]
    redacted: int = 0


class PairsParams(Placed, kw_only=True):
    limit: Count = 50

    def __post_init__(self) -> None:
        check_count("limit", self.limit, MAX_RESULTS)


class Pair(Result, kw_only=True):
    """`likelihood`, from 0 to 1, is that of the newer memory replacing the older."""

    older: Memory
    newer: Memory
    likelihood: float


class Pairs(Result, kw_only=True):
    """`total` counts the pairs beyond `limit` too."""

    pairs: list[Pair]
    total: int


class SettleParams(Placed, kw_only=True):
    older: Key
    newer: Key
    keep: Literal["newer", "older", "both"]


class Settled(Result, kw_only=True):
    """`superseded` is the id of the memory that is now hidden, if any."""

    superseded: str | None
