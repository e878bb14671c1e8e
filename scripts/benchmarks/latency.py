"""Search time through the socket at 1,000 and 5,900 memories, beside the bare query embedding, and the daemon's RAM."""

import itertools
import json
from typing import Any

import psutil

from memoryd.client import Client
from memoryd.embedding.model import Model
from memoryd.home import Home
from scripts.benchmarks import rig
from scripts.benchmarks.embedded import default_model

DEFAULT = True

_ROUND = 25


def run() -> None:
    model, rows = default_model(), []
    with rig.scratch_daemon() as (client, home):
        for size in (1000, 5900):
            rig.load(client, turns(size), memoryScope=f"user:{size}")
            searches, bare = compare(client, model, f"user:{size}")
            figures = rig.p50(searches), rig.p95(searches), rig.p50(bare), rig.p50(searches) / rig.p50(bare)
            rows.append((f"{size:,}", *figures, resident_megabytes(home)))
    rig.table(["Memories", "Search p50, ms", "p95, ms", "Embedding p50, ms", "p50 over embedding", "RSS, MB"], rows)


def turns(count: int) -> list[dict[str, Any]]:
    """The turns of the LoCoMo conversations, from the start again if there are too few."""
    conversations = itertools.cycle(rig.recall_set(f"locomo-{number}")["memories"] for number in range(1, 6))
    renamed = (
        turn | {"id": f"{number}-{turn['id']}", "sessionId": f"{number}-{turn['sessionId']}"}
        for number, conversation in enumerate(conversations)
        for turn in conversation
    )
    return list(itertools.islice(renamed, count))


def questions() -> list[str]:
    asked = (query["query"] for number in range(1, 6) for query in rig.recall_set(f"locomo-{number}")["queries"])
    return list(dict.fromkeys(asked))


def compare(client: Client, model: Model, scope: str, count: int = 500) -> tuple[list[float], list[float]]:
    """Milliseconds for each search and each bare embedding. They take turns, so that other load slows both alike."""

    def search(query: str) -> None:
        client.call("agent_memory_search", {"query": query, "memoryScope": scope})

    search("The first search builds the index.")
    queries = questions()[:count]
    searches, bare = [], []
    for start in range(0, len(queries), _ROUND):
        searches += rig.timings(search, queries[start : start + _ROUND])
        bare += rig.timings(model.embed_query, queries[start : start + _ROUND])
    return searches, bare


def resident_megabytes(home: Home) -> float:
    pid = json.loads((home.path / "daemon.json").read_bytes())["pid"]
    return float(psutil.Process(pid).memory_info().rss / 1e6)
