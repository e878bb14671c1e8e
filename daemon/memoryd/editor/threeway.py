"""Merges a buffer and the disk line by line, given the text that both came from.

Unlike git's merge, it leaves no markers, and takes changes to neighbouring lines or additions at one place as they are:
a person and an agent often add to the same list.
"""

from collections import Counter
from difflib import SequenceMatcher
from typing import NamedTuple

from memoryd.document.blocks import shared_start, split_lines

_MOST_COMPARISONS = 2500


class Merged(NamedTuple):
    text: str
    has_conflict: bool
    """Whether both changed the same line. It stays as the buffer has it."""


class _Side(NamedTuple):
    """What became of each line of the base, None if it is gone, and the new lines before each and after the last."""

    became: list[str | None]
    added: dict[int, list[str]]


def merge(base: str, buffer: str, disk: str) -> Merged:
    """The buffer with the disk's changes. Line ends are the buffer's, since editors even them out."""
    newline = "\r\n" if "\r\n" in (buffer or disk) else "\n"
    is_ended = not buffer or buffer.endswith(("\r", "\n"))
    old, typed = _bare(split_lines(base)), split_lines(buffer if is_ended else buffer + newline)
    ours, theirs = _side(old, typed), _side(old, [line + newline for line in _bare(split_lines(disk))])
    fresh = Counter(_bare(typed)) - Counter(old)
    lines, has_conflict = [], False
    for at in range(len(old) + 1):
        added = theirs.added.get(at, [])
        if added and (worded := Counter(filter(str.strip, _bare(added)))) and worded <= fresh:
            added = []
        lines += _join(ours.added.get(at, []), added)
        if at < len(old):
            mine, other = ours.became[at], theirs.became[at]
            if not _same(other, old[at]) and not _same(other, mine):
                if _same(mine, old[at]):
                    mine = other
                elif other is None or other.rstrip("\r\n") not in fresh:
                    has_conflict = True
            lines += [mine] if mine else []
    text = "".join(lines)
    return Merged(text if is_ended else text.removesuffix(newline), has_conflict)


def _side(old: list[str], lines: list[str]) -> _Side:
    new = _bare(lines)
    head = shared_start(old, new)
    tail = shared_start(old[head:][::-1], new[head:][::-1])
    pairs = [(at, at) for at in range(head)]
    middle = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    for _, *bounds in middle.get_opcodes():
        start, end, new_start, new_end = (head + each for each in bounds)
        pairs += [(start + at, new_start + to) for at, to in _pair(old[start:end], new[new_start:new_end])]
    pairs += [(len(old) - back, len(new) - back) for back in range(tail, 0, -1)]
    side, gap, done = _Side([None] * len(old), {}), 0, 0
    for at, to in pairs:
        side.added[gap], side.became[at] = lines[done:to], lines[to]
        gap, done = at + 1, to + 1
    side.added[gap] = lines[done:]
    return side


def _pair(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Which line was rewritten as which: each of the shorter run, in order, as the likest of the longer."""
    if len(old) > len(new):
        return [(at, to) for to, at in _pair(new, old)]
    spare = len(new) - len(old) if len(old) * len(new) <= _MOST_COMPARISONS else 0
    pairs, to = [], -1
    for at, line in enumerate(old):
        choices = range(to + 1, at + spare + 1)
        to = max((_likeness(line, new[each]), each) for each in choices)[1] if len(choices) > 1 else choices[0]
        pairs.append((at, to))
    return pairs


def _likeness(line: str, other: str) -> float:
    return SequenceMatcher(None, line[:200], other[:200]).ratio()


def _join(ours: list[str], theirs: list[str]) -> list[str]:
    """Two additions at one place. What continues the block above goes first, and new sections go last."""
    if not (ours and theirs):
        return ours or theirs
    shared = end = 0
    for at, line in enumerate(ours):
        if shared < len(theirs) and _same(line, theirs[shared]):
            shared, end = shared + 1, at + 1
    if "".join(theirs[:shared]).strip():
        return ours[:end] + theirs[shared:] + ours[end:]
    return [line for mine, other in zip(_stages(ours), _stages(theirs), strict=True) for line in mine + other]


def _stages(lines: list[str]) -> tuple[list[str], list[str], list[str]]:
    """The lines up to the first blank one, those up to the first heading, and the rest."""
    section = next((at for at, line in enumerate(lines) if line.startswith("#")), len(lines))
    while 0 < section < len(lines) and not lines[section - 1].strip():
        section -= 1
    block = next((at for at in range(section) if not lines[at].strip()), section)
    return lines[:block], lines[block:section], lines[section:]


def _same(line: str | None, other: str | None) -> bool:
    return (line and line.rstrip("\r\n")) == (other and other.rstrip("\r\n"))


def _bare(lines: list[str]) -> list[str]:
    return [line.rstrip("\r\n") for line in lines]
