"""Finds the daemon, starts it if none runs, replaces one that is older, and stops it."""

import os
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from memoryd import __version__, system
from memoryd.errors import Storage, Unavailable
from memoryd.home import Home, model_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    import subprocess

_STOP_SECONDS = 20
_LAUNCH_SECONDS = 120


def connect(home: Home) -> socket.socket:
    """A connection to a daemon that is no older than this client."""
    return connect_running(home) or _launch(home)


def connect_running(home: Home) -> socket.socket | None:
    """As `connect`, but None where that would have to start a daemon."""
    return None if _is_older(home) else system.connect(home.socket)


def spawn(home: Home) -> subprocess.Popen[bytes]:
    """Start a daemon without waiting for it. Its output ends when it listens, and is empty unless it failed."""
    import subprocess

    return subprocess.Popen(
        [sys.executable, "-P", "-X", "utf8", "-m", "memoryd.server"],
        cwd="/",
        env=os.environ | {"MEMORYD_HOME": str(home.path), "MEMORYD_MODELS": str(model_cache())},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def stop(home: Home) -> bool:
    """Stop the daemon and wait until it is gone. Returns whether one ran."""
    import psutil

    link = system.connect(home.socket)
    pid = system.peer_pid(link) if link else (home.read_card() or {}).get("pid")
    if link:
        link.close()
    try:
        daemon = psutil.Process(pid) if pid else None
        # The card of a daemon that was killed may name a pid that another program has by now.
        if daemon is None or not (link or str(home.daemon_lock) in [file.path for file in daemon.open_files()]):
            return False
        daemon.terminate()
        deadline = time.monotonic() + _STOP_SECONDS
        while daemon.is_running() and (daemon.status() != psutil.STATUS_ZOMBIE or daemon.num_threads() > 1):
            if time.monotonic() > deadline:
                daemon.kill()
            time.sleep(0.01)
    except psutil.Error:
        return link is not None
    return True


@contextmanager
def turn(home: Home) -> Iterator[None]:
    """Keep other clients from starting a daemon, so that an older one cannot slip in while it is replaced."""
    home.create()
    deadline = time.monotonic() + _LAUNCH_SECONDS
    try:
        while (lock := system.try_lock(home.launch_lock)) is None:
            if time.monotonic() > deadline:
                raise Unavailable(f"another program has been starting the daemon for minutes; see {home.log}")
            time.sleep(0.01)
    except OSError as error:
        raise Storage(f"cannot start the daemon in {home.path}: {error.strerror}") from error
    try:
        yield
    finally:
        os.close(lock)


def _launch(home: Home) -> socket.socket:
    with turn(home):
        if link := connect_running(home):
            return link
        if _is_older(home):
            stop(home)
        output = spawn(home).communicate()[0]
        link = system.connect(home.socket)
    if link is None:
        raise Unavailable(f"the daemon did not start: {output.decode(errors='replace').strip() or f'see {home.log}'}")
    return link


def _is_older(home: Home) -> bool:
    """An ephemeral daemon is never replaced, since all that it holds would be lost."""
    card = home.read_card()
    return card is not None and not card.get("ephemeral") and _numbers(card["version"]) < _numbers(__version__)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdecimal()]
