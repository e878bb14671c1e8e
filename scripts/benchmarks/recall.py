"""Recall on each evaluation set, through the socket: with the model, from the text alone, and by keyword."""

import os
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from memoryd.client import Client, launch
from memoryd.home import Home
from scripts.benchmarks import rig

DEFAULT = True

# By set and kind of query, each query's recall at 5 and at 10.
Recalls = dict[tuple[str, str], list[tuple[float, float]]]


def run() -> None:
    names = sorted(path.stem for path in rig.data("recall").glob("*.json"))
    conversations = [name for name in names if name.startswith("locomo")]
    with rig.scratch_daemon() as (client, _):
        hybrid = _measure(client, names, "hybrid")
        bare = _measure(client, conversations, "hybrid", fields=("id", "content"))
    with _daemon_without_model() as client:
        keyword = _measure(client, names, "keyword")
    rig.table(
        ["Set", "Kind", "Queries", "Recall@5", "Recall@10", "Text alone @10", "Keyword mode @10"],
        [
            (*key, len(hybrid[key]), _mean(hybrid[key], 0), *(_mean(of.get(key), 1) for of in (hybrid, bare, keyword)))
            for key in sorted(hybrid)
        ],
    )


def _measure(client: Client, names: list[str], mode: str, fields: tuple[str, ...] = ()) -> Recalls:
    """Load each file into a partition of its own, with only these `fields` if any are named, and ask its queries."""
    recalls: Recalls = defaultdict(list)
    for name in names:
        loaded, scope = rig.recall_set(name), f"user:{name}-{len(fields)}"
        memories = [{field: each[field] for field in fields or each} for each in loaded["memories"]]
        if mode == "hybrid":
            rig.load(client, memories, memoryScope=scope)
        else:
            for start in range(0, len(memories), 1000):
                batch = memories[start : start + 1000]
                client.call("agent_memory_index_batch", {"memories": batch, "memoryScope": scope})
        kinds = {query["kind"] for query in loaded["queries"]}
        for query in loaded["queries"]:
            if query["relevant"]:
                found = client.call("agent_memory_search", {"query": query["query"], "memoryScope": scope})
                assert found["mode"] == mode
                recall = (_recall(found["results"][:5], query), _recall(found["results"][:10], query))
                for kind in ("all", query["kind"]) if len(kinds) > 1 else ("all",):
                    recalls[name.partition("-")[0], kind].append(recall)
    return recalls


@contextmanager
def _daemon_without_model() -> Iterator[Client]:
    with tempfile.TemporaryDirectory(prefix="memoryd-") as folder:
        home = Home(folder)
        home.config.write_text("[embedding]\nauto_prepare = false\n")
        try:
            with patch.dict(os.environ, MEMORYD_MODELS=f"{folder}/models"), Client(home.path) as client:
                yield client
        finally:
            launch.stop(home)


def _recall(hits: list[dict[str, Any]], query: dict[str, Any]) -> float:
    relevant = set(query["relevant"])
    return len(relevant & {hit["id"] for hit in hits}) / len(relevant)


def _mean(recalls: list[tuple[float, float]] | None, column: int) -> str:
    return f"{statistics.mean(each[column] for each in recalls):.3f}" if recalls else ""
