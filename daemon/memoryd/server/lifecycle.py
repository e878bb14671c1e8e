"""A daemon from start to end: it takes the home's lock, listens, and stops when told to or when long idle."""

import asyncio
import gc
import json
import logging
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress

# numpy only does small sums here, and a pool of BLAS threads would cost RAM and compete with the model.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import filelock
import msgspec

from memoryd import __version__, config, system
from memoryd.core import Core
from memoryd.dispatch.running import Dispatcher
from memoryd.dispatch.table import Table
from memoryd.errors import Conflict, Storage
from memoryd.home import Home
from memoryd.server import logs
from memoryd.server.connection import Connection
from memoryd.store.database import Store

log = logging.getLogger(__name__)

_LOCK_SECONDS = 30
_WATCH_SECONDS = 2.0
_SWITCH_SECONDS = 0.001


def run(home: Home, *, on_demand: bool, on_ready: Callable[[], None], ephemeral: bool = False) -> None:
    """Serve until stopped. Only a daemon that was started `on_demand` leaves when it is idle."""
    home.create()
    settings = _read_config(home)
    lock = _take_lock(home)
    if lock is None:
        if on_demand:
            return
        raise Conflict(f"a daemon already serves {home.path}: stop it with `memoryd stop`")
    logs.start(None if ephemeral else home.log, settings.daemon.log_level)
    # A query must not wait the default 5 ms each time that it needs the interpreter back from bulk work.
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        store = Store(None if ephemeral else home.database)
        asyncio.run(_serve(home, settings, store, settings.daemon.idle_minutes * 60 if on_demand else None, on_ready))
    except OSError as error:
        raise Storage(f"cannot use {error.filename or home.path}: {error.strerror}") from error
    finally:
        lock.release()


def _read_config(home: Home) -> config.Config:
    settings = config.load(home.config)
    embedding = settings.embedding
    model = os.path.expanduser(embedding.model)
    embedding = msgspec.structs.replace(
        embedding,
        model=str((home.path / model).resolve()) if model.startswith((".", "/")) else model,
        auto_prepare=embedding.auto_prepare and os.environ.get("MEMORYD_AUTO_PREPARE") != "0",
    )
    return msgspec.structs.replace(settings, embedding=embedding)


def _take_lock(home: Home) -> filelock.BaseFileLock | None:
    """None if another daemon serves. One that holds the lock and does not answer is starting or stopping."""
    lock = filelock.FileLock(home.daemon_lock, mode=0o600)
    deadline = time.monotonic() + _LOCK_SECONDS
    while time.monotonic() < deadline:
        try:
            lock.acquire(timeout=0.05, poll_interval=0.01)
            return lock
        except filelock.Timeout:
            if link := system.connect(home.socket):
                link.close()
                return None
        except OSError as error:
            raise Storage(f"cannot lock {home.daemon_lock}: {error.strerror}") from error
    raise Conflict(f"a daemon holds {home.daemon_lock} but does not answer: stop it with `memoryd stop`")


async def _serve(
    home: Home, settings: config.Config, store: Store, idle_seconds: float | None, on_ready: Callable[[], None]
) -> None:
    table = Table()
    core = Core(home, settings, store, [Dispatcher, *table.parts])
    core.part(Dispatcher).table = table
    listener = _Listener(core)
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        core.loop.add_signal_handler(number, stop.set)
    core.start()
    try:
        await listener.open()
        log.info("memoryd %s is listening", __version__)
        on_ready()
        gc.freeze()
        await _watch(core, listener, stop, idle_seconds)
    finally:
        log.info("stopping")
        await listener.close()
        await core.close()


async def _watch(core: Core, listener: "_Listener", stop: asyncio.Event, idle_seconds: float | None) -> None:
    while True:
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), min(_WATCH_SECONDS, idle_seconds or _WATCH_SECONDS))
        if core.is_busy():
            listener.last_used = time.monotonic()
        if stop.is_set() or (idle_seconds and time.monotonic() - listener.last_used >= idle_seconds):
            return
        if core.store.is_orphaned() or not core.home.path.is_dir():
            log.warning("the home or its database is gone")
            return
        if not core.home.socket.exists():
            log.warning("the socket was deleted, and is bound again")
            core.home.create()
            await listener.open()


class _Listener:
    """The socket, and the card that tells clients which daemon is behind it."""

    def __init__(self, core: Core) -> None:
        self.last_used = time.monotonic()
        self._core = core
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
        self._server = await asyncio.start_unix_server(self._accept, sock=system.listen(home.socket), backlog=1024)

    async def close(self) -> None:
        home = self._core.home
        if self._server:
            self._server.close()
        # If the home was deleted, these paths may be those of a successor by now.
        if (home.read_card() or {}).get("pid") == os.getpid():
            for path in (home.socket, home.card):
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
