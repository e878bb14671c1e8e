"""Handles the hook events that wait on disk: those that were not answered in time, and long texts to capture."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from memoryd import system
from memoryd.agents import hooks
from memoryd.client import spooling
from memoryd.core import Core, Part
from memoryd.errors import MemorydError, Storage
from memoryd.memories import writing
from memoryd.protocol.agents import SpooledEvent
from memoryd.protocol.base import Placed
from memoryd.scopes import bindings, places
from memoryd.scopes.callers import Caller
from memoryd.store import partitions
from memoryd.store.database import Db

log = logging.getLogger(__name__)


class Spool(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._draining = asyncio.Lock()

    def start(self) -> None:
        self.core.spawn(self.drain())

    def is_busy(self) -> bool:
        return self._draining.locked()

    async def drain(self) -> None:
        """A daemon that keeps its memories in RAM leaves the spool to one that has a disk."""
        if self.core.store.path:
            async with self._draining:
                await self.core.loop.run_in_executor(self.core.jobs, self._drain)

    def partition_cleared(self, db: Db, partition: int) -> None:
        for path, event in self._events():
            if partitions.find(db, bindings.of_client(db, event.client_id).scope) == partition:
                path.unlink(missing_ok=True)

    def _drain(self) -> None:
        for path, event in self._events():
            try:
                self._handle(path, event)
            except Storage:
                log.warning("the spool could not be stored, and is kept for the next start")
                return
            except MemorydError as error:
                log.warning("a spooled event was dropped: %s", type(error).__name__)
            path.unlink(missing_ok=True)

    def _handle(self, path: Path, event: SpooledEvent) -> None:
        kept = hooks.handle_late(self.core, event)
        if kept:
            with self.core.store.write() as db:
                # The partition was cleared while the event was being read.
                if not system.exists(path):
                    place = places.resolve(self.core.store, Caller(), Placed(memory_scope=kept[0].memory_scope))
                    for memory in kept:
                        writing.erase(self.core, db, place, memory.id)

    def _events(self) -> Iterator[tuple[Path, SpooledEvent]]:
        for path in spooling.waiting(self.core.home):
            with suppress(FileNotFoundError):
                try:
                    yield path, msgspec.json.decode(path.read_bytes(), type=SpooledEvent)
                except msgspec.DecodeError, MemorydError:
                    path.unlink()
