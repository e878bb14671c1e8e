"""Connections and transactions: one writer, a pool of readers, and word to listeners after each commit."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import apsw

from memoryd.errors import Storage
from memoryd.store import migrations

log = logging.getLogger(__name__)

_BUSY_MILLISECONDS = 15_000
_CAUSES: dict[type[apsw.Error], str] = {
    apsw.FullError: "the disk is full: free some space and try again",
    apsw.ReadOnlyError: "it is read-only",
    apsw.CantOpenError: "it cannot be opened: check the permissions of the home",
    apsw.IOError: "the disk gave an error, or is full",
    apsw.BusyError: "another program holds it locked",
    apsw.CorruptError: "it is damaged: run `memoryd doctor`",
    apsw.NotADBError: "it is damaged: run `memoryd doctor`",
}


@dataclass
class Changes:
    """What one transaction did. `texts` and `vectors` hold rows by partition; `reloaded` ones changed at large."""

    texts: defaultdict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    vectors: defaultdict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    reloaded: set[int] = field(default_factory=set)
    logged: set[int] = field(default_factory=set)
    identities: bool = False
    erased: bool = False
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
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.on_commit: list[Callable[[Changes], None]] = []
        self._lock = threading.RLock()
        self._writing_thread: int | None = None
        self._readers: list[Db] = []
        self._durable = True
        with self._reporting():
            if path:
                migrations.refuse_newer(path)
                path.touch(mode=0o600)
            self._writer = self._connect()
            self._writer.pragma("journal_mode", "wal")
            migrations.migrate(self._writer)
        self._inode = path.stat().st_ino if path else None
        # A crash may have come between an erasure and the emptying of the WAL.
        self._empty_wal()

    @contextmanager
    def read(self) -> Iterator[Db]:
        """A consistent snapshot. Keep it short: an erasure waits for every open snapshot."""
        if self.path is None or self.is_writing():
            with self._lock, self._reporting():
                yield self._writer
            return
        with self._reporting():
            try:
                db = self._readers.pop()
            except IndexError:
                db = self._connect()
                db.pragma("query_only", True)
            try:
                with db:
                    yield db
            finally:
                self._readers.append(db)

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Db]:
        """A transaction, on disk when the block ends. Inside another one it joins that. Derived data need not be
        `durable`: a crash may then undo it, but never in part."""
        if self.is_writing():
            yield self._writer
            return
        with self._lock, self._reporting():
            db = self._writer
            changes = db.changed = Changes()
            if self.is_orphaned():
                raise Storage(f"the database {self.path} was deleted or replaced while the daemon ran")
            if durable != self._durable:
                db.pragma("synchronous", "full" if durable else "normal")
                self._durable = durable
            self._writing_thread = threading.get_ident()
            try:
                with db:
                    yield db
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
                db.close(force=True)

    def _connect(self) -> Db:
        db = Db(str(self.path or ":memory:"), statementcachesize=200)
        db.set_busy_timeout(_BUSY_MILLISECONDS)
        for name in ("foreign_keys", "secure_delete", "fullfsync"):
            db.pragma(name, True)
        db.pragma("synchronous", "full")
        db.pragma("temp_store", "memory")
        db.pragma("cache_size", -4000)
        db.pragma("journal_size_limit", 8 << 20)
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
        except tuple(_CAUSES) as error:
            raise Storage(f"cannot use the database {self.path}: {_CAUSES[type(error)]}") from error
