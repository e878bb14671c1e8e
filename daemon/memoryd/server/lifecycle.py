"""A daemon from start to end: it takes the home's lock, listens, and stops when told to or when long idle."""

import asyncio
import gc
import logging
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress

# numpy only does small sums here, and a pool of BLAS threads would cost RAM and compete with the model.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import msgspec

from memoryd import __version__, config, drafts, system
from memoryd.backups import replacing
from memoryd.core import Core
from memoryd.dispatch.running import Dispatcher
from memoryd.dispatch.table import Table
from memoryd.errors import Conflict, Storage
from memoryd.home import Home
from memoryd.server import logs
from memoryd.server.listener import Listener
from memoryd.store import health
from memoryd.store.database import Store

log = logging.getLogger(__name__)

_LOCK_SECONDS = 30
_WATCH_SECONDS = 2.0
_SWITCH_SECONDS = 0.001


def run(home: Home, *, on_demand: bool, on_ready: Callable[[], None], ephemeral: bool = False) -> None:
    """Serve until stopped. Only a daemon that was started `on_demand` leaves when it is idle."""
    try:
        _run(home, on_demand, on_ready, ephemeral)
    except OSError as error:
        raise Storage(f"cannot use {error.filename or home.path}: {error.strerror}") from error


def _run(home: Home, on_demand: bool, on_ready: Callable[[], None], ephemeral: bool) -> None:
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
    system.allow_many_connections()
    try:
        store = Store(None) if ephemeral else _open_store(home)
        asyncio.run(_serve(home, settings, store, settings.daemon.idle_minutes * 60 if on_demand else None, on_ready))
    finally:
        os.close(lock)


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


def _take_lock(home: Home) -> int | None:
    """The descriptor that holds the home's lock, or None if a daemon serves the home."""
    deadline = time.monotonic() + _LOCK_SECONDS
    # A daemon that holds the lock and does not answer is starting or stopping.
    while (lock := system.try_lock(home.daemon_lock)) is None and not system.answers(home.socket):
        if time.monotonic() > deadline:
            raise Conflict(f"a daemon holds {home.daemon_lock} but does not answer: stop it with `memoryd stop`")
        time.sleep(0.02)
    return lock


def _open_store(home: Home) -> Store:
    """A database that was found damaged is repaired here if that loses nothing. If not, it only serves reads."""
    drafts.sweep(home.path)
    replacing.require_present(home)
    is_damaged = home.damage_mark.exists() and not replacing.heal(home)
    return Store(home.database, is_damaged=is_damaged, examine=health.examine)


async def _serve(
    home: Home, settings: config.Config, store: Store, idle_seconds: float | None, on_ready: Callable[[], None]
) -> None:
    table = Table()
    core = Core(home, settings, store, [Dispatcher, *table.parts])
    core.part(Dispatcher).table = table
    listener = Listener(core)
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


async def _watch(core: Core, listener: Listener, stop: asyncio.Event, idle_seconds: float | None) -> None:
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
        if core.store.is_damaged and not core.home.damage_mark.exists():
            log.error("the database is damaged; the next daemon tries to repair it")
            core.home.damage_mark.touch(mode=0o600)
            return
        if not listener.socket.exists():
            log.warning("the socket was deleted, and is bound again")
            await listener.open()
