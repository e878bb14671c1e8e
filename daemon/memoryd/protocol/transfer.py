"""The params and results of export and import."""

import os
from typing import Literal

from memoryd.protocol.base import Folder, Result, Scope, Tracked

Format = Literal["jsonl", "markdown"]


class TransferParams(Tracked, kw_only=True):
    """`path` is absolute. With no `format`, a folder or a name that ends in `.md` means Markdown."""

    path: Folder
    memory_scope: Scope | None = None
    format: Format | None = None

    def __post_init__(self) -> None:
        if not os.path.isabs(self.path) or "\0" in self.path:
            raise ValueError("`path` must be an absolute path, since the daemon does not share your working folder")


class Exported(Result, kw_only=True):
    """`count` is the memories, in any state. `files` is the workspace files."""

    count: int
    files: int


class Skipped(Result, kw_only=True):
    """`file` is set for a note in a folder."""

    line: int
    reason: str
    file: str | None = None


class Imported(Result, kw_only=True):
    """`older` counts those of the `unchanged` records that went into a memory's history. `skipped` lists the first
    10,000 of `skippedCount`. `scopes` says how many records each partition was given."""

    created: int = 0
    updated: int = 0
    unchanged: int = 0
    older: int = 0
    redacted: int = 0
    files: int = 0
    skipped: list[Skipped] = []
    skipped_count: int = 0
    scopes: dict[str, int] = {}
