"""How often context holds an answer, and how often it stays silent when there is none, by size of partition."""

import statistics
import tomllib
from pathlib import Path
from typing import Any

from memoryd.client import Client
from memoryd.tokens import estimate_tokens
from scripts.benchmarks import rig

DEFAULT = True

Cases = dict[str, list[dict[str, Any]]]


def run() -> None:
    sets = {"developer": rig.recall_set("developer"), "clinic": _own_cases()}
    with rig.scratch_daemon() as (client, _):
        rows = [
            (name, size, *_measure(client, cases, size, f"user:{name}-{size}"))
            for name, cases in sets.items()
            for size in (len(cases["memories"]), 12, 3)
        ]
    rig.table(["Set", "Memories", "Silent with no answer", "Holds an answer", "Tokens when not silent"], rows)


def _own_cases() -> Cases:
    cases = tomllib.loads(Path(__file__).with_name("context_cases.toml").read_text(encoding="utf-8"))
    memories = [{"id": str(number), "content": content} for number, content in enumerate(cases["memories"])]
    queries = [
        {"query": query, "relevant": [each["id"]]} for each in memories for query in cases["memories"][each["content"]]
    ]
    return {"memories": memories, "queries": queries + [{"query": each, "relevant": []} for each in cases["unrelated"]]}


def _measure(client: Client, cases: Cases, size: int, prefix: str) -> tuple[str, str, float]:
    """The memories are dealt into partitions. A query goes to the one with its answer, or else to every one."""
    count = len(cases["memories"]) // size
    homes = {each["id"]: f"{prefix}-{number % count}" for number, each in enumerate(cases["memories"])}
    rig.load(client, [each | {"memoryScope": homes[each["id"]]} for each in cases["memories"]])
    silent, answered, tokens = [], [], []
    asked = [
        (case, scope)
        for case in cases["queries"]
        for scope in ([homes[case["relevant"][0]]] if case["relevant"] else sorted(set(homes.values())))
    ]
    for case, scope in asked:
        found = client.call("agent_memory_context", {"query": case["query"], "memoryScope": scope})
        if case["relevant"]:
            answered.append(not set(case["relevant"]).isdisjoint(found["ids"]))
        else:
            silent.append(not found["text"])
        if found["text"]:
            tokens.append(estimate_tokens(found["text"]))
    return _share(silent), _share(answered), statistics.fmean(tokens)


def _share(outcomes: list[bool]) -> str:
    return f"{statistics.fmean(outcomes):.0%} of {len(outcomes):,}"
