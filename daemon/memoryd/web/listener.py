"""Decides when the HTTP listener is on, and at which port. It is on while a client has a token or the page is used."""

import asyncio
import importlib
import logging
import random
import socket
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from memoryd.core import Core, Part
from memoryd.errors import Storage, Unavailable
from memoryd.scopes.callers import Caller
from memoryd.store import settings, tokens
from memoryd.store.database import Db
from memoryd.store.tokens import Grant
from memoryd.web import credentials

if TYPE_CHECKING:
    from aiohttp.web import AppRunner

log = logging.getLogger(__name__)


ADDRESS = "127.0.0.1"
_PORT_SETTING = "http_port"
# Systems lend the ports above these to outgoing connections, one of which could hold ours at the next start.
_PORTS = range(20_000, 32_000)
_TEND_SECONDS = 1.0


class Listener(Part):
    """`problem` says why it is off though a client has a token."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.visits = credentials.Visits(core.config.http.page_idle_minutes * 60)
        self.port: int | None = None
        self.problem: str | None = None
        self._socket: socket.socket | None = None
        self._runner: AppRunner | None = None
        self._tending: asyncio.Task[None] | None = None
        self._changing = asyncio.Lock()
        with core.store.read() as db:
            self.grants = {grant.digest: grant for grant in tokens.everything(db)}
            self._kept_port = int(settings.get(db, _PORT_SETTING) or 0)

    @property
    def origin(self) -> str:
        return f"http://{ADDRESS}:{self.port}"

    def start(self) -> None:
        if self.grants:
            # A request that comes before aiohttp is imported then waits, and is not refused.
            with suppress(Unavailable):
                self._bind(may_move=False)
            self._tend_soon()

    def is_busy(self) -> bool:
        return bool(self.grants or self.visits)

    def caller_for(self, token: str) -> Caller | None:
        grant = self.grants.get(credentials.digest(token))
        return Caller(grant.client, tuple(map(Path, grant.roots))) if grant else None

    async def grant(self, client: str, roots: list[str]) -> str:
        """A new token for the client, in place of its last."""
        token = credentials.new_secret("mem")
        grant = Grant(client, credentials.digest(token), roots, datetime.now(UTC))
        async with self._changing:
            await self._open(may_move=all(each.client == client for each in self.grants.values()))
            await self._write(lambda db: tokens.put(db, grant))
        return token

    async def revoke(self, client: str) -> bool:
        async with self._changing:
            return await self._write(lambda db: tokens.remove(db, client))

    async def invite(self) -> str:
        """A link that signs the owner in to the page. Its secret is in the fragment, which a browser never sends."""
        async with self._changing:
            await self._open(may_move=not self.grants)
            return f"{self.origin}/ui/{self.visits.path}/#{self.visits.invite()}"

    async def close(self) -> None:
        runner, link = self._runner, self._socket
        self._runner = self._socket = self.port = self.problem = None
        if runner:
            await runner.cleanup()
        elif link:
            link.close()

    def _tend_soon(self) -> None:
        if self._tending is None or self._tending.done():
            self._tending = self.core.spawn(self._tend())

    async def _tend(self) -> None:
        """Take the port as soon as it is free, and give it up once nobody needs it."""
        while True:
            async with self._changing:
                if not self.is_busy():
                    await self.close()
                    return
                try:
                    await self._open(may_move=False)
                except Unavailable as error:
                    if self.problem is None:
                        log.warning("%s", error)
                    self.problem = str(error)
            await asyncio.sleep(_TEND_SECONDS)

    async def _open(self, *, may_move: bool) -> None:
        """It `may_move` to another port only where no client is left behind at the old one."""
        if self._runner:
            return
        link = self._socket or self._bind(may_move=may_move)
        await asyncio.to_thread(importlib.import_module, "memoryd.web.routes")
        from memoryd.web import routes

        self._runner = await routes.serve(self, link)
        self._tend_soon()
        if self.port != self._kept_port:
            # The page must open on a full disk too, since it is where one makes room.
            with suppress(Storage):
                await self._write(lambda db: None)

    def _bind(self, *, may_move: bool) -> socket.socket:
        fixed = self.core.config.http.port
        wanted = fixed or self._kept_port
        others = random.sample(_PORTS, 20) if not wanted or (may_move and not fixed) else []
        for port in filter(None, (wanted, *others)):
            with suppress(OSError):
                self._socket = socket.create_server((ADDRESS, port))
                self.port, self.problem = port, None
                return self._socket
        raise Unavailable(
            f"cannot listen on port {port}, which another program has or this user may not use: stop that program, or "
            f"set another `port` under [http] in {self.core.home.config} and run `memoryd stop`"
        )

    async def _write[T](self, change: Callable[[Db], T]) -> T:
        """Make a change, and store the port with it, so that no token is kept without its address."""

        def write(port: int) -> T:
            with self.core.store.write() as db:
                result = change(db)
                settings.put(db, _PORT_SETTING, str(port))
                grants = tokens.everything(db)
            self.grants, self._kept_port = {grant.digest: grant for grant in grants}, port
            return result

        return await self.core.loop.run_in_executor(self.core.writer, write, self.port or self._kept_port)
