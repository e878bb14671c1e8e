"""Draws the main rows as small bar charts. The picture has its own background, so it reads on any page."""

from collections.abc import Iterator
from html import escape

from scripts.benchmarks.comparing.rows import OURS, ROWS, Results, Row

_SHOWN = ("bare", "cmrc", "developer", "large", "write", "bulk", "warm", "ram", "ram4")
_COLUMNS = 3
_MARGIN = 24
_PANEL_WIDTH, _PANEL_HEIGHT = 300, 152
_LABEL_WIDTH, _BAR_WIDTH, _LINE = 136, 104, 19
_STYLE = """
text { font: 12px system-ui, sans-serif; fill: #57606a }
.title, .own { font-weight: 600; fill: #1f2328 } .title { font-size: 13px } .hint { font-size: 11px }
.page { fill: #fff; stroke: #d0d7de } .ours { fill: #0969da } .peer { fill: #afb8c1 }
@media (prefers-color-scheme: dark) {
  text { fill: #9da7b3 } .title, .own { fill: #e6edf3 }
  .page { fill: #0d1117; stroke: #30363d } .ours { fill: #4493f8 } .peer { fill: #545d68 }
}
"""


def draw(results: Results) -> str:
    rows = {row.key: row for row in ROWS}
    width = _COLUMNS * _PANEL_WIDTH + _MARGIN
    height = len(_SHOWN) // _COLUMNS * _PANEL_HEIGHT + _MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" viewBox="0 0 {width} {height}" role="img">',
        "<title>memoryd beside its peers in recall, speed and RAM</title>",
        f"<style>{_STYLE}</style>",
        f'<rect class="page" x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" rx="8"/>',
    ]
    for number, key in enumerate(_SHOWN):
        down, across = divmod(number, _COLUMNS)
        corner = f"{_MARGIN + across * _PANEL_WIDTH} {_MARGIN + down * _PANEL_HEIGHT}"
        lines += [f'<g transform="translate({corner})">', *_panel(rows[key], results), "</g>"]
    return "\n".join([*lines, "</svg>", ""])


def _panel(row: Row, results: Results) -> Iterator[str]:
    values = {name: figures.get(row.key) for name, figures in results.items()}
    longest = max(filter(None, values.values()), default=1)
    yield f'<text class="title" y="10">{escape(row.title)}</text>'
    yield f'<text class="hint" y="25">{row.better} is better</text>'
    for number, (name, value) in enumerate(values.items()):
        top, length = 35 + number * _LINE, (value or 0) / longest * _BAR_WIDTH
        bar, text = ("ours", "own") if name in OURS else ("peer", "other")
        yield f'<text y="{top + 11}">{escape(name)}</text>'
        yield f'<rect class="{bar}" x="{_LABEL_WIDTH}" y="{top}" width="{length:.1f}" height="13" rx="2"/>'
        yield f'<text class="{text}" x="{_LABEL_WIDTH + length + 5:.1f}" y="{top + 11}">{row.show(value)}</text>'
