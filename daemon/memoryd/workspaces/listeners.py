"""The connections that have each project open, and the notifications that they get."""

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from memoryd.core import Core, Peer
from memoryd.protocol.base import Placed
from memoryd.protocol.project_memory import ProjectChanged
from memoryd.scopes import places
from memoryd.scopes.callers import Caller
from memoryd.store import partitions, project_files, projects
from memoryd.store.database import Db
from memoryd.store.project_files import Opened
from memoryd.workspaces import locating


class Listeners:
    """`deserted` is called on the event loop with each holder whose last connection has gone."""

    def __init__(self, core: Core, deserted: Callable[[int], object]) -> None:
        self._core = core
        self._deserted = deserted
        self._peers: dict[Peer, set[int]] = {}
        self._lock = threading.Lock()

    def add(self, peer: Peer, key: int) -> None:
        with self._lock:
            if peer not in self._peers:
                self._core.loop.call_soon_threadsafe(self._attach, peer)
            self._peers.setdefault(peer, set()).add(key)

    def remove(self, peer: Peer, key: int) -> None:
        with self._lock:
            self._peers.get(peer, set()).discard(key)

    def inherit(self, old: int, new: int) -> None:
        for peer in self.of(old):
            self.add(peer, new)

    def of(self, key: int) -> list[Peer]:
        with self._lock:
            return [peer for peer, keys in self._peers.items() if key in keys]

    def announce(self, holders: set[int], changed: dict[Path, str]) -> None:
        """Tell each connection once, if the file is still its to hear of."""
        told: dict[Peer, tuple[Caller, str]] = {}
        with self._core.store.read() as db:
            for opened in filter(None, (project_files.get(db, key) for key in holders)):
                for peer in self.of(opened.key):
                    caller = replace(peer.caller)
                    if _is_callers(db, caller, opened) and locating.may_reach(caller, opened):
                        told[peer] = (caller, projects.family(db, opened.project)[0])
        self._core.loop.call_soon_threadsafe(self._deliver, told, changed)

    def _deliver(self, told: dict[Peer, tuple[Caller, str]], changed: dict[Path, str]) -> None:
        for peer, (caller, project) in told.items():
            for path, revision in changed.items() if peer.caller == caller else ():
                news = ProjectChanged(project_id=project, path=str(path), revision=revision)
                peer.notify("project_memory_changed", news)

    def _attach(self, peer: Peer) -> None:
        if peer in self._core.peers:
            peer.on_close.append(lambda: self._detach(peer))
        else:
            self._detach(peer)

    def _detach(self, peer: Peer) -> None:
        with self._lock:
            keys = self._peers.pop(peer, set())
        for key in keys:
            if not self.of(key):
                self._deserted(key)


def may_read(db: Db, caller: Caller, opened: Opened, target: Path) -> bool:
    """A root's file is for all who reach it, whichever partition wrote to it. A workspace file is its partition's."""
    return _is_callers(db, caller, opened) if opened.is_workspace else caller.reaches(target)


def _is_callers(db: Db, caller: Caller, opened: Opened) -> bool:
    return caller.is_owner or places.scope_for(db, caller, Placed()).scope == partitions.scope_of(db, opened.partition)
