"""Counts how often each memory is read. Counts gather in RAM, so that a read is never a durable write."""

import threading
from contextlib import suppress
from datetime import UTC, datetime

from memoryd.core import Core, Part
from memoryd.errors import Storage
from memoryd.store import memories
from memoryd.store.memories import Stored

_FLUSH_SECONDS = 30


class Accesses(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._unsaved: dict[int, tuple[int, datetime]] = {}
        self._lock = threading.Lock()

    def count(self, read: list[Stored]) -> None:
        now = datetime.now(UTC)
        loop = self.core.loop
        with self._lock:
            if read and not self._unsaved:
                loop.call_soon_threadsafe(loop.call_later, _FLUSH_SECONDS, self.core.writer.submit, self.flush)
            for stored in read:
                self._unsaved[stored.row] = (self._unsaved.get(stored.row, (0, now))[0] + 1, now)

    def of(self, stored: Stored) -> tuple[int, datetime | None]:
        """A memory's access count and the time of its last access, with what is not saved yet."""
        count, last = self._unsaved.get(stored.row, (0, stored.last_accessed))
        return stored.access_count + count, last

    def flush(self) -> None:
        """Counts are not worth an error: on a full disk they are dropped."""
        with self._lock:
            unsaved, self._unsaved = self._unsaved, {}
        if unsaved:
            with suppress(Storage), self.core.store.write(durable=False) as db:
                memories.add_accesses(db, ((row, count, last) for row, (count, last) in unsaved.items()))

    async def close(self) -> None:
        await self.core.loop.run_in_executor(self.core.writer, self.flush)
