"""Finds memories whose terms or vectors are missing or malformed, and derives them again."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from memoryd.core import Part
from memoryd.errors import Storage
from memoryd.store import health
from memoryd.store.database import Db

log = logging.getLogger(__name__)


class Audit(Part):
    """It runs at each start, a range of rows at a time, so that nothing waits long for it."""

    def start(self) -> None:
        self.core.spawn(self._run())

    def mend(self) -> int:
        """Audit everything now, and return how many memories needed it."""
        finders = (health.underived, health.misderived)
        return sum(self._mend_range(find, after) for after in self._ranges() for find in finders)

    async def _run(self) -> None:
        with suppress(Storage):
            for after in await asyncio.to_thread(self._ranges):
                await self.core.loop.run_in_executor(self.core.jobs, self._mend_range, health.underived, after)

    def _ranges(self) -> range:
        with self.core.store.read() as db:
            return range(0, health.last_row(db), health.AUDIT_ROWS)

    def _mend_range(self, find: Callable[[Db, int, int], list[tuple[int, int]]], after: int) -> int:
        with self.core.store.read() as db:
            found = find(db, after, after + health.AUDIT_ROWS)
        if found:
            log.warning("%d memories had damaged terms or vectors, which are made anew", len(found))
            with self.core.store.write(durable=False) as db:
                for partition, row in found:
                    health.derive_row(db, partition, row)
        return len(found)
