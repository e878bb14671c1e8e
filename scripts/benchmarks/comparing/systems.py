"""What the measurements ask of a memory system, and the JSON-RPC over standard streams that most of them speak."""

import json
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

from scripts.benchmarks.comparing.corpus import Memory

HITS = 10

_HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
_EXIT_SECONDS = 10


class Session(Protocol):
    """One client of a store."""

    def search(self, query: str) -> list[str]:
        """The texts of the best hits."""

    def write(self, text: str) -> None: ...

    def pids(self) -> set[int]:
        """The processes that serve this client."""


class System(Protocol):
    """A store is a folder, which may be copied while nothing runs on it."""

    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str: ...

    def load(self, store: Path, memories: list[Memory]) -> float:
        """Make a store by the fastest path. Returns the seconds until all is searchable by meaning, less start-up."""

    def preload(self, store: Path, memories: list[Memory]) -> None:
        """Make a store, untimed."""

    def open(self, store: Path) -> AbstractContextManager[Session]: ...

    def arrive(self, store: Path, query: str) -> float:
        """The seconds from starting a new client's process to its first result."""

    def stop(self, store: Path) -> None:
        """End whatever outlives the store's clients."""


class Program:
    """A child process that answers one JSON-RPC message a line."""

    def __init__(self, child: subprocess.Popen[bytes], log: Path) -> None:
        assert child.stdin and child.stdout
        self.pid, self._input, self._output, self._log = child.pid, child.stdin, child.stdout, log
        self._calls = 0

    def request(self, method: str, params: object) -> Any:
        self._calls += 1
        self._send(id=self._calls, method=method, params=params)
        for line in self._output:
            if line.startswith(b"{") and (message := json.loads(line)).get("id") == self._calls:
                if "error" in message:
                    raise RuntimeError(f"{method} failed: {message['error']}")
                return message["result"]
        raise RuntimeError(f"the program ended during {method}: {self._log.read_text(errors='replace')[-600:]}")

    def greet(self) -> None:
        self.request("initialize", _HELLO)
        self._send(method="notifications/initialized")

    def tool(self, name: str, /, **arguments: object) -> str:
        result = self.request("tools/call", {"name": name, "arguments": arguments})
        if result.get("isError"):
            raise RuntimeError(f"{name} failed: {result['content']}")
        return "\n".join(part["text"] for part in result["content"])

    def _send(self, **message: object) -> None:
        self._input.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._input.flush()


def first_result(system: System, store: Path, query: str) -> float:
    start = time.perf_counter()
    with system.open(store) as session:
        assert session.search(query)
        return time.perf_counter() - start


@contextmanager
def running(command: Sequence[str | Path], environment: Mapping[str, str], folder: Path) -> Iterator[Program]:
    log, pipe = folder / "stderr.log", subprocess.PIPE
    with (
        log.open("wb") as errors,
        subprocess.Popen(command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=errors) as child,
    ):
        try:
            yield Program(child, log)
            assert child.stdin
            child.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                child.wait(_EXIT_SECONDS)
        finally:
            child.kill()
