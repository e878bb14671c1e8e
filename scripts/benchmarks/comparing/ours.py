"""memoryd with its default settings, as an agent reaches it through MCP and as a host does through the socket."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from memoryd import __version__
from memoryd.client import Client, launch
from memoryd.home import Home, model_cache
from scripts.benchmarks import rig
from scripts.benchmarks.comparing.corpus import Memory
from scripts.benchmarks.comparing.systems import HITS, Program, Session, first_result, running

_AGENT = "agent"
_SEARCH = "import sys; from memoryd.client import Client; assert Client().search(sys.argv[1]).mode == 'hybrid'"


class Memoryd:
    """The store's folder is a home. Clients work outside any project, in the partition that the agent is bound to."""

    name = "memoryd, socket"
    version = __version__

    def load(self, store: Path, memories: list[Memory]) -> float:
        with Client(store) as client:
            client.call("agent_memory_prepare_embedding")
            client.call("host_bridge_bind", {"clientId": _AGENT, "binding": "__works_root__"})
            start = time.perf_counter()
            rig.load(client, memories)
            taken = time.perf_counter() - start
        self.stop(store)
        return taken

    def preload(self, store: Path, memories: list[Memory]) -> None:
        self.load(store, memories)

    @contextmanager
    def open(self, store: Path) -> Iterator[Session]:
        with Client(store) as client:
            yield _Host(store, client)

    def stop(self, store: Path) -> None:
        launch.stop(Home(store))

    def arrive(self, store: Path, query: str) -> float:
        start = time.perf_counter()
        subprocess.run([sys.executable, "-P", "-c", _SEARCH, query], env=rig.environment(Home(store)), check=True)
        return time.perf_counter() - start


class MemorydOverMcp(Memoryd):
    name = "memoryd, MCP"

    @contextmanager
    def open(self, store: Path) -> Iterator[Session]:
        command = [str(Path(sys.executable).with_name("memoryd")), "mcp", "--client", _AGENT]
        # A working folder that is the user's home is no project.
        environment = rig.environment(Home(store)) | {"HOME": str(store), "MEMORYD_MODELS": str(model_cache())}
        with running(command, environment, store) as program:
            program.greet()
            yield _Agent(store, program)

    def arrive(self, store: Path, query: str) -> float:
        return first_result(self, store, query)


@dataclass
class _Host:
    store: Path
    client: Client

    def search(self, query: str) -> list[str]:
        found = self.client.call("agent_memory_search", {"query": query, "limit": HITS})
        assert found["mode"] == "hybrid"
        return [hit["content"] for hit in found["results"]]

    def write(self, text: str) -> None:
        self.client.call("agent_memory_index", {"content": text})

    def pids(self) -> set[int]:
        return {_daemon(self.store)}


@dataclass
class _Agent:
    store: Path
    program: Program

    def search(self, query: str) -> list[str]:
        answer = self.program.tool("memory_search", query=query, limit=HITS)
        return [hit.replace("&lt;", "<") for hit in re.findall(r"(?ms)^- \[.*?\] (.*?)(?=\n[-<])", answer)]

    def write(self, text: str) -> None:
        self.program.tool("memory_add", content=text)

    def pids(self) -> set[int]:
        return {_daemon(self.store), self.program.pid}


def _daemon(store: Path) -> int:
    return int(json.loads(Home(store).card.read_bytes())["pid"])
