"""What capture keeps and how fast, and how changes of mind are told from distinct facts."""

import json
from typing import Any

from memoryd.client import Client
from scripts.benchmarks import rig

DEFAULT = True

_LOG_LINE = (
    "2025-01-07 10:{:02}:{:02} ERROR worker-{} request failed: token check timed out after 30 s, always retrying\n"
)


def run() -> None:
    with rig.scratch_daemon() as (client, _):
        _selection(client)
        _speed(client)
        _changes_of_mind(client)


def _selection(client: Client) -> None:
    def keeps(line: dict[str, Any]) -> bool:
        params = {"content": line["text"], "role": line.get("role", "user")}
        return bool(client.call("agent_memory_extract", params)["candidates"])

    rows = []
    for language in ("en", "zh"):
        outcomes = [(keeps(line), line["keep"]) for line in _lines("messages") if line["lang"] == language]
        right = sum(kept and wanted for kept, wanted in outcomes)
        kept, wanted = (sum(column) for column in zip(*outcomes, strict=True))
        rows.append((language, len(outcomes), right / max(kept, 1), right / wanted))
    rig.table(("Messages", "Count", "Precision (target 0.90)", "Recall (target 0.80)"), rows)
    prompts = {name: _lines(f"prompts-{name}") for name in ("coding", "chinese")}
    shares = [(name, len(lines), _share([keeps(line) for line in lines])) for name, lines in prompts.items()]
    rig.table(("One-off prompts", "Count", "Kept (target 5% at most)"), shares)


def _speed(client: Client) -> None:
    def capture(line: dict[str, Any]) -> None:
        params = {"content": line["text"], "role": line.get("role", "user"), "memoryScope": "user:speed"}
        client.call("agent_memory_capture_dialog", params)

    log = "".join(_LOG_LINE.format(number // 60 % 60, number % 60, number) for number in range(2500))[:200_000]
    messages = rig.timings(capture, _lines("messages"))
    logs = rig.timings(capture, [{"text": f"Why does this fail?\n{log}"}] * 20)
    rows = [
        ("a message", rig.p50(messages), rig.p95(messages), 25),
        ("a 200 KB log", rig.p50(logs), rig.p95(logs), 200),
    ]
    rig.table(("Capturing", "p50 ms", "p95 ms", "Target ms"), rows)


def _changes_of_mind(client: Client) -> None:
    """Each pair is indexed, older first, and searched for in the older one's words."""
    lines = _lines("updates")
    rows = []
    for setting, is_shared in (("a partition for each pair", False), ("all pairs in one partition", True)):
        scopes = [f"user:{'shared' if is_shared else number}" for number in range(len(lines))]
        ids = {
            age: [
                client.call("agent_memory_index", {"content": line[age], "memoryScope": scope})["id"]
                for line, scope in zip(lines, scopes, strict=True)
            ]
            for age in ("old", "new")
        }
        hidden, own_first, newer_first = [], [], []
        for line, scope, old, new in zip(lines, scopes, ids["old"], ids["new"], strict=True):
            rig.load(client, [])
            hits = client.call("agent_memory_search", {"query": line["old"], "memoryScope": scope})["results"]
            first = hits[0]["id"]
            if line["relation"] == "replaces":
                newer_first.append(first == new)
            elif line["relation"] == "distinct":
                own_first.append(first == old)
                states = (client.call("agent_memory_get", {"id": id, "memoryScope": scope}) for id in (old, new))
                hidden += [memory["state"] != "active" for memory in states]
        rows.append((setting, sum(hidden), _share(own_first), _share(newer_first)))
    header = ("Changes of mind", "Distinct hidden (target 0)", "Distinct first (90%)", "Replacement first (70%)")
    rig.table(header, rows)


def _lines(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in rig.data(f"capture/{name}.jsonl").read_bytes().splitlines()]


def _share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.1%} ({sum(outcomes)} of {len(outcomes)})"
