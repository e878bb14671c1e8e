"""The state that all connections of one daemon share."""

import asyncio
import logging
import shutil
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, cast

from memoryd import system
from memoryd.config import Config
from memoryd.home import Home, model_cache
from memoryd.scopes import accounts
from memoryd.scopes.callers import Caller
from memoryd.search.engine import Engine
from memoryd.store import bulk
from memoryd.store.database import Db, Store

log = logging.getLogger(__name__)


class Guest(Protocol):
    """Another protocol on a connection, such as LSP. It gets every message that is not one of our commands."""

    async def receive(self, message: dict[str, Any]) -> None: ...


class Peer(Protocol):
    """A live connection. Only `notify` may be used off the event loop."""

    caller: Caller
    guest: Guest | None
    on_close: list[Callable[[], object]]

    def notify(self, method: str, params: object) -> None: ...

    def send(self, body: bytes) -> None:
        """Send one JSON-RPC message. A peer that has stopped reading is disconnected once too much has piled up."""

    async def drain(self) -> None:
        """Wait until the peer has read most of what was sent."""

    def close(self) -> None: ...


class Part:
    """A feature's own state, one for each daemon. A module of `memoryd.commands` lists its parts in `PARTS`."""

    def __init__(self, core: Core) -> None:
        self.core = core

    def start(self) -> None:
        """Called on the event loop once the daemon listens. Anything slow belongs in a task."""

    async def close(self) -> None:
        """Called when the daemon stops, while the store is still open."""

    def is_busy(self) -> bool:
        """Whether the daemon must stay, though no client is connected."""
        return False

    def partition_cleared(self, db: Db, partition: int) -> None:
        """Called inside the transaction that erases a partition's memories."""

    def partition_merged(self, db: Db, source: int, target: int) -> None:
        """Called inside the transaction that moves all of one partition into another."""


class Core:
    """Made on the event loop. Blocking work goes to `readers`, the one `writer`, or `jobs` if it takes long."""

    def __init__(self, home: Home, config: Config, store: Store, parts: Iterable[type[Part]]) -> None:
        self.home = home
        self.config = config
        self.store = store
        # The folder for the daemon's own files, such as workspace files, which are as ephemeral as the store.
        self.files = home.path if store.path else system.make_ram_folder()
        self.loop = asyncio.get_running_loop()
        self.peers: set[Peer] = set()
        self.on_peers: list[Callable[[], None]] = []
        self.readers = ThreadPoolExecutor(4, "reader")
        self.writer = ThreadPoolExecutor(1, "writer")
        self.jobs = ThreadPoolExecutor(4, "job")
        self._tasks: set[asyncio.Task[Any]] = set()
        with store.write() as db:
            accounts.ensure_profile(db)
            bulk.refresh_terms(db)
        self.engine = Engine(store, config, model_cache())
        self.parts = {kind: kind(self) for kind in parts}

    def part[P: Part](self, kind: type[P]) -> P:
        return cast(P, self.parts[kind])

    def start(self) -> None:
        self.engine.backlog.start()
        for part in self.parts.values():
            part.start()

    def spawn[T](self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run a task until it ends or the daemon stops, and log its failure."""
        task = self.loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._forget)
        return task

    def peers_changed(self) -> None:
        """Say that a client has registered or left. Any thread may call it."""
        for listener in self.on_peers:
            listener()

    def is_busy(self) -> bool:
        backlog = self.engine.backlog
        embedding = backlog.is_working or backlog.loader.state in ("downloading", "building")
        return bool(self.peers) or embedding or any(part.is_busy() for part in self.parts.values())

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await asyncio.to_thread(self.engine.backlog.close)
        for part in reversed(self.parts.values()):
            await part.close()
        for pool in (self.jobs, self.readers, self.writer):
            await asyncio.to_thread(pool.shutdown, cancel_futures=True)
        self.store.close()
        if self.store.path is None:
            shutil.rmtree(self.files, ignore_errors=True)

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            log.error("a background task failed", exc_info=task.exception())
