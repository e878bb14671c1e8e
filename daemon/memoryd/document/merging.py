"""Changes that concern a whole text: replacing it, and taking in what another version of it has."""

from collections import Counter
from itertools import pairwise

from memoryd.document import words
from memoryd.document.blocks import Block, shared_start, split_lines
from memoryd.document.layout import Layout, Part
from memoryd.document.model import Change, Span, TextEdit
from memoryd.document.splicing import append_blocks, apply_edits, insert_after, insert_lines, last_block, would_join
from memoryd.document.steps import step_blocks, step_key, write_step
from memoryd.document.times import from_wire


def replace(text: str, new: str) -> Change:
    """One edit that leaves the lines at both ends alone, as far as they are the same."""
    old_lines, new_lines = _lines(text), _lines(new)
    head = min(shared_start(old_lines, new_lines), len(old_lines) - 1, len(new_lines) - 1)
    tail = shared_start(old_lines[head:][::-1], new_lines[head:][::-1])
    end = (len(old_lines) - tail + 1, 0) if tail else (len(old_lines), len(old_lines[-1]))
    edit = TextEdit(Span(head + 1, 0, *end), "".join(new_lines[head : len(new_lines) - tail]))
    return Change(new, [edit] if new != text else [])


def merge(text: str, other: str) -> Change:
    """Adds each block that only `other` has to the section of the same name. Of two states of a workflow step, the
    later one stays. Nothing else is removed, and merging the same text again changes nothing."""
    if not text.strip():
        return replace(text, other)
    merged, theirs = text, Layout(other)
    if theirs.body_start and not Layout(text).body_start:
        merged = "".join(theirs.raw_lines[: theirs.body_start]) + text
    for part in theirs.parts:
        merged = apply_edits(merged, _merge_part(Layout(merged), theirs, part))
    merged = _merge_steps(Layout(merged), theirs)
    return replace(text, merged)


def _merge_part(layout: Layout, theirs: Layout, part: Part) -> list[TextEdit]:
    """New blocks go ahead of the known one that follows them in `theirs`, or else to the end of the section."""
    twins = [each for each in layout.parts if each.identity == part.identity]
    if not twins:
        return [_add_part(layout, theirs, part)]
    known = {layout.source(block): block for twin in reversed(twins) for block in reversed(twin.blocks)}
    edits, by_steps = [], step_blocks(theirs)
    new: list[Block] = []
    for block in part.blocks:
        follower = known.get(theirs.source(block))
        if follower is None and block.start not in by_steps:
            new.append(block)
        elif follower and new and follower.kind != "rule":
            edits.append(_insert_before(layout, follower, new[0], _spaced(theirs, [*new, follower])))
            new = []
    if new:
        anchor = last_block(twins[0])
        lines = [*_spaced(theirs, new), *theirs.lines[new[-1].start : new[-1].end]]
        if anchor.kind == new[0].kind == "item":
            edits.append(insert_lines(layout, anchor.end, lines + [""] * would_join(layout, anchor.end)))
        else:
            edits.append(insert_after(layout, anchor, lines))
    return edits


def _add_part(layout: Layout, theirs: Layout, part: Part) -> TextEdit:
    lines = theirs.lines[part.heading.start : (part.blocks or [part.heading])[-1].end]
    parent = next((each for each in layout.parts if part.parent and each.key == part.parent.key), None)
    if parent and parent.heading.level > 1:
        last = next(each for each in reversed(layout.parts) if each.heading.start < parent.end)
        return insert_after(layout, last_block(last), lines)
    if part is theirs.title and not layout.title and layout.parts[1:]:
        return _insert_before(layout, layout.parts[1].heading, part.heading, [*lines, ""])
    return append_blocks(layout, lines)


def _spaced(theirs: Layout, blocks: list[Block]) -> list[str]:
    """The lines of all but the last block, each with the gap that the next one needs."""
    lines = []
    for block, below in pairwise(blocks):
        lines += theirs.lines[block.start : block.end] + [""] * (not block.kind == below.kind == "item")
    return lines


def _insert_before(layout: Layout, follower: Block, first: Block, lines: list[str]) -> TextEdit:
    is_apart = layout.is_blank(follower.start - 1) or layout.ends.get(follower.start) == first.kind == "item"
    return insert_lines(layout, follower.start, [""] * (not is_apart) + lines)


def _merge_steps(layout: Layout, theirs: Layout) -> str:
    """Steps of one name are paired by their heading, and under one heading by their order."""
    seen: Counter[tuple[str, str]] = Counter()
    for table in theirs.tables:
        for row in table.rows:
            if not (row.step and row.status):
                continue
            heading, key = words.plain(table.heading), step_key(row.step)
            tables = [each for each in layout.tables if words.plain(each.heading) == heading] or layout.tables
            same = [mine for each in tables for mine in each.rows if step_key(mine.step) == key]
            twin = next(iter(same[seen[heading, key] :]), None)
            seen[heading, key] += 1
            if twin is None or not twin.status or _is_later(row.timestamp, twin.timestamp):
                place = twin or next(reversed(tables), None)
                layout = Layout(write_step(layout, place, row.step, row.status, row.timestamp).text)
    return layout.text


def _is_later(time: str | None, than: str | None) -> bool:
    return time is not None and (than is None or from_wire(time) > from_wire(than))


def _lines(text: str) -> list[str]:
    """The last line is the one without a line end, and may be empty."""
    lines = [line for line in split_lines(text) if line]
    return lines if lines and not lines[-1].endswith(("\n", "\r")) else [*lines, ""]
