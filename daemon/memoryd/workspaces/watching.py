"""Watches a changing set of folders. A watchfiles watcher cannot be changed, so the set is cut into replaceable shards."""

import logging
import math
import os
import threading
import time
from collections.abc import Callable, Iterable

log = logging.getLogger(__name__)

_SHARD_FOLDERS = 1000
_MOST_SHARDS = 16
_DELETED = 3

# It gets the paths that changed, or None if events were lost. It runs on a watching thread, and must be quick.
Report = Callable[[set[str] | None], None]


class Watcher:
    """Events are gathered until none has come for `step` seconds. Each shard wakes that often, idle or not."""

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
            kept = [shard for shard in self._shards if not shard.is_stale and shard.folders <= wanted.keys()]
            if len(wanted) > sum(len(shard.folders) for shard in kept):
                kept = [shard for shard in kept if len(shard.folders) == _SHARD_FOLDERS]
            covered = set[str]().union(*(shard.folders for shard in kept))
            rest = [folder for folder in wanted if folder not in covered]
            starts = range(0, len(rest), _SHARD_FOLDERS)
            made = [_Shard(rest[start : start + _SHARD_FOLDERS], self._step, self._report) for start in starts]
            for shard in set(self._shards).difference(kept):
                # It may still hold events from before its successor began.
                shard.ends_at = time.monotonic() + 6 * self._step
            self._shards = kept + made
            self._threads = [shard for shard in self._threads if shard.is_alive()] + made

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for shard in self._threads:
            shard.ends_at = 0
        for shard in self._threads:
            shard.join()


class _Shard(threading.Thread):
    """It is stale once one of its folders has gone, since a folder made anew at that path is not watched."""

    def __init__(self, folders: list[str], step: float, report: Report) -> None:
        # The public `watch` begins only when it is first iterated, so nobody could tell from when a save is seen.
        from watchfiles._rust_notify import RustNotify

        super().__init__(name="watcher", daemon=True)
        self.folders = set(folders)
        self.is_stale = False
        self.ends_at = math.inf
        self._step = round(step * 1000)
        self._report = report
        try:
            # The last argument passes over a folder that may not be read, or has just gone.
            self._notify = RustNotify(folders, False, False, 0, False, True)
        except (OSError, RuntimeError) as error:
            log.warning("cannot watch %d folders, so they are polled: %s", len(folders), error)
            self._notify = RustNotify(list(filter(os.path.isdir, folders)), False, True, self._step * 20, False, True)
        self.start()

    def is_set(self) -> bool:
        """watchfiles asks this of its stop event."""
        return time.monotonic() >= self.ends_at

    def run(self) -> None:
        with self._notify:
            try:
                while isinstance(events := self._notify.watch(2 * self._step, self._step, 0, self), set):
                    self.is_stale |= any(change == _DELETED and path in self.folders for change, path in events)
                    self._report({path for _, path in events})
            except (OSError, RuntimeError) as error:
                log.warning("a watcher failed with %s, and is replaced", type(error).__name__)
                self.is_stale = True
                self._report(None)
