"""What a daemon says about itself."""

from memoryd.protocol.base import Folder, Params, Result


class DaemonStatus(Result, kw_only=True):
    version: str
    pid: int
    home: str
    socket: str
    ephemeral: bool
    connections: int
    rss_bytes: int


class Check(Result, kw_only=True):
    name: str
    ok: bool
    detail: str


class Checks(Result, kw_only=True):
    checks: list[Check]


class BackupParams(Params, kw_only=True):
    path: Folder


class BackedUp(Result, kw_only=True):
    path: str
    count: int
