"""The socket, and the card that tells clients which daemon is behind it."""

import asyncio
import json
import os
import time
from contextlib import suppress

from memoryd import __version__, system
from memoryd.core import Core
from memoryd.server.connection import Connection


class Listener:
    def __init__(self, core: Core) -> None:
        self.last_used = time.monotonic()
        self.socket = core.home.socket
        self._core = core
        self._has_card = False
        self._server: asyncio.Server | None = None
        self._connections: set[Connection] = set()

    async def open(self) -> None:
        home = self._core.home
        if self._server:
            self._server.close()
        card = {"pid": os.getpid(), "version": __version__, "ephemeral": self._core.store.path is None}
        # On a full disk the daemon can still serve reads, and clients can do without the card.
        with suppress(OSError):
            home.card.touch(mode=0o600)
            home.card.write_text(json.dumps(card))
            self._has_card = True
        home.create()
        self.socket = home.socket
        self._server = await asyncio.start_unix_server(self._accept, sock=system.listen(self.socket), backlog=1024)

    async def close(self) -> None:
        home = self._core.home
        if self._server:
            self._server.close()
        # If the home was deleted, these paths may be those of a successor by now.
        if (home.read_card() or {}).get("pid") == os.getpid() or not self._has_card:
            for path in (self.socket, home.card):
                with suppress(OSError):
                    path.unlink()
        await asyncio.gather(*(connection.finish() for connection in self._connections))

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = Connection(self._core, reader, writer)
        self._connections.add(connection)
        self._core.spawn(connection.serve()).add_done_callback(lambda _: self._leave(connection))

    def _leave(self, connection: Connection) -> None:
        self._connections.discard(connection)
        self.last_used = time.monotonic()
