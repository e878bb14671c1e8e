"""From saving AGENTS.md to every client's fresh search, and the idle cost of fifty open projects."""

import itertools
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

from memoryd.client import Client
from memoryd.home import Home
from scripts.benchmarks import rig

_RULES = "".join(f"- Module {number} is reviewed by team {number % 7}\n" for number in range(200))
_IDLE_SECONDS = 10


def run() -> None:
    with tempfile.TemporaryDirectory() as folder, rig.scratch_daemon() as (client, home):
        roots = [_project(Path(folder) / f"project{number}", 0 if number else 100_000) for number in range(50)]
        without = _idle_percent(client, home)
        large, *small = rig.timings(lambda root: client.call("project_memory_open", {"root": str(root)}), roots)
        idle = _idle_percent(client, home)
        saves = _saves(home, roots[0])
        params = {"root": str(roots[0]), "section": "preferences"}
        appends = rig.timings(
            lambda number: client.call("project_memory_append_entry", params | {"content": f"Rule {number}"}), range(50)
        )
    rig.table(
        ("With 50 projects, one of 100,000 files in 5,000 folders", "Result"),
        [
            ("Save to three clients' notification and search, p50 ms", rig.p50(saves)),
            ("The same, p95 ms", rig.p95(saves)),
            ("Append an entry, p50 ms", rig.p50(appends)),
            ("Open the large project, ms", large),
            ("Open a small one, p50 ms", rig.p50(small)),
            ("Idle CPU, % of a core", idle),
            ("The same before any project was open", without),
        ],
    )


def _project(root: Path, files: int) -> Path:
    subprocess.run(["git", "init", "-q", root], check=True)
    (root / "AGENTS.md").write_text(_RULES if files else f"- This is {root.name}\n")
    for number in range(files):
        folder = root / f"package{number // 2000}" / f"module{number // 20}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"file{number}.py").touch()
    return root


def _idle_percent(client: Client, home: Home) -> float:
    while client.call("agent_memory_embedding_status")["pending"]:
        time.sleep(0.1)
    time.sleep(_IDLE_SECONDS / 2)
    card = home.read_card()
    assert card
    return float(psutil.Process(card["pid"]).cpu_percent(_IDLE_SECONDS))


def _saves(home: Home, root: Path) -> list[float]:
    """Saves by rename, each of which changes one of 200 entries. The pauses keep them out of step with the watcher."""
    taken = []
    with ExitStack() as stack:
        clients = [stack.enter_context(Client(home.path)) for _ in range(3)]
        for client in clients:
            client.call("project_memory_open", {"root": str(root)})

        def save(rule: str) -> None:
            (root / "saving").write_text(f"{_RULES}- {rule}\n")
            (root / "saving").replace(root / "AGENTS.md")
            for client in clients:
                client.next_notification(10)
                found = client.call("agent_memory_search", {"query": rule, "root": str(root)})
                assert found["results"][0]["content"] == rule

        for number, pause in zip(range(60), itertools.cycle(range(0, 50, 7))):
            time.sleep(pause / 1000)
            taken += rig.timings(save, [f"The release train is called zephyr{number}"])
    return taken
