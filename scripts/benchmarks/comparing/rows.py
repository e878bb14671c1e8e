"""The rows of the comparison, their targets, and the table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from scripts.benchmarks import rig

Results = Mapping[str, Mapping[str, float]]

OURS = ("memoryd, socket", "memoryd, MCP")


@dataclass(frozen=True)
class Row:
    """The target is `bound` on memoryd's own figure, or `ratio` on that figure over the best peer's."""

    key: str
    title: str
    better: Literal["higher", "lower"]
    target: str = ""
    bound: float | None = None
    ratio: float | None = None
    digits: int = 0

    def show(self, value: float | None) -> str:
        return "n/a" if value is None else f"{value:,.{self.digits}f}"

    def best_peer(self, results: Results) -> float | None:
        values = [figures[self.key] for name, figures in results.items() if name not in OURS and self.key in figures]
        return (max if self.better == "higher" else min)(values, default=None)

    def against(self, value: float | None, best: float | None) -> str:
        if not (value and best):
            return "n/a"
        is_time = self.title.endswith(" ms")
        return f"{best / value:.1f}x faster" if is_time and value <= best else f"{value / best:.2f}x"

    def verdict(self, value: float | None, best: float | None) -> str:
        limit = best * self.ratio if best and self.ratio else self.bound
        if value is None or limit is None:
            return "not measured"
        return "met" if (value >= limit if self.better == "higher" else value <= limit) else "**missed**"


ROWS = (
    Row("locomo", "LoCoMo recall@10", "higher", "0.82", bound=0.82, digits=3),
    Row("bare", "LoCoMo recall@10, text alone", "higher", digits=3),
    Row("cmrc", "CMRC recall@10", "higher", "0.97", bound=0.97, digits=3),
    Row("developer", "Developer recall@5", "higher", "0.88", bound=0.88, digits=3),
    Row("kind", "Developer recall@5, worst kind of query", "higher", "0.75", bound=0.75, digits=3),
    Row("small", "Search p50 at 1,000, ms", "lower", "5x faster", ratio=1 / 5, digits=1),
    Row("large", "Search p50 at 5,900, ms", "lower", "5x faster", ratio=1 / 5, digits=1),
    Row("write", "One write p50, ms", "lower", "5x faster", ratio=1 / 5, digits=1),
    Row("bulk", "Bulk load, memories a second", "higher", "3x", ratio=3),
    Row("busy", "Search p95 during a bulk load, over idle", "lower", "3", bound=3, digits=1),
    Row("warm", "New client, daemon running, ms", "lower", "10x faster", ratio=1 / 10),
    Row("first", "The first such client of a daemon, ms", "lower", "10x faster", ratio=1 / 10),
    Row("cold", "New client, cold, ms", "lower", "no slower", ratio=1),
    Row("ram", "RAM with one client, MB", "lower", "0.75x", ratio=0.75),
    Row("ram4", "RAM with four clients, MB", "lower", "0.33x", ratio=1 / 3),
    Row("pss4", "The same with shared pages counted once, MB", "lower"),
    # Processor time is counted in steps of 10 ms, and one step in the time watched is 0.2%.
    Row("idle", "Idle CPU, % of a core", "lower", "not measurable", bound=0.25, digits=1),
)


def table(results: Results) -> None:
    header = ["Row", *results, "Ratio to best peer (socket / MCP)", "Target", "Result (socket / MCP)"]
    rig.table(header, [_cells(row, results) for row in ROWS])


def _cells(row: Row, results: Results) -> list[str]:
    best, ours = row.best_peer(results), [results.get(name, {}).get(row.key) for name in OURS]
    return [
        row.title,
        *(row.show(figures.get(row.key)) for figures in results.values()),
        " / ".join(dict.fromkeys(row.against(value, best) for value in ours)),
        row.target,
        " / ".join(dict.fromkeys(row.verdict(value, best) for value in ours)) if row.target else "",
    ]
