"""Params and results of the commands that open the HTTP listener to clients."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta

from memoryd.protocol.base import MAX_BATCH, Folder, Id, Params, Result


class TokenParams(Params, kw_only=True):
    client_id: Id
    roots: Annotated[list[Folder], Meta(max_length=MAX_BATCH)] = []


class Token(Result, kw_only=True):
    """`baseUrl` is what an OpenAI client takes as its base URL, and `rpcUrl` takes JSON-RPC requests."""

    token: str
    base_url: str
    rpc_url: str


class RevokeParams(Params, kw_only=True):
    client_id: Id


class Revoked(Result, kw_only=True):
    revoked: bool


class TokenInfo(Result, kw_only=True):
    client_id: str
    roots: list[str]
    created_at: datetime


class Tokens(Result, kw_only=True):
    """`baseUrl` is null while the listener is off, and `problem` says why if it should be on."""

    tokens: list[TokenInfo]
    base_url: str | None
    problem: str | None
