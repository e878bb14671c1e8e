"""Import, export and sync of 100,000 memories, and the sync of one change among them."""

import json
import random
import tempfile
import time
from pathlib import Path
from typing import Any

from memoryd.client import Client
from scripts.benchmarks import rig

_MEMORIES = 100_000


def run() -> None:
    rows: list[tuple[str, float]] = []

    def timed(label: str, client: Client, method: str, **params: Any) -> Any:
        start = time.perf_counter()
        result = client.call(method, params)
        rows.append((label, time.perf_counter() - start))
        return result

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source, remote = str(_write_source(folder / "source.jsonl")), (folder / "remote").as_uri()
        with rig.scratch_daemon() as (client, _):
            client.call("agent_memory_login", {"userId": "bench"})
            assert timed("Import", client, "agent_memory_import", path=source)["created"] == _MEMORIES
            assert timed("First search after it", client, "agent_memory_search", query="ticket99999")["results"]
            assert timed("Import again", client, "agent_memory_import", path=source)["unchanged"] == _MEMORIES
            timed("Export", client, "agent_memory_export", path=str(folder / "export.jsonl"))
            timed("First push to a folder", client, "agent_memory_sync", remote=remote)
            timed("Sync with no change", client, "agent_memory_sync", remote=remote)
            client.index("One more")
            timed("Sync of one new memory", client, "agent_memory_sync", remote=remote)
            client.delete("m500")
            timed("Sync of one deletion", client, "agent_memory_sync", remote=remote)
        with rig.scratch_daemon() as (client, _):
            client.call("agent_memory_login", {"userId": "bench"})
            assert timed("Restore on a new home", client, "agent_memory_sync", remote=remote)["pulled"] == _MEMORIES
        sizes = [path.stat().st_size for path in (folder / "remote").rglob("*.jsonl")]
    rig.table((f"{_MEMORIES:,} memories, with the model loaded", "Seconds"), rows)
    print(f"The remote holds {len(sizes)} change files, of {sum(sizes) / 1e6:.0f} MB in all.")


def _write_source(path: Path) -> Path:
    """Texts of 25 words, drawn from a vocabulary of 30,000 by Zipf's law."""
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlucmfw", k=chance.randint(2, 9))) for _ in range(30_000)]
    drawn = chance.choices(words, [1 / rank for rank in range(1, len(words) + 1)], k=24 * _MEMORIES)
    with path.open("w", encoding="utf-8") as stream:
        for number in range(_MEMORIES):
            content = " ".join([*drawn[24 * number : 24 * number + 24], f"ticket{number}"])
            record = {"id": f"m{number}", "content": content, "tags": chance.sample(words[:50], 2)}
            print(json.dumps(record), file=stream)
    return path
