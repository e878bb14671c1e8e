"""Plays an agent's side of `memoryd mcp` and `memoryd hook`."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.harness import MEMORYD

PROGRAMS = Path(__file__).parent / "programs"
needs_programs = pytest.mark.skipif(
    not ((PROGRAMS / "node_modules").is_dir() or os.environ.get("CI")), reason=f"run `npm ci` in {PROGRAMS}"
)


class Mcp:
    def __init__(self, process):
        self.process = process

    def send(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def request(self, method, /, **params):
        self.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode())
        return self.receive()

    def tool(self, name, /, *, fails=False, **arguments):
        result = self.request("tools/call", name=name, arguments=arguments)["result"]
        assert result.get("isError", False) == fails, result
        return result["content"][0]["text"]


@contextmanager
def mcp(daemon, cwd, client="agent", *flags):
    command = [*MEMORYD, "mcp", "--client", client, *flags]
    with subprocess.Popen(command, cwd=cwd, env=daemon.env, stdin=-1, stdout=-1) as process:
        agent = Mcp(process)
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        assert agent.request("initialize", **hello)["result"]["serverInfo"]["name"] == "memoryd"
        agent.send(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}')
        yield agent
    assert process.returncode == 0


def hook(daemon, cwd, event, client="agent", session="one", **fields):
    """What the hook printed, parsed, or None."""
    payload = {"hook_event_name": event, "session_id": session, "cwd": str(cwd), "transcript_path": None} | fields
    printed = daemon.run("hook", "--client", client, input=json.dumps(payload)).stdout
    return json.loads(printed) if printed else None
