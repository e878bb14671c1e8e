"""Holds the settings of sync, runs one sync at a time, on request or on the timer, and remembers how the last went."""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from memoryd import drafts
from memoryd.config.sync import Sync
from memoryd.core import Core, Part
from memoryd.errors import Cancelled, MemorydError, Storage, Unavailable
from memoryd.protocol.sync import Synced, SyncParams
from memoryd.scopes import accounts
from memoryd.store import file_versions, settings
from memoryd.store.database import Db

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.1


class Last(msgspec.Struct):
    """The last sync that went well, and the error of a later one that did not."""

    remote: str | None = None
    user: str | None = None
    time: datetime | None = None
    result: Synced | None = None
    error: str | None = None


class Schedule(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.running = threading.Lock()
        self.settings = core.config.sync
        self._path = core.files / "sync.json"
        self._stopping = False
        self._timer: asyncio.Task[None] | None = None
        try:
            self.settings = msgspec.json.decode(self._path.read_bytes(), type=Sync)
        except FileNotFoundError:
            pass
        except OSError, msgspec.MsgspecError, UnicodeError:
            log.error("%s cannot be read: run `memoryd sync setup` again", self._path)

    def start(self) -> None:
        self._set_timer(0)

    async def close(self) -> None:
        self._stopping = True

    def is_busy(self) -> bool:
        return self._timer is not None or self.running.locked()

    def partition_cleared(self, db: Db, partition: int) -> None:
        file_versions.bury(db, partition)

    def partition_merged(self, db: Db, source: int, target: int) -> None:
        file_versions.bury(db, source, target)

    def configure(self, chosen: Sync | None) -> None:
        """Keep these settings, or with None go back to the config's."""
        if chosen:
            with drafts.replacing(self._path) as draft:
                draft.write_bytes(msgspec.json.encode(chosen))
        else:
            self._path.unlink(missing_ok=True)
        self.settings = chosen or self.core.config.sync
        self.core.loop.call_soon_threadsafe(self._set_timer, self.settings.interval_minutes)

    def last(self, remote: str | None, user: str | None) -> Last:
        with self.core.store.read() as db:
            last = msgspec.json.decode(settings.get(db, "last_sync") or "{}", type=Last)
        return last if (last.remote, last.user) == (remote, user) else Last(remote, user)

    def sync(self, params: SyncParams, report: Callable[[float | None], object]) -> Synced:
        from memoryd.sync import exchange, remote

        def progress(fraction: float | None) -> None:
            if self._stopping:
                raise Cancelled("the daemon is stopping")
            report(fraction)

        with self.core.store.read() as db:
            user = accounts.signed_in(db)
        if user is None:
            raise Unavailable(
                "only a signed-in user's memories are synced: run `memoryd sync setup URL`, which needs no account, or "
                "sign in with `memoryd login ID --migrate` (agent_memory_login)"
            )
        target = remote.Remote(replace(self.settings, remote=params.remote or self.settings.remote))
        while not self.running.acquire(timeout=_POLL_SECONDS):
            progress(None)
        try:
            result = exchange.run(self.core, target, user, params, progress)
            outcome = Last(target.url, user, datetime.now(UTC), result)
            self._remember(params, outcome)
            return result
        except MemorydError as error:
            if not isinstance(error, Cancelled):
                self._remember(params, replace(self.last(target.url, user), error=str(error)))
            raise
        finally:
            self.running.release()

    def _remember(self, params: SyncParams, last: Last) -> None:
        if not params.dry_run and params.remote in (None, self.settings.remote):
            with suppress(Storage), self.core.store.write(durable=False) as db:
                settings.put(db, "last_sync", msgspec.json.encode(last).decode())

    def _set_timer(self, first_minutes: float) -> None:
        if self._timer:
            self._timer.cancel()
        is_timed = self.settings.remote and self.settings.interval_minutes
        self._timer = self.core.spawn(self._repeat(first_minutes)) if is_timed else None

    async def _repeat(self, minutes: float) -> None:
        complaint = None
        while True:
            await asyncio.sleep(minutes * 60)
            minutes = self.settings.interval_minutes
            try:
                await self.core.loop.run_in_executor(self.core.jobs, self.sync, SyncParams(), lambda _: None)
                complaint = None
            except MemorydError as error:
                if str(error) != complaint:
                    log.warning("the timed sync failed: %s", error)
                complaint = str(error)
            except Exception:
                log.exception("the timed sync failed")
