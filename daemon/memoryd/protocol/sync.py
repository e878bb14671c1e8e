"""The params and results of sync."""

from typing import Annotated, Literal

from msgspec import Meta

from memoryd.protocol.base import Folder, Id, Label, Params, Result, Time, Tracked

Direction = Literal["push", "pull", "both"]


class SyncParams(Tracked, kw_only=True):
    direction: Direction = "both"
    remote: Folder | None = None
    dry_run: bool = False


class Synced(Result, kw_only=True):
    """`pushed` and `pulled` count memories, and `conflicts` those of the pulled ones that were also changed here. The
    `other` counts are of domains, projects and workspace files. `warnings` name what was passed over."""

    pushed: int = 0
    pulled: int = 0
    conflicts: int = 0
    other_pushed: int = 0
    other_pulled: int = 0
    warnings: list[str] = []


class SyncSetupParams(Params, kw_only=True):
    """An access key or an interval that is left out stays as it was, the key only for the same `endpoint`."""

    remote: Folder
    user_id: Id | None = None
    migrate: bool = True
    interval_minutes: Annotated[float, Meta(ge=0)] | None = None
    endpoint: Label | None = None
    region: Label | None = None
    access_key_id: Label | None = None
    secret_access_key: Label | None = None
    session_token: Annotated[str, Meta(max_length=16384)] | None = None


class SyncSetUp(Result, kw_only=True):
    """`adopted` says that the remote had this user already. `otherUsers` are the other ids that it has."""

    remote: str
    user_id: str
    memory_scope: str
    adopted: bool
    migrated: int
    other_users: list[str]


class RemoteCount(Result, kw_only=True):
    memory_scope: Label
    count: int


class RemoteMeta(Result, kw_only=True):
    """The remote's `meta.json`, as the last machine that pushed saw things. It counts memories in any state."""

    format_version: int
    user_id: Id
    updated_at: Time
    total_memories: int
    scopes: list[RemoteCount]


class SyncStatusParams(Params, kw_only=True):
    """With `fetch` false, the remote is not asked."""

    fetch: bool = True


class SyncStatus(Result, kw_only=True):
    """`lastError` is that of the latest sync, if it failed. `metaError` says why the remote could not be asked now."""

    remote: str | None
    endpoint: str | None
    region: str | None
    has_credentials: bool
    interval_minutes: float
    user_id: str | None
    running: bool
    last_sync: Time | None = None
    last_result: Synced | None = None
    last_error: str | None = None
    meta: RemoteMeta | None = None
    meta_error: str | None = None
