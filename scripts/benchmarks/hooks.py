"""What an agent waits for: each hook event beyond `python -c pass`, and MCP's start, calls and RAM."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from memoryd.client import Client, launch
from memoryd.home import Home
from scripts.benchmarks import rig

_MEMORYD = str(Path(sys.executable).with_name("memoryd"))
_RUNS = 40
_HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}

Agent = subprocess.Popen[bytes]


def run() -> None:
    data = rig.recall_set("developer")
    with rig.scratch_daemon() as (client, home), tempfile.TemporaryDirectory() as project:
        client.call("host_bridge_bind", {"clientId": "agent", "binding": "__works_root__"})
        rig.load(client, data["memories"], root=project)
        _mcp(client, home, project, [each["query"] for each in data["queries"]])
        _hooks(home, project, data["queries"])


def _hooks(home: Home, project: str, queries: list[dict[str, Any]]) -> None:
    def timed(command: list[str], given: object = "") -> float:
        start = time.perf_counter()
        subprocess.run(command, input=json.dumps(given).encode(), env=rig.environment(home), stdout=subprocess.DEVNULL)
        return (time.perf_counter() - start) * 1000

    def beyond_python(name: str, **fields: str) -> float:
        event = {"hook_event_name": name, "cwd": project, "session_id": str(time.time_ns())} | fields
        return timed([_MEMORYD, "hook", "--client", "agent"], event) - timed([sys.executable, "-c", "pass"])

    prompts = [each["query"] for each in queries[:: len(queries) // _RUNS]]
    tasks = [each["query"] for each in queries if each["kind"] == "task"]
    rules = [f"From now on, always run check number {number} before a commit." for number in range(_RUNS)]
    measured = {
        "Start": [beyond_python("SessionStart") for _ in range(_RUNS)],
        "Prompt": [beyond_python("UserPromptSubmit", prompt=text) for text in prompts],
        "Long prompt": [beyond_python("UserPromptSubmit", prompt=" ".join([text, *tasks])) for text in tasks],
        "Prompt with a rule": [beyond_python("UserPromptSubmit", prompt=text) for text in rules],
        "Stop": [beyond_python("Stop", last_assistant_message=text) for text in tasks],
    }
    launch.stop(home)
    measured["Start, with no daemon"] = [beyond_python("SessionStart")]
    rig.table(["Hook", "p50 ms", "p95 ms"], [(name, rig.p50(each), rig.p95(each)) for name, each in measured.items()])


def _mcp(client: Client, home: Home, project: str, queries: list[str]) -> None:
    arrivals: list[float] = []
    client.call("agent_memory_search", {"query": queries[0]})
    alone = client.call("memoryd_status")["rssBytes"]
    for _ in range(11):
        start = time.perf_counter()
        with agent_process(home, project) as agent:
            _search(agent, queries[0])
            arrivals.append((time.perf_counter() - start) * 1000)
    with agent_process(home, project) as agent:
        extra = [
            rig.timings(lambda query: _search(agent, query), [f"{each}?"])[0]
            - rig.timings(lambda query: client.call("agent_memory_search", {"query": query, "root": project}), [each])[
                0
            ]
            for each in queries
        ]
        rows = [
            ("First result of the daemon's first client, ms", arrivals[0]),
            ("First result of a later client, ms", rig.p50(arrivals[1:])),
            ("A search beyond the socket's, ms", rig.p50(extra)),
            ("Daemon before any client, MB", alone / 1e6),
            ("Daemon with a client, MB", client.call("memoryd_status")["rssBytes"] / 1e6),
            ("Forwarder, MB", psutil.Process(agent.pid).memory_info().rss / 1e6),
        ]
    rig.table(["MCP", "Figure"], rows)


@contextmanager
def agent_process(home: Home, project: str) -> Iterator[Agent]:
    command, pipe = [_MEMORYD, "mcp", "--client", "agent"], subprocess.PIPE
    with subprocess.Popen(command, cwd=project, env=rig.environment(home), stdin=pipe, stdout=pipe) as agent:
        request(agent, "initialize", _HELLO)
        yield agent


def _search(agent: Agent, query: str) -> None:
    request(agent, "tools/call", {"name": "memory_search", "arguments": {"query": query, "limit": 10}})


def request(agent: Agent, method: str, params: object) -> None:
    assert agent.stdin and agent.stdout
    agent.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n")
    agent.stdin.flush()
    assert not json.loads(agent.stdout.readline())["result"].get("isError")
