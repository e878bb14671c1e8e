"""memoryd beside mcp-memory-service, MemPalace and mem0. The first run installs them, which needs micromamba.

It prints the table of docs/benchmarks.md and draws its chart. BENCH_ONLY, such as "memoryd bulk recall", keeps a run to
the systems and steps that it names, and leaves the chart alone.
"""

import os
import platform
import re
import tempfile
import traceback
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from scripts.benchmarks import rig
from scripts.benchmarks.comparing import chart, corpus, measuring, others, rows
from scripts.benchmarks.comparing.ours import Memoryd, MemorydOverMcp
from scripts.benchmarks.comparing.systems import System

_CHART = Path(__file__).resolve().parents[2] / "docs" / "images" / "benchmarks.svg"


def run() -> None:
    # Without their compiled files, Python programs start far slower than they do for users.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    only = os.environ.get("BENCH_ONLY", "").split()
    systems: list[System] = [Memoryd(), MemorydOverMcp(), *(peer() for peer in others.PEERS)]
    systems = [each for each in systems if each.name.partition(",")[0] in only] or systems
    steps = [step for step in measuring.STEPS if step.__name__ in only] or measuring.STEPS
    for system in systems:
        if isinstance(system, others.Peer):
            _prepare(system)
    # An interrupt ends the run with the figures so far.
    with tempfile.TemporaryDirectory(prefix="memoryd-") as scratch, suppress(KeyboardInterrupt):
        trials = [measuring.Trial(system, Path(tempfile.mkdtemp(dir=scratch))) for system in systems]
        # The systems take turns at each step, so that the figures of a row are close in time.
        for step in steps:
            if step is measuring.recall:
                _recall_side_by_side(trials)
            else:
                for trial in trials:
                    trial.attempt(step)
    results = {trial.system.name: trial.figures for trial in trials}
    print()
    rows.table(results)
    versions = dict.fromkeys(f"{system.name.partition(',')[0]} {system.version}" for system in systems)
    print(f"{_hardware()}. {', '.join(versions)}.")
    if not only:
        _CHART.parent.mkdir(exist_ok=True)
        _CHART.write_text(chart.draw(results))


def _recall_side_by_side(trials: list[measuring.Trial]) -> None:
    """Recall is not timed, so the systems may share the machine. memoryd's interfaces share stores, and take turns."""
    ours = [trial for trial in trials if isinstance(trial.system, Memoryd)]
    groups = [ours, *([trial] for trial in trials if trial not in ours)]
    with ProcessPoolExecutor(len(groups)) as pool:
        for group, results in zip(groups, pool.map(_recall, groups), strict=True):
            for trial, figures in zip(group, results, strict=True):
                trial.figures = figures


def _recall(trials: list[measuring.Trial]) -> list[measuring.Figures]:
    for trial in trials:
        if isinstance(trial.system, others.Peer):
            trial.system.timed = False
        trial.attempt(measuring.recall)
    return [trial.figures for trial in trials]


def _prepare(peer: others.Peer) -> None:
    """Install a peer and fill its stores ahead of the steps, which have a time limit."""
    sets = [rig.recall_set(name)["memories"] for name in corpus.RECALL_SETS]
    try:
        for memories in (*sets, corpus.memories(corpus.LARGE)):
            peer.kept(memories)
    except Exception:
        print(f"{peer.name}: preparing FAILED\n{traceback.format_exc(limit=-2)}", flush=True)


def _hardware() -> str:
    details = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    processor = named[1] if named else platform.machine()
    size = f"{os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GB"
    return f"{processor}, {size}, {platform.system()}, Python {platform.python_version()} (3.12 for the peers)"
