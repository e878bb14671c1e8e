"""Connections and transactions: one writer, a pool of readers, and word to listeners after each commit."""

import logging
import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import apsw

from memoryd import system
from memoryd.errors import MemorydError, Storage
from memoryd.store import migrations

log = logging.getLogger(__name__)

_BUSY_MILLISECONDS = 15_000
_REOPENINGS, _REOPENING_SECONDS = 10, 0.02
_CAUSES: dict[type[apsw.Error], str] = {
    apsw.FullError: "the disk is full: free some space and try again",
    apsw.ReadOnlyError: "it or its folder is read-only",
    apsw.CantOpenError: "its folder is read-only, or full",
    apsw.IOError: "the disk gave an error, or is full",
    apsw.BusyError: "another program holds it locked",
}
DAMAGE = (apsw.CorruptError, apsw.NotADBError)
# What reading a damaged file may raise. Any but the first two may also be a fault of the code.
UNREADABLE = (*DAMAGE, apsw.SQLError, apsw.TooBigError, UnicodeDecodeError, MemoryError)
_SECONDS_BETWEEN_EXAMINATIONS = 600


class Damaged(Storage):
    def __init__(self, path: Path | None, problem: str = "is damaged") -> None:
        super().__init__(f"the database {path} {problem}, and is left as it is: run `memoryd doctor`")


@dataclass
class Changes:
    """What one transaction did. `texts` and `vectors` hold rows by partition; `reloaded` ones changed at large.

    `roots` are the only folders that its caller may reach, if there is such a bound.
    """

    texts: defaultdict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    vectors: defaultdict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    reloaded: set[int] = field(default_factory=set)
    logged: set[int] = field(default_factory=set)
    identities: bool = False
    erased: bool = False
    roots: tuple[Path, ...] | None = None
    afterwards: list[Callable[[], object]] = field(default_factory=list)


class Db(apsw.Connection):
    """A connection. `changed` collects what the open transaction has done."""

    changed: Changes
    has_sqlite_vec = False

    def rows(self, sql: str, *values: Any) -> list[Any]:
        return self.execute(sql, values).fetchall()

    def row(self, sql: str, *values: Any) -> Any:
        """The first row, or None."""
        return next(iter(self.rows(sql, *values)), None)

    def value(self, sql: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        return (self.row(sql, *values) or (None,))[0]

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.execute(sql, values)]

    def run(self, sql: str, *values: Any) -> int:
        """Run a statement, and return how many rows it changed."""
        self.rows(sql, *values)
        return self.changes()


class Store:
    """The database of one home, or one in RAM if `path` is None.

    Each function in `on_commit` hears of every commit, in order and before the writer is answered, so it must be quick.
    Once SQLite has met damage, `is_damaged` is set and nothing more is written. Damage can also pass for a fault of
    the code, so after an unforeseen error `examine` is asked what is wrong with the file.
    """

    _writer: Db
    _durable: bool

    def __init__(
        self, path: Path | None, *, is_damaged: bool = False, examine: Callable[[Db], list[str]] | None = None
    ) -> None:
        self.path = path
        self._examine = examine
        self._examining = threading.Lock()
        self._next_examination = 0.0
        self.on_commit: list[Callable[[Changes], None]] = []
        self._lock = threading.RLock()
        self._writing_thread: int | None = None
        self._readers: list[Db] = []
        self._wal_holds_erased = False
        self.is_damaged = is_damaged
        with self._reporting():
            self._open()
        self._inode = path.stat().st_ino if path else None

    @contextmanager
    def read(self) -> Iterator[Db]:
        """A consistent snapshot. Keep it short: an erasure waits for every open snapshot."""
        if self.path is None or self.is_writing():
            with self._lock, self._reporting():
                yield self._writer
            return
        with self._reporting():
            readers = self._readers
            try:
                db = readers.pop()
            except IndexError:
                db = self._connect()
                db.pragma("query_only", True)
            try:
                with db:
                    yield db
            finally:
                readers.append(db)

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Db]:
        """A transaction, on disk when the block ends. Inside another one it joins that. Derived data need not be
        `durable`: a crash may then undo it, but never in part."""
        if self.is_writing():
            yield self._writer
            return
        with self._lock, self._reporting():
            if self.is_orphaned():
                raise Storage(f"the database {self.path} was deleted or replaced while the daemon ran")
            if self._hindrance and not self.is_damaged:
                self._reopen()
            db = self._writer
            changes = db.changed = Changes()
            if durable != self._durable:
                db.pragma("synchronous", "full" if durable else "normal")
                self._durable = durable
            self._writing_thread = threading.get_ident()
            try:
                with db:
                    yield db
                    if self.is_damaged and db.txn_state() == apsw.SQLITE_TXN_WRITE:
                        raise Damaged(self.path)
            finally:
                self._writing_thread = None
            for listener in self.on_commit:
                listener(changes)
            if changes.erased or self._wal_holds_erased:
                self._empty_wal()
        for action in changes.afterwards:
            action()

    def is_writing(self) -> bool:
        """Whether this thread is inside `write`."""
        return self._writing_thread == threading.get_ident()

    def is_orphaned(self) -> bool:
        """Whether the open file is no longer the one at the path, so that a write to it would be lost."""
        try:
            return self.path is not None and self.path.stat().st_ino != self._inode
        except FileNotFoundError:
            return True

    def close(self) -> None:
        with self._lock:
            for db in (*self._readers, self._writer):
                # Closing would otherwise copy the WAL into the damaged file.
                db.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, self.is_damaged)
                db.close(force=True)

    def _reopen(self) -> None:
        """The WAL's index is shared in a process, and stays read-only until the last old connection closes."""
        for _ in range(_REOPENINGS):
            self._readers = []
            self._writer.close()
            self._open()
            if not isinstance(self._hindrance, apsw.ReadOnlyError) or not os.access(str(self.path), os.W_OK):
                return
            time.sleep(_REOPENING_SECONDS)

    def _open(self) -> None:
        """Where the disk is full or read-only, open for reading only. Each later write tries again."""
        self._durable = True
        self._hindrance: apsw.Error | None = None
        self._uri = self.path.as_uri() if self.path else ":memory:"
        try:
            if self.is_damaged:
                raise apsw.ReadOnlyError
            if self.path and not self.path.exists():
                self.path.touch(mode=0o600)
            migrations.refuse_newer(self.path)
            self._writer = self._connect()
            self._writer.pragma("journal_mode", "wal")
            if self._writer.readonly("main"):
                raise apsw.ReadOnlyError
            self._writer.run("BEGIN IMMEDIATE; ROLLBACK")
            migrations.migrate(self._writer)
            # A crash may have come between an erasure and the emptying of the WAL.
            self._empty_wal()
        except (apsw.ReadOnlyError, apsw.CantOpenError, apsw.FullError, apsw.IOError) as error:
            self._hindrance = error
            # SQLite reads a WAL database without making files beside it only if it is told that nothing changes.
            wal = Path(f"{self.path}-wal")
            self._uri += "?mode=ro" if system.exists(wal) and wal.stat().st_size else "?mode=ro&immutable=1"
            self._writer = self._connect()
            if self._writer.pragma("user_version") != migrations.latest():
                raise
        finally:
            self._readers = []

    def _connect(self) -> Db:
        db = Db(self._uri, flags=apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_URI, statementcachesize=200)
        db.set_busy_timeout(_BUSY_MILLISECONDS)
        for name in ("foreign_keys", "secure_delete", "fullfsync"):
            db.pragma(name, True)
        db.pragma("synchronous", "full")
        db.pragma("temp_store", "memory")
        db.pragma("cache_size", -4000)
        db.pragma("journal_size_limit", 8 << 20)
        # A sync costs less once the WAL is overwritten and no longer grows, which a short one is after a few writes.
        db.pragma("wal_autocheckpoint", 128)
        return db

    def _empty_wal(self) -> None:
        """Erased text lives on in the WAL's older pages until the WAL is cut to nothing."""
        self._wal_holds_erased = True
        try:
            self._writer.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
            self._wal_holds_erased = False
        except apsw.Error as error:
            log.warning("could not empty the WAL (%s); the next write tries again", type(error).__name__)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except DAMAGE as error:
            self.is_damaged = True
            raise Damaged(self.path) from error
        except tuple(_CAUSES) as error:
            if self.is_damaged:
                raise Damaged(self.path) from error
            cause = self._hindrance if isinstance(error, apsw.ReadOnlyError) and self._hindrance else error
            raise Storage(f"cannot write to the database {self.path}: {_CAUSES[type(cause)]}") from error
        except MemorydError, OSError:
            raise
        except Exception as error:
            if self._proves_damaged():
                raise Damaged(self.path) from error
            raise

    def _proves_damaged(self) -> bool:
        """An examination reads the whole file, so an error that repeats must not cause one each time."""
        with self._examining:
            if self._examine and not self.is_damaged and time.monotonic() >= self._next_examination:
                self._next_examination = time.monotonic() + _SECONDS_BETWEEN_EXAMINATIONS
                try:
                    with closing(Db(self._uri, flags=apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI)) as db, db:
                        self.is_damaged |= bool(self._examine(db))
                except apsw.Error as error:
                    log.warning("could not examine the database (%s)", type(error).__name__)
        return self.is_damaged
