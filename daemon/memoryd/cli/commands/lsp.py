"""`memoryd lsp`, the language server that editors start."""

import argparse
import os
import select
import sys
from collections.abc import Iterator

from memoryd.cli.parsing import Arguments, Commands
from memoryd.client.forwarder import Forwarder
from memoryd.client.handshake import REGISTER, Handshake
from memoryd.framing import STALL_SECONDS, Frames, Oversized, frame
from memoryd.home import Home


def register(commands: Commands) -> None:
    parser = commands.add("lsp", run)
    parser.add_argument("--client", metavar="ID", help="confine the editor to this client's partition")
    parser.add_argument("--stdio", action="store_true", help="accepted and ignored")
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)


def run(arguments: Arguments) -> int:
    """Serve an editor on standard input and output."""
    handshake = Handshake([] if arguments.client is None else [(REGISTER, {"clientId": arguments.client})])
    return Forwarder(Home(), handshake, _write).run(_read())


def _read() -> Iterator[bytes | Oversized]:
    frames = Frames()
    while data := os.read(sys.stdin.fileno(), 1 << 18):
        frames.feed(data)
        yield from iter(frames.next, None)
        if frames.is_overdue and not select.select([sys.stdin], [], [], STALL_SECONDS)[0]:
            yield frames.refuse()


def _write(body: bytes) -> None:
    sys.stdout.buffer.write(frame(body))
    sys.stdout.buffer.flush()
