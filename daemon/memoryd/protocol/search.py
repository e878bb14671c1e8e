"""Params and results of search, and of the commands that look after the model and the indexes."""

from typing import Literal

from memoryd.protocol.base import (
    MAX_BATCH,
    MAX_RESULTS,
    Count,
    Folder,
    Params,
    Result,
    Scope,
    Time,
    Tracked,
    check_count,
    check_text,
)
from memoryd.protocol.memories import Filtered, Memory

Backend = Literal["sqlite-vec", "light"]


class SearchParams(Filtered, kw_only=True):
    query: str = ""
    since: Time | None = None
    until: Time | None = None
    limit: Count = 10
    memory_scopes: list[Scope] | None = None
    count_access: bool = True

    def __post_init__(self) -> None:
        check_text("query", self.query)
        check_count("limit", self.limit, MAX_RESULTS)
        check_count("memoryScopes", len(self.memory_scopes or ()), MAX_BATCH)
        if not (self.query.strip() or self.tags):
            raise ValueError("`query` may be empty only with `tags`")
        if self.memory_scopes is not None and (self.memory_scope or self.run_id):
            raise ValueError("`memoryScopes` does not go with `memoryScope` or `runId`")


class Match(Result, kw_only=True):
    """Why a memory was found. `meaning` is its cosine to the query and `keywords` the share of the query's words that
    it holds, rare words counting more. `boosts` is what else added to its score, by name."""

    meaning: float | None = None
    keywords: float = 0
    boosts: dict[str, float] = {}


class Hit(Memory, kw_only=True):
    score: float
    match: Match


class Found(Result, kw_only=True):
    results: list[Hit]
    mode: Literal["hybrid", "keyword"]
    pending: int


class EmbeddingStatus(Result, kw_only=True):
    ready: bool
    state: Literal["missing", "downloading", "building", "loading", "ready", "failed"]
    model: str
    dimensions: int | None
    backend: Backend
    pending: int
    progress: float | None
    error: str | None


class PrepareParams(Tracked, kw_only=True):
    source: Folder | None = None


class BackendParams(Params, kw_only=True):
    backend: Backend


class RebuildParams(Params, kw_only=True):
    memory_scope: Scope | None = None
