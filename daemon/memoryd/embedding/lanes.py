"""Shares the processor between bulk work, which runs one unit on each core, and queries, which go first."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from memoryd.embedding.encoders import Batch, Floats, Run

_MOST_LANES = 4
# A search goes on after its query is embedded, and another often follows, so the core stays free for a while.
_LINGER_SECONDS = 0.05
# Two threads that share a core are much slower than one. After a query has waited so long for its core, so many of the
# next run alone.
_STALL_SECONDS = 0.0008
_ALONE_AFTER_STALL = 24
# The second core has a price in RAM and in start-up, which a daemon that is hardly searched does not pay.
_ALONE_AT_FIRST = 4


class Lanes:
    def __init__(self) -> None:
        cores = os.process_cpu_count() or 1
        self._lanes = min(cores, _MOST_LANES)
        # One lane always runs, so that a stream of queries cannot starve bulk work.
        self._lanes_beside_queries = max(1, min(self._lanes, cores - 1))
        self._pool = ThreadPoolExecutor(self._lanes, thread_name_prefix="embed")
        self._changed = threading.Condition()
        self._running: list[Run] = []
        self._queries = 0
        self._linger_until = 0.0
        self._alone = _ALONE_AT_FIRST

    @contextmanager
    def query(self) -> Iterator[Run]:
        """Free a core at once, by stopping the unit that started last, which runs again later. A query that has the
        processor to itself gets two cores."""
        with self._changed:
            paired = self._lanes > 1 and not (self._running or self._queries or self._alone)
            self._queries += 1
            for run in self._running[self._lanes_beside_queries :]:
                run.stop()
        waited = _waited()
        try:
            yield Run(paired=paired)
        finally:
            has_stalled = paired and _waited() - waited > _STALL_SECONDS
            with self._changed:
                self._alone = _ALONE_AFTER_STALL if has_stalled else max(self._alone - 1, 0)
                self._queries -= 1
                self._linger_until = time.monotonic() + _LINGER_SECONDS

    def map(self, encode: Callable[[Batch, Run], Floats], units: Sequence[Batch]) -> list[Floats]:
        if len(units) == 1:
            return [self._complete(encode, units[0])]
        return list(self._pool.map(partial(self._complete, encode), units))

    def _complete(self, encode: Callable[[Batch, Run], Floats], unit: Batch) -> Floats:
        while True:
            with self._lane() as run:
                try:
                    return encode(unit, run)
                except Exception:
                    if not run.options.terminate:
                        raise

    @contextmanager
    def _lane(self) -> Iterator[Run]:
        run = Run()
        with self._changed:
            while len(self._running) >= self._open_lanes():
                self._changed.wait(_LINGER_SECONDS)
            self._running.append(run)
        try:
            yield run
        finally:
            with self._changed:
                self._running.remove(run)
                self._changed.notify()

    def _open_lanes(self) -> int:
        searching = self._queries or time.monotonic() < self._linger_until
        return self._lanes_beside_queries if searching else self._lanes


def _waited() -> float:
    """A clock that advances only while this thread does not run."""
    return time.monotonic() - time.thread_time()
