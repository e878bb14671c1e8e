"""What a call through the Node or the Rust client costs over the raw socket.

The raw call sends a ready frame and reads the answer's bytes without parsing them. Each client times its own `invoke`,
from plain data to plain data. They take turns call by call, so that other load falls on all alike. The Rust client is a
debug build, which overstates its cost.
"""

import json
import time
from contextlib import closing
from typing import Any

from memoryd.client import launch
from memoryd.client.channel import Channel
from scripts.benchmarks import hosts, rig

_WARM_UP = 300
_CALLS = 1000
_REQUESTS: dict[str, dict[str, Any]] = {
    "agent_memory_whoami": {},
    "agent_memory_get": {"id": "0"},
    "agent_memory_list": {"limit": 10},
}


def run() -> None:
    node_command, rust_command = hosts.build_node(), hosts.build_rust()
    rows = []
    with (
        rig.scratch_daemon() as (owner, home),
        closing(Channel(launch.connect(home))) as raw,
        closing(hosts.Host(node_command, rig.environment(home))) as node,
        closing(hosts.Host(rust_command, rig.environment(home))) as rust,
    ):
        rig.load(owner, [{"id": str(n), "content": f"Release {n} goes out on a Tuesday"} for n in range(100)])
        for method, params in _REQUESTS.items():
            body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()
            turns = [
                (_raw(raw, body), _through(node, method, params), _through(rust, method, params))
                for _ in range(_WARM_UP + _CALLS)
            ]
            base, *others = map(rig.p50, zip(*turns[_WARM_UP:], strict=True))
            rows.append([method, base, *(each - base for each in others)])
    rig.table(["call", "raw socket, median ms", "Node adds", "Rust adds"], rows)


def _raw(channel: Channel, body: bytes) -> float:
    start = time.perf_counter()
    channel.send(body)
    channel.receive()
    return (time.perf_counter() - start) * 1000


def _through(host: hosts.Host, method: str, params: dict[str, Any]) -> float:
    answer = host.answer(method, **params)
    if "error" in answer:
        raise RuntimeError(answer["error"])
    return float(answer["ms"])
