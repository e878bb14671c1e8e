"""Measures what commands cost a daemon that has no model: time, CPU time and RAM."""

import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import psutil

from memoryd.client import Client, launch
from memoryd.home import Home
from scripts.benchmarks import rig

REPEATS = 9

_FEWEST_RUNS = 3
_ENOUGH_MS = 600
_SAMPLE_SECONDS = 0.02


class Cost(NamedTuple):
    """`ms` is the median of the runs, and `cpu_ms` their mean."""

    ms: float
    cpu_ms: float | None
    peak_mb: float | None


class Meter:
    """`costs` holds what was measured by label, and `methods` the commands that this took."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.home = Home(folder / "home")
        self.client = Client(self.home.path)
        self.costs: dict[str, Cost] = {}
        self.methods: set[str] = set()
        self._peak = 0
        self._daemon = self._start()

    def call(self, method: str, /, **params: Any) -> Any:
        return self.client.call(method, params)

    def once(self, label: str, method: str, /, **params: Any) -> Any:
        self.methods.add(method)
        return self.measure(label, lambda _: self.client.call(method, params))

    def often(self, label: str, method: str, /, **params: Any) -> Any:
        """A param that is a function is given the number of the run."""
        self.methods.add(method)
        runs = [
            {name: each(run) if callable(each) else each for name, each in params.items()} for run in range(REPEATS)
        ]
        return self.measure(label, lambda run: self.client.call(method, runs[run]), REPEATS)

    def measure(self, label: str, action: Callable[[int], Any], repeats: int = 1) -> Any:
        """Return the last result. A slow action gets fewer runs."""
        taken: list[float] = []
        self._peak, cpu = 0, self._cpu_ms()
        while len(taken) < repeats and (len(taken) < _FEWEST_RUNS or sum(taken) < _ENOUGH_MS):
            start = time.perf_counter()
            result = action(len(taken))
            taken.append((time.perf_counter() - start) * 1000)
        self.sample()
        self.costs[label] = Cost(rig.p50(taken), max(self._cpu_ms() - cpu, 0) / len(taken), self._peak / 1e6)
        return result

    def restart(self) -> None:
        self.client.close()
        (stopping,) = rig.timings(launch.stop, [self.home])
        start = time.perf_counter()
        self._daemon = self._start()
        starting = (time.perf_counter() - start) * 1000
        self.costs["Stop the daemon"] = Cost(stopping, None, None)
        self.costs["Start the daemon"] = Cost(starting, self._cpu_ms(), self._daemon.memory_info().rss / 1e6)
        self.measure("What a start leaves running", lambda _: self.settle())

    def settle(self) -> None:
        """Wait until the daemon uses no CPU."""
        while self._daemon.cpu_percent(0.1):
            pass

    def sample(self) -> None:
        with suppress(psutil.Error):
            self._peak = max(self._peak, self._daemon.memory_info().rss)

    def _start(self) -> psutil.Process:
        return psutil.Process(self.call("memoryd_status")["pid"])

    def _cpu_ms(self) -> float:
        return float(sum(self._daemon.cpu_times()[:2])) * 1000


@contextmanager
def metered() -> Iterator[Meter]:
    with (
        tempfile.TemporaryDirectory(prefix="memoryd-") as folder,
        mock.patch.dict(os.environ, MEMORYD_MODELS=f"{folder}/models", MEMORYD_AUTO_PREPARE="0"),
    ):
        meter, done = Meter(Path(folder)), threading.Event()

        def watch() -> None:
            while not done.wait(_SAMPLE_SECONDS):
                meter.sample()

        threading.Thread(target=watch).start()
        try:
            yield meter
        finally:
            done.set()
            meter.client.close()
            launch.stop(meter.home)
