"""Names the pieces of a text by what they say, so that one version can tell another which of them it has let go.

A piece is a heading, a block, an entry or a workflow step. An entry is a block too: it is gone if either id is.
"""

from collections import Counter
from collections.abc import Collection, Iterator

from memoryd.document import words
from memoryd.document.layout import Layout, digest, numbered
from memoryd.document.model import Span, TextEdit
from memoryd.document.splicing import apply_edits, remove_lines
from memoryd.document.steps import step_blocks, step_key


def piece_ids(text: str) -> list[str]:
    layout = Layout(text)
    return [*_blocks(layout), *_steps(layout)]


def without_pieces(text: str, ids: Collection[str]) -> str:
    """A heading or a table stays for as long as something is left in it."""
    if not ids:
        return text
    layout = Layout(text)
    starts = {start for id, start in _blocks(layout).items() if id in ids}
    rows = {line for id, line in _steps(layout).items() if id in ids}
    for table in layout.tables:
        if table.rows and all(row.line in rows for row in table.rows):
            starts.update(table.lines)
    spans = list(_emptied(layout, starts))
    rows.difference_update(*(range(*span) for span in spans))
    cuts = [TextEdit(Span(line + 1, 0, line + 2, 0), "") for line in rows]
    return apply_edits(text, remove_lines(layout, spans) + cuts)


def _blocks(layout: Layout) -> dict[str, int]:
    """The first line of each heading, block and entry, by id."""
    found, by_steps = [], step_blocks(layout)
    for part in layout.parts:
        if part.parent:
            found.append((digest("heading", part.identity), part.heading.start))
        blocks = (block for block in part.blocks if block.start not in by_steps)
        found += [(digest("block", part.identity, layout.source(block)), block.start) for block in blocks]
    return _numbered(found) | {placed.entry.id: placed.block.start for placed in layout.entries}


def _steps(layout: Layout) -> dict[str, int]:
    rows = ((words.plain(table.heading), row) for table in layout.tables for row in table.rows if row.step)
    return _numbered([(digest("step", heading, step_key(row.step)), row.line) for heading, row in rows])


def _numbered(found: list[tuple[str, int]]) -> dict[str, int]:
    seen: Counter[str] = Counter()
    lines = {}
    for base, line in found:
        seen[base] += 1
        lines[numbered(base, seen[base])] = line
    return lines


def _emptied(layout: Layout, starts: set[int]) -> Iterator[tuple[int, int]]:
    """The spans of the blocks that start at these lines. The title can go although sections remain below it."""
    needed: set[int] = set()
    for part in reversed(layout.parts):
        gone = [block for block in part.blocks if block.start in starts]
        yield from ((block.start, block.end) for block in gone)
        is_empty = len(gone) == len(part.blocks) and (part is layout.title or id(part) not in needed)
        if part.parent and is_empty and part.heading.start in starts:
            yield part.heading.start, part.heading.end
        else:
            needed.add(id(part.parent))
