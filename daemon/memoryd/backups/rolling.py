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
        self._names_agree = False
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

    def catch_up(self, erased_in: set[int] | None = None) -> None:
        store, backup = self.core.store, self.core.home.backup
        with self._lock:
            if store.path is None or store.is_damaged or store.is_orphaned():
                return
            # Partitions are copied one by one only while the backup knows all their names and is of this store.
            only = erased_in if self._names_agree else None
            if only is None:
                self._due, self._names_agree = False, True
            try:
                self._copy(store.path, backup, only)
                self.problem = None
            except (journal.Unusable, OSError) as error:
                log.warning("the rolling backup is behind: %s", error)
                self.problem = str(error)
                self._names_agree = False
                if erased_in is not None:
                    # No backup is better than one that holds erased text.
                    journal.remove(backup)

    def _copy(self, source: Path, backup: Path, only: set[int] | None) -> None:
        try:
            journal.catch_up(source, backup, only)
        except journal.Unusable as error:
            if not error.is_damage:
                raise
            # Either file may be the damaged one, so the backup is given up only once the store has proved sound.
            if not health.verify(self.core.store):
                log.warning("the rolling backup was damaged, and is made anew")
                journal.remove(backup)
                journal.catch_up(source, backup)

    def _note(self, changes: Changes) -> None:
        if changes.identities:
            self._names_agree = False
        if changes.erased and (changes.logged or changes.identities):
            self.catch_up(changes.logged)
        if (changes.logged or changes.identities) and not self._due:
            self._due = True
            loop = self.core.loop
            loop.call_soon_threadsafe(loop.call_later, _DELAY_SECONDS, self.core.jobs.submit, self.catch_up)
