"""Keeps the rolling backup a few seconds behind the store, and erases from it whatever the store erases."""

import logging
import threading
from pathlib import Path

from memoryd.core import Core, Part
from memoryd.store import health, journal
from memoryd.store.database import Changes

log = logging.getLogger(__name__)

_DELAY_SECONDS = 10


class RollingBackup(Part):
    """`problem` says why the last attempt failed, if it did."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.problem: str | None = None
        self._due = False
        self._lock = threading.Lock()
        if core.store.path:
            core.store.on_commit.append(self._note)

    def start(self) -> None:
        # A crash may have come between an erasure and its copy.
        if self.core.store.path:
            self.core.jobs.submit(self.catch_up)

    async def close(self) -> None:
        if self._due:
            await self.core.loop.run_in_executor(self.core.writer, self.catch_up)

    def catch_up(self, *, log_only: bool = False) -> None:
        store, backup = self.core.store, self.core.home.backup
        with self._lock:
            if store.path is None or store.is_damaged or store.is_orphaned():
                return
            if not log_only:
                self._due = False
            try:
                self._copy(store.path, backup, log_only)
                self.problem = None
            except (journal.Unusable, OSError) as error:
                log.warning("the rolling backup is behind: %s", error)
                self.problem = str(error)
                if log_only:
                    # No backup is better than one that holds erased text.
                    journal.remove(backup)

    def _copy(self, source: Path, backup: Path, log_only: bool) -> None:
        try:
            journal.catch_up(source, backup, log_only=log_only)
        except journal.Unusable as error:
            if not error.is_damage:
                raise
            # Either file may be the damaged one, so the backup is given up only once the store has proved sound.
            if not health.verify(self.core.store):
                log.warning("the rolling backup was damaged, and is made anew")
                journal.remove(backup)
                journal.catch_up(source, backup)

    def _note(self, changes: Changes) -> None:
        if changes.erased:
            self.catch_up(log_only=True)
        if (changes.logged or changes.identities) and not self._due:
            self._due = True
            loop = self.core.loop
            loop.call_soon_threadsafe(loop.call_later, _DELAY_SECONDS, self.core.jobs.submit, self.catch_up)
