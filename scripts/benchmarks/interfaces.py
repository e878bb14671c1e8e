"""Everyday commands, small and large, through each interface that has them.

The daemon has no model, since that costs the same whichever way a command comes. A figure is the median time until the
caller has the parsed answer; for a hook and the CLI, until the process ends. The Rust client is a debug build.
"""

import http.client
import itertools
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from memoryd.framing import frame
from scripts.benchmarks import hooks, hosts, rig
from scripts.benchmarks.made_up import Writer, write_lines
from scripts.benchmarks.meter import Meter, metered

_MEMORYD = str(Path(sys.executable).with_name("memoryd"))
_RUNS = 15
_ENOUGH_MS = 400


class Size(NamedTuple):
    memories: int
    text: int
    results: int
    file: int


class Request(NamedTuple):
    """One command as each interface spells it. `tool` is an MCP tool with its arguments, and `hook` an event."""

    method: str
    params: dict[str, Any]
    cli: list[str] | None = None
    tool: tuple[str, dict[str, Any]] | None = None
    hook: dict[str, str] | None = None


# It returns the milliseconds that a request took, or None if the interface lacks it.
Driver = Callable[[Request], float | None]


def run() -> None:
    relays = {"Node": hosts.build_node(), "Rust": hosts.build_rust()}
    for size in (Size(1000, 150, 5, 5000), Size(30_000, 20_000, 50, 200_000)):
        with metered() as meter, ExitStack() as stack:
            writer = Writer()
            root = _fill(meter, writer, size)
            drivers = _drivers(stack, meter, root, relays)
            rows = [
                (label, *(_median(driver, make) for driver in drivers.values()))
                for label, make in _requests(writer, size, root).items()
            ]
        title = "{:,} memories, texts of {:,} bytes, {} results, a file of {:,} bytes: ms".format(*size)
        rig.table((title, *drivers), rows)


def _fill(meter: Meter, writer: Writer, size: Size) -> str:
    root = meter.folder / "project"
    subprocess.run(["git", "init", "-q", root], check=True)
    (root / "AGENTS.md").write_text(writer.agents_file(size.file))
    meter.call("project_link", root=str(root), projectId="p1")
    meter.call("agent_memory_import", path=write_lines(meter.folder / "source.jsonl", writer.memories(size.memories)))
    meter.call("agent_memory_index", id="kept", content=writer.text(size.text))
    meter.call("host_bridge_bind", clientId="agent", binding="__works_root__")
    meter.call("project_memory_open", root=str(root))
    meter.call("agent_memory_search", query="first")
    return str(root)


def _requests(writer: Writer, size: Size, root: str) -> dict[str, Callable[[], Request]]:
    """The writes come last, so that all interfaces read the same."""
    here, limit, victims = {"root": root}, size.results, itertools.count(100)

    def search() -> Request:
        asked = {"query": writer.sentence(5), "limit": limit}
        cli = ["search", "--limit", str(limit), str(asked["query"])]
        return Request("agent_memory_search", asked | here, cli, ("memory_search", asked))

    def context() -> Request:
        query = writer.sentence(12)
        event = {"hook_event_name": "UserPromptSubmit", "prompt": query}
        return Request("agent_memory_context", {"query": query} | here, ["context", query], hook=event)

    def add() -> Request:
        text = {"content": writer.text(size.text)}
        return Request("agent_memory_index", text | here, ["add", text["content"]], ("memory_add", text))

    def update() -> Request:
        change = {"id": "kept", "content": writer.text(size.text)}
        return Request("agent_memory_update", change, ["edit", *change.values()], ("memory_update", change))

    def delete() -> Request:
        id = f"m{next(victims)}"
        return Request("agent_memory_delete", {"id": id}, ["rm", id], ("memory_forget", {"id": id}))

    def append() -> Request:
        entry = {"section": "preferences", "content": writer.sentence()}
        cli = ["project", "add", entry["content"]]
        return Request("project_memory_append_entry", entry | here, cli, ("project_memory_append", entry))

    start = {"hook_event_name": "SessionStart"}
    return {
        "Search": search,
        "Context": context,
        "Brief": lambda: Request("agent_memory_context", here, ["context"], ("memory_search", {"query": ""}), start),
        "Get": lambda: Request("agent_memory_get", {"id": "kept"}, ["show", "kept"], ("memory_get", {"id": "kept"})),
        "List": lambda: Request("agent_memory_list", {"limit": limit} | here, ["list", "--limit", str(limit)]),
        "Stats": lambda: Request("agent_memory_stats", {}),
        "Project summary": lambda: Request(
            "project_memory_summary", here, ["project", "summary"], ("project_memory_read", {})
        ),
        "Add": add,
        "Update": update,
        "Delete (MCP and HTTP archive)": delete,
        "Append to the project": append,
    }


def _median(driver: Driver, make: Callable[[], Request]) -> float | str:
    taken: list[float] = []
    while len(taken) < 3 or (len(taken) < _RUNS and sum(taken) < _ENOUGH_MS):
        if (ms := driver(make())) is None:
            return ""
        taken.append(ms)
    return rig.p50(taken)


def _drivers(stack: ExitStack, meter: Meter, root: str, relays: dict[str, list[str]]) -> dict[str, Driver]:
    environment = rig.environment(meter.home)
    agent = stack.enter_context(hooks.agent_process(meter.home, root))

    def launch(arguments: list[str], given: object = "") -> float:
        command, data = [_MEMORYD, *arguments], json.dumps(given).encode()
        return _ms(
            lambda: subprocess.run(command, input=data, env=environment, cwd=root, capture_output=True, check=True)
        )

    def mcp(request: Request) -> float | None:
        if request.tool is None:
            return None
        name, arguments = request.tool
        return _ms(lambda: hooks.request(agent, "tools/call", {"name": name, "arguments": arguments}))

    def hook(request: Request) -> float | None:
        session = {"cwd": root, "session_id": str(time.time_ns())}
        return launch(["hook", "--client", "agent"], request.hook | session) if request.hook else None

    def relay(command: list[str]) -> Driver:
        host = stack.enter_context(closing(hosts.Host(command, environment)))
        return lambda request: float(_checked(host.answer(request.method, **request.params))["ms"])

    return {
        "Socket": lambda request: _ms(lambda: meter.client.call(request.method, request.params)),
        "stdio": stack.enter_context(_stdio(environment)),
        **{name: relay(command) for name, command in relays.items()},
        "HTTP": stack.enter_context(_http(meter, root)),
        "MCP": mcp,
        "Hook": hook,
        "CLI": lambda request: launch(request.cli) if request.cli else None,
    }


@contextmanager
def _stdio(environment: dict[str, str]) -> Iterator[Driver]:
    with subprocess.Popen([_MEMORYD, "lsp"], env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as editor:

        def ask(request: Request) -> None:
            assert editor.stdin and editor.stdout
            editor.stdin.write(frame(_body(request)))
            editor.stdin.flush()
            message: dict[str, Any] = {}
            while "id" not in message:
                length = int(editor.stdout.readline().partition(b":")[2])
                editor.stdout.readline()
                message = json.loads(editor.stdout.read(length))
            _checked(message)

        yield lambda request: _ms(lambda: ask(request))


@contextmanager
def _http(meter: Meter, root: str) -> Iterator[Driver]:
    access = meter.call("host_bridge_token", clientId="agent", roots=[root])
    headers = {"Authorization": f"Bearer {access['token']}", "Content-Type": "application/json"}
    with closing(http.client.HTTPConnection(urlsplit(access["rpcUrl"]).netloc)) as link:

        def ask(request: Request) -> None:
            link.request("POST", "/rpc", _body(request), headers)
            _checked(json.load(link.getresponse()))

        yield lambda request: _ms(lambda: ask(request))


def _body(request: Request) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": request.method, "params": request.params}).encode()


def _checked(answer: dict[str, Any]) -> dict[str, Any]:
    if "error" in answer:
        raise RuntimeError(answer["error"])
    return answer


def _ms(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000
