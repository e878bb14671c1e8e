"""Watches a changing set of folders. A watchfiles watcher cannot be changed, so the set is cut into shards."""

import logging
import math
import os
import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from watchfiles._rust_notify import RustNotify

log = logging.getLogger(__name__)

_SHARD_FOLDERS = 1000
_MOST_SHARDS = 16
_MOST_RETIRED = 6
_LAST_STEPS = 3
_DELETED = 3

# It gets the paths that changed, or None if events were lost. It runs on a watching thread, and must be quick.
Report = Callable[[set[str] | None], None]


class Watcher:
    """Each shard wakes every `step` seconds, idle or not, and reports an event after one to two steps."""

    def __init__(self, step: float, report: Report) -> None:
        self._step = step
        self._report = report
        self._shards: list[_Shard] = []
        self._threads: list[_Shard] = []
        self._lock = threading.Lock()
        self._closed = False

    def watch(self, folders: Iterable[str]) -> None:
        """Watch these folders, without their subfolders, from now on. If there are too many, the first ones count."""
        wanted = dict.fromkeys(list(dict.fromkeys(folders))[: _SHARD_FOLDERS * _MOST_SHARDS])
        with self._lock:
            if self._closed:
                return
            kept = [shard for shard in self._shards if shard.folders.keys() <= wanted.keys() and shard.is_live()]
            if len(wanted) > sum(len(shard.folders) for shard in kept):
                kept = [shard for shard in kept if len(shard.folders) == _SHARD_FOLDERS]
            if len(kept) < len(self._shards):
                # Each shard is an inotify instance, of which a user has few.
                for shard in [shard for shard in self._threads if shard not in self._shards][:-_MOST_RETIRED]:
                    shard.join()
            covered = set[str]().union(*(shard.folders for shard in kept))
            rest = [folder for folder in wanted if folder not in covered]
            starts = range(0, len(rest), _SHARD_FOLDERS)
            made = [_Shard(rest[start : start + _SHARD_FOLDERS], self._step, self._report) for start in starts]
            for shard in set(self._shards).difference(kept):
                # It may still hold events from before its successor began.
                shard.steps_left = _LAST_STEPS
            self._shards = kept + made
            self._threads = [shard for shard in self._threads if shard.is_alive()] + made

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for shard in self._threads:
            shard.steps_left = 0
        for shard in self._threads:
            shard.join()


class _Shard(threading.Thread):
    """It is stale once one of its folders has gone, since a folder made anew at that path is not watched."""

    def __init__(self, folders: list[str], step: float, report: Report) -> None:
        super().__init__(name="watcher", daemon=True)
        self.folders = {folder: _inode(folder) for folder in folders}
        self._is_stale = False
        self.steps_left = math.inf
        self._step = round(step * 1000)
        self._report = report
        self._notify = _subscribe(folders, self._step)
        self.start()

    def is_live(self) -> bool:
        return not self._is_stale and all(_inode(folder) == inode for folder, inode in self.folders.items())

    def is_set(self) -> bool:
        """watchfiles asks this of its stop event, once in each step."""
        if self.steps_left < math.inf:
            self.steps_left -= 1
        return self.steps_left < 0

    def run(self) -> None:
        with self._notify:
            try:
                while isinstance(events := self._notify.watch(1, self._step, 0, self), set):
                    self._is_stale |= any(change == _DELETED and path in self.folders for change, path in events)
                    self._report({path for _, path in events})
            except (OSError, RuntimeError) as error:
                log.warning("a watcher failed with %s, and is replaced", type(error).__name__)
                self._is_stale = True
                self._report(None)


def _subscribe(folders: list[str], step: int) -> RustNotify:
    """The public `watchfiles.watch` begins only once it is iterated, so nobody could tell from when a save is seen."""
    from watchfiles._rust_notify import RustNotify

    def subscribe(*, polling: bool = False, lenient: bool = False) -> RustNotify:
        return RustNotify(folders, False, polling, 20 * step, False, lenient)

    try:
        return subscribe()
    except FileNotFoundError, PermissionError:
        return subscribe(lenient=True)
    except (OSError, RuntimeError) as error:
        log.warning("cannot watch %d folders, so they are polled: %s", len(folders), error)
        folders = list(filter(os.path.isdir, folders))
        return subscribe(polling=True, lenient=True)


def _inode(folder: str) -> int | None:
    try:
        return os.stat(folder).st_ino
    except OSError:
        return None
