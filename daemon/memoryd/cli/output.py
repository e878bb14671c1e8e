"""Prints results. Stored text is never allowed to act on the terminal."""

import json
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from memoryd.cli.parsing import Arguments

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_NARROWEST = 20
# No real text has more characters than this to a column, so a longer one is cut without being measured.
_MOST_A_COLUMN = 8


def result(arguments: Arguments, value: Any, readable: str | Callable[[], object]) -> None:
    """Print a result as JSON if that was asked for, else as the given line or by the given function."""
    if arguments.json:
        as_json(value)
    elif isinstance(readable, str):
        say(readable)
    else:
        readable()


def as_json(value: Any) -> None:
    print(_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False, indent=2)))


def say(text: str) -> None:
    print(_printable(text))


def warn(text: str) -> None:
    print(_printable(text), file=sys.stderr)


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Columns aligned by their width on screen. On a terminal the last one is cut to fit."""
    cells = [
        [_printable(" ".join(str(cell).split())) for cell in row] for row in ([header] if header else []) + [*rows]
    ]
    widths = [max(map(_width, column)) for column in list(zip(*cells, strict=True))[:-1]]
    room = max(shutil.get_terminal_size().columns - sum(widths) - 2 * len(widths), _NARROWEST)
    for *leading, last in cells:
        if sys.stdout.isatty() and (len(last) > _MOST_A_COLUMN * room or _width(last) > room):
            last = last[:room]
            while _width(last) >= room:
                last = last[:-1]
            last += "…"
        padded = [cell + " " * (width - _width(cell)) for cell, width in zip(leading, widths, strict=True)]
        print("  ".join([*padded, last]).rstrip())


def local_time(time: str, pattern: str = "%Y-%m-%d %H:%M") -> str:
    try:
        return datetime.fromisoformat(time).astimezone().strftime(pattern)
    except OverflowError, ValueError:
        return time


def counted(count: int, one: str = "memory", many: str = "memories") -> str:
    return f"{count:,} {one if count == 1 else many}"


@contextmanager
def progress_bar() -> Iterator[Callable[[dict[str, Any]], None]]:
    """A function for `on_progress`, which draws a bar on standard error from its first call on."""
    from tqdm import tqdm

    bars: list[Any] = []

    def draw(value: dict[str, Any]) -> None:
        if not bars:
            layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
            bars.append(tqdm(total=100, bar_format=layout, mininterval=0.1 if sys.stderr.isatty() else 5))
        bars[0].set_description_str(value.get("message", bars[0].desc), refresh=False)
        bars[0].update(value.get("percentage", bars[0].n) - bars[0].n)

    try:
        yield draw
        for bar in bars:
            bar.update(100 - bar.n)
    finally:
        for bar in bars:
            bar.close()


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    # Its tables take longer to import than most commands take to run.
    from wcwidth import wcswidth

    return int(wcswidth(text))


def _printable(text: str) -> str:
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text.replace("\r\n", "\n"))
