"""The peers, each with its best documented settings, no telemetry, no downloads and a scratch home."""

import hashlib
import json
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from scripts.benchmarks.comparing import installing
from scripts.benchmarks.comparing.corpus import Memory
from scripts.benchmarks.comparing.systems import HITS, Program, Session, first_result, running

_QUIET = {
    "ORT_DISABLE_TELEMETRY": "1",
    "ANONYMIZED_TELEMETRY": "False",
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "DO_NOT_TRACK": "1",
}


@dataclass
class _Client:
    program: Program
    finder: Callable[[Program, str], list[str]]
    writer: Callable[[Program, str], None]

    def search(self, query: str) -> list[str]:
        return self.finder(self.program, query)

    def write(self, text: str) -> None:
        self.writer(self.program, text)

    def pids(self) -> set[int]:
        return {self.program.pid}


@dataclass
class Peer:
    """Each client of a peer is a whole server. One that is not `timed` may skip work that changes no result."""

    timed: bool = True

    name: ClassVar[str]
    requirements: ClassVar[tuple[str, ...]]

    @property
    def version(self) -> str:
        return self.requirements[0].partition("==")[2]

    def load(self, store: Path, memories: list[Memory]) -> float:
        first, *rest = dict.fromkeys(each["content"] for each in memories)
        store.mkdir(parents=True)
        with self._library(store) as library:
            library.request("load", [first])
            start = time.perf_counter()
            library.request("load", rest)
            return time.perf_counter() - start

    def preload(self, store: Path, memories: list[Memory]) -> None:
        shutil.copytree(self.kept(memories), store)

    def kept(self, memories: list[Memory]) -> Path:
        """Loading takes a peer minutes, so each store is kept in the cache."""
        contents = json.dumps([self.requirements, [each["content"] for each in memories]])
        kept = installing.CACHE / "stores" / f"{self.name}-{hashlib.sha256(contents.encode()).hexdigest()[:12]}"
        if not kept.exists():
            print(f"{self.name}: loading {len(memories):,} memories into the cache", flush=True)
            partial = kept.with_name(f"{kept.name}-partial")
            shutil.rmtree(partial, ignore_errors=True)
            type(self)(timed=False).load(partial, memories)
            partial.rename(kept)
        return kept

    @contextmanager
    def open(self, store: Path) -> Iterator[Session]:
        with self._server(store) as program:
            yield _Client(program, self._search, self._write)

    def arrive(self, store: Path, query: str) -> float:
        return first_result(self, store, query)

    def stop(self, store: Path) -> None:
        """Nothing outlives a client."""

    def _library(self, store: Path) -> AbstractContextManager[Program]:
        return self._run(store, "python", "-P", Path(__file__).with_name("libraries.py"), self.name.lower(), store)

    @contextmanager
    def _mcp(self, store: Path, *command: str | Path) -> Iterator[Program]:
        with self._run(store, *command) as program:
            program.greet()
            yield program

    def _run(self, store: Path, program: str | Path, *arguments: str | Path) -> AbstractContextManager[Program]:
        programs = installing.environment(self.name.lower(), self.requirements)
        home = installing.home(padded=self.timed)
        environment = {"HOME": str(home), "PATH": f"{programs}:/usr/bin:/bin", "LANG": "C.UTF-8"}
        environment["BENCH_UNTIMED"] = "" if self.timed else "1"
        return running([programs / program, *arguments], environment | _QUIET | self._settings(store, home), store)

    def _settings(self, store: Path, home: Path) -> dict[str, str]:
        raise NotImplementedError

    def _server(self, store: Path) -> AbstractContextManager[Program]:
        raise NotImplementedError

    def _search(self, program: Program, query: str) -> list[str]:
        raise NotImplementedError

    def _write(self, program: Program, text: str) -> None:
        raise NotImplementedError


class McpMemoryService(Peer):
    name = "mcp-memory-service"
    requirements = ("mcp-memory-service[sqlite]==12.4.0", "tokenizers<1")

    def _settings(self, store: Path, home: Path) -> dict[str, str]:
        off = ("SEMANTIC_DEDUP", "HTTP", "MDNS", "BACKUP", "QUALITY_SYSTEM")
        return {f"MCP_{feature}_ENABLED": "false" for feature in off} | {
            "MCP_MEMORY_BASE_DIR": str(store),
            "MCP_MEMORY_SQLITE_PATH": str(store / "memory.db"),
            "MCP_MEMORY_USE_ONNX": "1",
            "MCP_MEMORY_ONNX_ALLOW_DOWNLOAD": "0",
            "MCP_HYBRID_FUSION_METHOD": "rrf",
        }

    def _server(self, store: Path) -> AbstractContextManager[Program]:
        return self._mcp(store, "memory", "server")

    def _search(self, program: Program, query: str) -> list[str]:
        answer = program.tool("memory_search", query=query, mode="hybrid", limit=HITS)
        return re.findall(r"(?ms)^\d+\. (.*?)\n +Hash: ", answer)

    def _write(self, program: Program, text: str) -> None:
        answer = program.tool("memory_store", content=text)
        assert "success" in answer.lower(), answer


class MemPalace(Peer):
    name = "MemPalace"
    requirements = ("mempalace==3.11.0", "tokenizers<1")

    def _settings(self, store: Path, home: Path) -> dict[str, str]:
        return {"MEMPALACE_EMBEDDING_MODEL": "minilm", "MEMPALACE_EMBEDDING_THREADS": "0" if self.timed else "1"}

    def _server(self, store: Path) -> AbstractContextManager[Program]:
        return self._mcp(store, "mempalace-mcp", "--palace", store / "palace")

    def _search(self, program: Program, query: str) -> list[str]:
        answer = json.loads(program.tool("mempalace_search", query=query[:250], limit=HITS))
        return [hit["text"] for hit in answer["results"]]

    def _write(self, program: Program, text: str) -> None:
        answer = json.loads(program.tool("mempalace_add_drawer", wing="bench", room="general", content=text))
        assert answer["success"], answer


class Mem0(Peer):
    name = "mem0"
    requirements = ("mem0ai[nlp]==2.2.1", "fastembed==0.10.1")

    def _settings(self, store: Path, home: Path) -> dict[str, str]:
        return {
            "MEM0_TELEMETRY": "False",
            "MEM0_DIR": str(store),
            "FASTEMBED_CACHE_PATH": str(home / "fastembed"),
            "PYTHONPATH": str(installing.spacy_model()),
        }

    def _server(self, store: Path) -> AbstractContextManager[Program]:
        return self._library(store)

    def _search(self, program: Program, query: str) -> list[str]:
        return list(program.request("search", {"query": query, "limit": HITS}))

    def _write(self, program: Program, text: str) -> None:
        program.request("add", [text])


PEERS = (McpMemoryService, MemPalace, Mem0)
