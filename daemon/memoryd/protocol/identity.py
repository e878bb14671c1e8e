"""Params and results of the commands that decide who is asking: accounts, domains, clients and runs."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from memoryd.protocol.base import MAX_BATCH, Folder, Id, Key, Label, Params, Result, Scope

OWNER_BINDING = "__works_root__"

Name = Annotated[str, Meta(min_length=1, max_length=256)]


class Identity(Result, kw_only=True):
    memory_scope: str
    role: Literal["owner", "confined"]
    reason: str
    project_id: str | None


class LoginParams(Params, kw_only=True):
    user_id: Id
    migrate: bool = False


class LoggedIn(Result, kw_only=True):
    """`leftBehind` counts the memories that stay in the anonymous profile and its domains."""

    memory_scope: str
    migrated: int
    left_behind: int


class LoggedOut(Result, kw_only=True):
    memory_scope: str


class DomainCreateParams(Params, kw_only=True):
    name: Name
    id: Id | None = None

    def __post_init__(self) -> None:
        if self.id is not None and not self.id.startswith("pd_"):
            raise ValueError("a domain's `id` starts with pd_")


class DomainRenameParams(Params, kw_only=True):
    id: Id
    name: Name


class DomainDeleteParams(Params, kw_only=True):
    id: Id
    move_to: Scope | None = None
    clear: bool = False

    def __post_init__(self) -> None:
        if self.move_to and self.clear:
            raise ValueError("give `moveTo` or `clear`, not both")


class Domain(Result, kw_only=True):
    """`count` is its active memories, and `files` its workspace files."""

    id: str
    name: str
    memory_scope: str
    count: int
    files: int


class Domains(Result, kw_only=True):
    domains: list[Domain]


class DomainDeleted(Result, kw_only=True):
    deleted: bool
    moved: int
    cleared: int


class RegisterParams(Params, kw_only=True):
    client_id: Id
    name: Label | None = None
    roots: Annotated[list[Folder], Meta(max_length=MAX_BATCH)] | None = None


class BindParams(Params, kw_only=True):
    client_id: Id
    binding: Id | None
    aliases: Annotated[list[Id], Meta(max_length=MAX_BATCH)] | None = None

    def __post_init__(self) -> None:
        if self.binding not in (None, OWNER_BINDING) and not str(self.binding).startswith("pd_"):
            raise ValueError(f"`binding` is null, {OWNER_BINDING} or a domain's id (pd_...)")


class ClientScope(Result, kw_only=True):
    client_id: str
    memory_scope: str


class ClientInfo(ClientScope, kw_only=True):
    name: str | None
    binding: str | None
    aliases: list[str]
    reason: str
    connected: bool


class Clients(Result, kw_only=True):
    clients: list[ClientInfo]


class ActionParams(Params, kw_only=True):
    action: Key
    params: dict[str, Any] | None = None


class RunStartParams(Params, kw_only=True):
    private_domain_id: Id | None = None
    mcp_client_id: Id | None = None


class RunEndParams(Params, kw_only=True):
    run_id: Key


class Run(Result, kw_only=True):
    run_id: str
    memory_scope: str


class LinkParams(Params, kw_only=True):
    root: Folder
    project_id: Id


class Linked(Result, kw_only=True):
    project_id: str
