"""Carries an MCP agent's standard input and output to the daemon, which is the server."""

import os
import sys
from collections.abc import Iterator

from memoryd.client.forwarder import Forwarder
from memoryd.client.handshake import REGISTER, Handshake
from memoryd.framing import MAX_FRAME, Oversized
from memoryd.home import Home
from memoryd.integration import working_folder

_GLIMPSE = 512


def forward(client: str, root: str | None = None) -> int:
    # An editor with no folder open passes its variable for one unexpanded.
    folder = working_folder(root if root and os.path.isdir(root) else None)
    handshake = Handshake([(REGISTER, {"clientId": client}), ("agent_mcp_open", {"folder": folder})])
    return Forwarder(Home(), handshake, _write).run(_read())


def _read() -> Iterator[bytes | Oversized]:
    """One message a line. `sys.stdin` is not used, since Python cannot exit while a thread waits on it."""
    with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
        while line := stream.readline(MAX_FRAME + 1):
            if len(line) <= MAX_FRAME or line.endswith(b"\n"):
                yield from filter(None, [line.strip()])
                continue
            length, end = len(line), line[-_GLIMPSE:]
            while not end.endswith(b"\n") and (more := stream.readline(MAX_FRAME)):
                length, end = length + len(more), (end + more)[-_GLIMPSE:]
            yield Oversized(length, line[:_GLIMPSE] + end)


def _write(body: bytes) -> None:
    sys.stdout.buffer.write(body + b"\n")
    sys.stdout.buffer.flush()
