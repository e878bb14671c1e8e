"""Where everything lies in a text: its lines, and its blocks grouped under their headings."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import msgspec

from memoryd.document import words
from memoryd.document.blocks import Block, BlockKind, front_matter_end, read_blocks, split_lines
from memoryd.document.escaping import split_hidden, unescape
from memoryd.document.items import ODD_NUMBER, read_fields, read_item, unwrap
from memoryd.document.model import Entry, Kind, LanguageCode
from memoryd.document.tables import Table, read_tables
from memoryd.document.times import read_time, refine

_LOOSE_BULLET = re.compile(
    rf" {{0,3}}(?:[•·]|-(?=[^\x00-\x7f]|\d{{4}}\D|\[)|\d{{1,3}}[.．](?!\d)"
    rf"|(?:\d+[、）]|\d{{1,3}}\)|{ODD_NUMBER})(?!\d+、))"
)
_TIGHT_HEADING = re.compile(r"(#{1,6})([^# \t].{0,60})")
_DATE_START = re.compile(r"\b\w")


@dataclass
class Part:
    """A heading, and the blocks up to the next one. The first part of a text has no heading."""

    heading: Block
    name: str = ""
    blocks: list[Block] = field(default_factory=list)
    parent: Part | None = None
    end: int = 0
    """Where the last of its subsections ends."""
    protected: bool = False
    managed: Kind | None = None
    """The managed section that the heading itself names."""
    kind: Kind = "custom"
    taken_at: str | None = None
    """The time of a parameter snapshot."""
    titled: bool = False
    """Whether a snapshot's heading has words of the user's besides its time."""

    @property
    def key(self) -> str:
        return digest(self.managed or words.plain(self.name))

    @property
    def identity(self) -> str:
        """What the same part has in another version of the text."""
        return f"{self.key if self.parent else ''} {self.taken_at}"


@dataclass
class Placed:
    entry: Entry
    block: Block
    part: Part


class Layout:
    """A parsed text. Every function that takes a text takes a Layout too, so that several can share one parse."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.raw_lines = split_lines(text)
        self.lines = [line.rstrip("\r\n") for line in self.raw_lines]
        self.body_start = front_matter_end(self.lines)
        self.blocks = read_blocks([_spaced(line) for line in self.lines], self.body_start)
        self.parts = [Part(Block("heading", self.body_start, self.body_start))]
        for block in self.blocks:
            if block.kind == "heading":
                self.parts.append(Part(block))
            else:
                self.parts[-1].blocks.append(block)
        self.title = next((part for part in self.parts[1:2] if part.heading.level == 1), None)
        self._nest()

    @staticmethod
    def of(text: str | Layout) -> Layout:
        return text if isinstance(text, Layout) else Layout(text)

    @cached_property
    def newline(self) -> str:
        ends = Counter(raw[len(line) :] for raw, line in zip(self.raw_lines, self.lines, strict=True) if raw != line)
        return ends.most_common(1)[0][0] if ends else "\n"

    @cached_property
    def language(self) -> LanguageCode:
        """That of the first managed heading, or else that of the prose."""
        for part in self.parts:
            if part.managed and (found := words.heading_kind(part.name)):
                return found[1]
        prose = (self.source(block) for block in self.blocks if block.kind not in ("fence", "code", "html"))
        return words.language_of(re.sub("`[^`\n]*`", "", "\n".join(prose)))

    @cached_property
    def entries(self) -> list[Placed]:
        placed = []
        seen: Counter[str] = Counter()
        for part in self.parts:
            key = part.key
            for block in part.blocks:
                if block.kind == "item" and not part.taken_at and (item := read_item(self.lines, block)).content:
                    base = digest(key, item.content)
                    seen[base] += 1
                    fields = (item.category, item.hidden.source, item.hidden.metadata, item.timestamp)
                    entry = Entry(numbered(base, seen[base]), item.content, *fields, block.start + 1, block.end)
                    placed.append(Placed(entry, block, part))
        return placed

    @cached_property
    def tables(self) -> list[Table]:
        parts = (part for part in self.parts if part.kind == "workflow")
        return [table for part in parts for table in read_tables(self.lines, part.blocks, self._own_heading(part))]

    @cached_property
    def starts(self) -> dict[int, Block]:
        """The blocks, by their first line."""
        return {
            block.start: block
            for part in self.parts
            for block in (part.heading, *part.blocks)
            if block.end > block.start
        }

    @cached_property
    def ends(self) -> dict[int, BlockKind]:
        """The kinds of the blocks, by the line after them."""
        return {block.end: block.kind for block in self.starts.values()}

    def find(self, kind: Kind) -> Part | None:
        """The managed section of this kind; of several, the first at the highest level."""
        parts = (part for part in self.parts if part.managed == kind)
        return min(parts, key=lambda part: part.heading.level, default=None)

    def source(self, block: Block) -> str:
        return "\n".join(self.lines[block.start : block.end])

    def is_blank(self, index: int) -> bool:
        """Whether the line is blank or lies outside the text."""
        return not (0 <= index < len(self.lines) and self.lines[index].strip(" \t"))

    def _nest(self) -> None:
        trail = self.parts[:1]
        for part in self.parts:
            if part is not trail[0]:
                while trail[-1].heading.level >= part.heading.level:
                    trail.pop()
                part.parent = trail[-1]
                self._classify(part, part.parent)
                trail.append(part)
            for each in trail if part.parent is None else trail[1:]:
                each.end = (part.blocks or [part.heading])[-1].end

    def _classify(self, part: Part, parent: Part) -> None:
        written, protected = words.split_protected(unwrap(part.heading.text.split("\n")))
        written, hidden = split_hidden(written)
        part.name, part.protected = unescape(written), protected or parent.protected
        if part is self.title and not any(block.kind == "item" for block in part.blocks):
            return
        if found := words.heading_kind(part.name):
            part.managed = found[0]
        elif words.is_listed(part.name, "maybe_workflow") and read_tables(self.lines, part.blocks):
            part.managed = "workflow"
        elif parent.managed == "params":
            self._read_snapshot(part, hidden.timestamp)
        part.kind = part.managed or ("custom" if parent.heading.level == 1 else parent.kind)
        if part.kind in ("preferences", "choices"):
            part.blocks = [each for block in part.blocks for each in self._loose_items(block)]

    def _read_snapshot(self, part: Part, exact: str | None) -> None:
        """A dated heading with a title of its own and no values is a note."""
        for word in _DATE_START.finditer(part.name[:80]):
            if time := read_time(part.name, word.start()):
                title = "".join(filter(str.isalnum, part.name[: word.start()] + part.name[time[1] :])).casefold()
                part.titled = title not in ("", *(each.snapshot.casefold() for each in words.languages().values()))
                if not part.titled or read_fields(self.lines, part.blocks):
                    part.taken_at = refine(time[0], exact)
                return

    def _own_heading(self, part: Part) -> str:
        while part.managed and part.parent:
            part = part.parent
        return "" if part is self.title else part.name

    def _loose_items(self, block: Block) -> Iterator[Block]:
        """Bullets that Markdown does not know, such as `•`, `1、` or a dash with no space, are entries too."""
        if block.kind not in ("paragraph", "item"):
            yield block
            return
        starts = [at for at in range(block.start, block.lead_end) if _LOOSE_BULLET.match(self.lines[at])]
        if block.kind == "item":
            starts = [at for at in starts if not self.lines[at].startswith(" ")]
        if not starts:
            yield block
            return
        if starts[0] > block.start:
            yield msgspec.structs.replace(block, end=starts[0], lead_end=starts[0])
        for start, end in zip(starts, [*starts[1:], block.end], strict=True):
            yield Block("item", start, end, lead_end=min(end, block.lead_end))


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def numbered(base: str, occurrence: int) -> str:
    """The id of a text's nth occurrence under the same heading."""
    return base if occurrence == 1 else f"{base}-{occurrence}"


def _spaced(line: str) -> str:
    """A managed heading counts even if it lacks the plain space that Markdown wants after `#`."""
    match = _TIGHT_HEADING.fullmatch(line)
    return f"{match[1]} {match[2]}" if match and words.heading_kind(words.split_protected(match[2])[0]) else line
