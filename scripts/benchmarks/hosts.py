"""Builds the Node and Rust clients' `relay` examples, and drives them as host programs."""

import json
import os
import queue
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import filelock

NODE = Path(__file__).resolve().parents[2] / "clients" / "node"
RUST = NODE.parent / "rust"

_PATIENCE = 60


def build_node() -> list[str]:
    """The command that runs the relay."""
    (NODE / "dist").mkdir(exist_ok=True)
    with filelock.FileLock(NODE / "dist" / ".lock"):
        if not (NODE / "node_modules").exists():
            subprocess.run(["npm", "ci", "--silent", "--no-audit", "--no-fund"], cwd=NODE, check=True)
        built = NODE / "dist" / "index.js"
        if not built.exists() or any(each.stat().st_mtime > built.stat().st_mtime for each in NODE.glob("src/*")):
            subprocess.run(["npm", "run", "--silent", "build"], cwd=NODE, check=True)
    return ["node", str(NODE / "examples" / "relay.mjs")]


def build_rust() -> list[str]:
    """The command that runs the relay. It is the debug build, which `cargo test` makes too."""
    build = ["cargo", "build", "--quiet", "--example", "relay", "--message-format", "json-render-diagnostics"]
    reports = subprocess.run(build, cwd=RUST, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return [path for report in reports if (path := json.loads(report).get("executable"))]


class Host:
    """`options` are the client's, in camel case."""

    def __init__(self, command: list[str], environment: dict[str, str], **options: str) -> None:
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
        self._answers: queue.Queue[dict[str, Any]] = queue.Queue()
        self._notifications: queue.Queue[dict[str, Any]] = queue.Queue()
        self._process = subprocess.Popen(
            [*command, json.dumps(options)],
            env=environment | {"PATH": path},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def answer(self, method: str, /, **params: Any) -> dict[str, Any]:
        """The `result` or the `error`, and the `ms` that the client took."""
        assert self._process.stdin
        self._process.stdin.write(json.dumps({"method": method, "params": params}).encode() + b"\n")
        self._process.stdin.flush()
        return self._answers.get(timeout=_PATIENCE)

    def call(self, method: str, /, **params: Any) -> Any:
        answer = self.answer(method, **params)
        if "error" in answer:
            raise RuntimeError(answer["error"])
        return answer["result"]

    def notification(self, method: str) -> Any:
        """The params of the next such notification. Others before it are dropped."""
        while (heard := self._notifications.get(timeout=_PATIENCE))["method"] != method:
            pass
        return heard["params"]

    def close(self) -> None:
        with self._process:
            self._process.kill()
            self._reader.join()

    def _read(self) -> None:
        for message in map(json.loads, self._process.stdout or ()):
            (self._notifications if "method" in message else self._answers).put(message)
