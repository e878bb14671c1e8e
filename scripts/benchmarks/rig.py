"""What the sections share: a scratch daemon, the evaluation data, timing and tables."""

import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from memoryd.client import Client, launch
from memoryd.home import Home

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


def data(name: str) -> Path:
    if not (DATA / name).exists():
        sys.exit(f"this section needs the evaluation data at {DATA / name}")
    return DATA / name


def recall_set(name: str) -> dict[str, list[dict[str, Any]]]:
    loaded: dict[str, list[dict[str, Any]]] = json.loads(data(f"recall/{name}.json").read_bytes())
    return loaded


@contextmanager
def scratch_daemon(config: str = "") -> Iterator[tuple[Client, Home]]:
    """A daemon in a new home, with its model ready."""
    with tempfile.TemporaryDirectory(prefix="memoryd-") as folder:
        home = Home(folder)
        home.config.write_text(config)
        try:
            with Client(home.path) as client:
                client.call("agent_memory_prepare_embedding")
                yield client, home
        finally:
            launch.stop(home)


def environment(home: Home) -> dict[str, str]:
    return os.environ | {"MEMORYD_HOME": str(home.path)}


def load(client: Client, memories: Sequence[dict[str, Any]], **place: Any) -> None:
    """Index memories, and wait until they can be found by meaning."""
    for start in range(0, len(memories), 1000):
        client.call("agent_memory_index_batch", {"memories": memories[start : start + 1000], **place})
    while client.call("agent_memory_embedding_status")["pending"]:
        time.sleep(0.05)


def timings[T](action: Callable[[T], object], inputs: Iterable[T]) -> list[float]:
    """Milliseconds for each input."""
    taken = []
    for each in inputs:
        start = time.perf_counter()
        action(each)
        taken.append((time.perf_counter() - start) * 1000)
    return taken


def p50(values: Sequence[float]) -> float:
    return statistics.median(values)


def p95(values: Sequence[float]) -> float:
    return sorted(values)[int(len(values) * 0.95)]


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(_cell(value) for value in row) + " |")
    print(flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return str(value)
