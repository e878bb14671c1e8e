"""Puts lines into a text and takes them out, so that the blocks around them keep their meaning."""

from collections.abc import Iterable
from itertools import accumulate

from memoryd.document.blocks import Block, split_lines
from memoryd.document.frames import limits, lists
from memoryd.document.items import MARKER
from memoryd.document.layout import Layout, Part
from memoryd.document.model import Span, TextEdit


def apply_edits(text: str, edits: Iterable[TextEdit]) -> str:
    """Applies edits that do not overlap. Those at the same place keep their order."""
    starts = [0, *accumulate(map(len, split_lines(text)))]
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        pieces += [text[done : starts[edit.span.line - 1] + edit.span.column], edit.text]
        done = starts[edit.span.end_line - 1] + edit.span.end_column
    return "".join(pieces) + text[done:]


def insert_lines(layout: Layout, at: int, lines: list[str]) -> TextEdit:
    text = "".join(line + layout.newline for line in lines)
    if at and layout.raw_lines[at - 1] == layout.lines[at - 1]:
        text = layout.newline + text
    elif at and layout.raw_lines[at - 1].endswith("\r") and text.startswith("\n"):
        # A bare CR and the LF of a blank line would read as a single line end.
        text = "\r" + text
    return TextEdit(Span(*_position(layout, at), *_position(layout, at)), text)


def insert_after(layout: Layout, block: Block, lines: list[str]) -> TextEdit:
    """Adds a block after another, with blank lines around it. A fence or comment that was left open is closed."""
    at = len(layout.lines) if block.closer else block.end
    before = [block.closer, ""] if block.closer else [""] * (not layout.is_blank(at - 1))
    return insert_lines(layout, at, before + lines + [""] * (not layout.is_blank(at)))


def append_blocks(layout: Layout, lines: list[str]) -> TextEdit:
    """Adds blocks at the very end."""
    end = len(layout.lines)
    closer = layout.blocks[-1].closer if layout.blocks else ""
    return insert_after(layout, Block("paragraph", end, end, closer=closer), lines)


def append_items(layout: Layout, part: Part, items: list[str]) -> TextEdit:
    """Continues the last list of a part with its own kind of bullet, or starts a list. A list under a lead-in such as
    "Never do this:" is passed over."""
    listed = list(lists(layout, part))
    last = next((item for item, _, lead_in in reversed(listed) if not limits(lead_in)), None)
    anchor = last or last_block(part)
    if not last and listed and (above := listed[0][1]):
        anchor = [part.heading, *part.blocks][part.blocks.index(above)]
    gap = bullet_gap(layout, anchor)
    marker = MARKER.match(layout.lines[last.start]) if last else None
    if not marker:
        return insert_after(layout, anchor, [f"-{gap}{item}" for item in items])
    bullets = ["-" if marker["odd"] else marker[0].rstrip()] * len(items)
    if marker["number"]:
        numbers = (min(int(marker["number"]) + count, 999_999_999) for count in range(1, len(items) + 1))
        bullets = [f"{marker['indent']}{number}{marker['dot']}" for number in numbers]
    lines = [bullet + gap + item for bullet, item in zip(bullets, items, strict=True)]
    if would_join(layout, anchor.end):
        lines.append("")
    return insert_lines(layout, anchor.end, lines)


def bullet_gap(layout: Layout, above: Block) -> str:
    """The space after a new bullet. An indented block below would join an item whose text starts no further right."""
    below = (layout.lines[at] for at in range(above.end, len(layout.lines)) if not layout.is_blank(at))
    return "   " if next(below, "").startswith("  ") else " "


def would_join(layout: Layout, index: int) -> bool:
    """Whether the line could continue or underline a paragraph that stood right above it."""
    if layout.is_blank(index):
        return False
    block = layout.starts.get(index)
    is_heading = block and block.kind == "heading" and block.end == index + 1
    return not (is_heading or (block and block.kind == "item"))


def last_block(part: Part) -> Block:
    """The block that new ones follow. A rule that closes the section stays at its end."""
    return next((block for block in reversed(part.blocks) if block.kind != "rule"), part.heading)


def remove_lines(layout: Layout, spans: Iterable[tuple[int, int]]) -> list[TextEdit]:
    """Removes whole blocks, and the blank line that each would leave doubled."""
    runs: list[list[int]] = []
    for start, end in sorted(spans):
        if runs and all(layout.is_blank(at) for at in range(runs[-1][1], start)):
            runs[-1][1] = max(end, runs[-1][1])
        else:
            runs.append([start, end])
    return [_remove_run(layout, start, end) for start, end in runs]


def _remove_run(layout: Layout, start: int, end: int) -> TextEdit:
    filler = ""
    if layout.is_blank(start - 1) and layout.is_blank(end):
        start, end = (start - 1, end) if start else (0, min(end + 1, len(layout.lines)))
    elif not layout.is_blank(start - 1) and not layout.is_blank(end):
        above = layout.lines[start - 1]
        # Only a list that starts with a bullet, or with 1, can interrupt a paragraph.
        is_cut_off = layout.ends.get(start) == "paragraph" and not layout.lines[end].startswith(("#", "- ", "* ", "+ "))
        if would_join(layout, end) or is_cut_off:
            filler = layout.raw_lines[start - 1][len(above) :]
    return TextEdit(Span(*_position(layout, start), *_position(layout, end)), filler)


def _position(layout: Layout, index: int) -> tuple[int, int]:
    """The start of a line, or the end of the text if its last line has no line end."""
    if index and layout.raw_lines[index - 1] == layout.lines[index - 1]:
        return index, len(layout.lines[index - 1])
    return index + 1, 0
