"""What each command costs at one size and at ten times that size.

The daemon has no model, so search goes by keyword; `scale` measures it with vectors. A time is the median of up to nine
runs through the socket. CPU time and peak RAM are the daemon's.
"""

from collections.abc import Callable

from memoryd.dispatch.table import Table
from scripts.benchmarks import rig, workloads
from scripts.benchmarks.meter import Meter, metered

# Their cost follows their params or another program, and nothing that is stored.
_UNSIZED = {
    *("agent_hook_drain", "agent_mcp_open", "agent_memory_prepare_embedding", "agent_memory_set_backend"),
    *("agent_memory_settle_pair", "agent_memory_sync_forget", "agent_memory_sync_setup", "agent_memory_unsubscribe"),
    *("agent_run_end", "host_bridge_action", "host_bridge_chat", "host_bridge_register", "host_bridge_revoke_token"),
    *("host_bridge_summarize_commit", "host_bridge_token", "host_bridge_tokens", "memoryd_page_link", "project_names"),
}


def run() -> None:
    measured = {
        *compare("Memories", workloads.many_memories, 10_000),
        *compare("Bytes of AGENTS.md", workloads.large_file, 100_000),
        *compare("Partitions of 5 memories", workloads.many_partitions, 200),
        *compare("Versions of a memory", workloads.long_history, 300),
        *compare("Bytes in each of 50 memories", workloads.large_memories, 25_000),
    }
    if forgotten := Table().commands.keys() - measured - _UNSIZED:
        print(f"Not measured: {', '.join(sorted(forgotten))}")


def compare(title: str, workload: Callable[[Meter, int], None], size: int) -> set[str]:
    """Print a workload's costs at both sizes, and return the commands that it measured."""
    with metered() as small:
        workload(small, size)
    with metered() as large:
        workload(large, size * 10)
    rig.table(
        (f"{title}: {size:,} → {size * 10:,}", "ms", "→ ms", "Times", "CPU ms", "→ CPU ms", "Peak MB", "→ Peak MB"),
        [
            (label, a.ms, b.ms, round(b.ms / a.ms, 1), *map(_whole, (a.cpu_ms, b.cpu_ms, a.peak_mb, b.peak_mb)))
            for (label, a), b in zip(small.costs.items(), large.costs.values(), strict=True)
        ],
    )
    return large.methods


def _whole(figure: float | None) -> str:
    return "" if figure is None else f"{figure:,.0f}"
