"""Parts of a document for other uses: its passages for search, and a summary for a prompt."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import msgspec

from memoryd.document import words
from memoryd.document.blocks import Block
from memoryd.document.escaping import escape, escape_block, escape_heading, unescape
from memoryd.document.frames import bare, frames, headings, joined, lists
from memoryd.document.items import read_item, unwrap, write_field
from memoryd.document.layout import Layout, Part, digest, numbered
from memoryd.document.model import Entry, Kind
from memoryd.document.reading import parse
from memoryd.tokens import clip_to_tokens, estimate_tokens

_PASSAGE_LENGTH = 1000
_PIECE = re.compile(r".{1,1000}\Z|.{300,999}(?:\n|[.!?] |[。！？])|.{300,999}\s|.{1,1000}", re.DOTALL)
_FENCE = re.compile(r" {0,3}(?:`{3,}|~{3,})")


class Passage(msgspec.Struct, rename="camel"):
    """A searchable piece of a document. Its id changes only with its text or its heading's."""

    id: str
    title: str
    """The headings above it, and the lead-in of its list."""
    kind: Kind
    text: str
    line: int
    end_line: int
    entry: Entry | None = None
    """The entry that the passage is, or is a piece of. Its first piece has the entry's id."""


def passages(text: str | Layout) -> list[Passage]:
    """Each entry, and the other blocks of each section. Comments and front matter are left out."""
    layout = Layout.of(text)
    entries = {each.block.start: each.entry for each in layout.entries}
    found = []
    seen: Counter[str] = Counter()
    for part in layout.parts:
        key, path = part.key, headings(layout, part) or [part.name]
        lead_ins = {item.start: lead_in for item, _, lead_in in lists(layout, part)}
        for start, end in _groups(layout, part):
            entry = entries.get(start)
            whole = entry.content if entry else "\n".join(layout.lines[start:end])
            line, title = start + 1, joined(*path, lead_ins.get(start, ""))
            for index, piece in enumerate(_PIECE.findall(whole)):
                if entry and not index:
                    passage_id = entry.id
                else:
                    base = digest(key, "prose", piece)
                    seen[base] += 1
                    passage_id = numbered(base, seen[base])
                last = min(end, line + piece.rstrip().count("\n")) if piece != whole else end
                if any(map(str.isalnum, piece)) or (entry and not index):
                    found.append(Passage(passage_id, title, part.kind, piece.strip(), line, last, entry))
                line = min(end, line + piece.count("\n"))
    return found


def summary(text: str | Layout, max_tokens: int = 2000) -> str:
    """The document as Markdown within a budget. Preferences, choices and steps go first, the newest of each."""
    layout = Layout.of(text)
    groups = _summary_groups(layout)
    chosen: list[dict[int, str]] = [{} for _ in groups]
    left = max_tokens
    for group, index in _by_priority(groups):
        _, heading, lines = groups[group]
        room = left - (0 if chosen[group] else estimate_tokens(heading) + 3)
        # One long text must not crowd out all the others.
        line = _clip(lines[index], max(max_tokens // 3, 60))
        if (cost := estimate_tokens(line + "\n")) <= room:
            chosen[group][index] = line
            left = room - cost
        if left < 4:
            break
    return "\n".join(
        (f"{heading}\n\n" if heading else "") + "\n".join(lines[at] for at in sorted(lines)).rstrip("\n") + "\n"
        for (_, heading, _), lines in zip(groups, chosen, strict=True)
        if lines
    )


def _groups(layout: Layout, part: Part) -> Iterator[tuple[int, int]]:
    """A paragraph stands alone, so that a change moves no other passage, but keeps the code or table below it."""
    if part.taken_at:
        yield part.heading.start, (part.blocks or [part.heading])[-1].end
        return
    start = end = room = 0
    for block in part.blocks:
        source = layout.source(block)
        is_empty_table = part.kind == "workflow" and block.kind == "rows" and block.end - block.start <= 2
        if _is_comment(layout, block) or is_empty_table or block.kind == "rule":
            room = 0
        elif block.kind in ("fence", "code", "rows") and len(source) < room:
            end, room = block.end, room - len(source)
        else:
            if end:
                yield start, end
            start, end = block.start, block.end
            room = 0 if block.kind == "item" else _PASSAGE_LENGTH - len(source)
    if end:
        yield start, end


def _summary_groups(layout: Layout) -> list[tuple[int, str, list[str]]]:
    """The rank, heading and lines of each part of a summary, in the order in which they are shown."""
    document = parse(layout)
    names = {kind: f"## {each[0]}" for kind, each in words.languages()[document.language].headings.items()}
    labels = words.status_labels(document.language)
    latest = document.params[-1].params if document.params else {}
    entries, framed = {each.block.start: each.entry for each in layout.entries}, frames(layout)
    listed: list[tuple[int, str, list[str]]] = []
    prose: dict[str, list[str]] = {}
    for part in layout.parts:
        path, items = headings(layout, part) or [part.name], list(lists(layout, part))
        rank = 1 if part.protected or part.kind in ("preferences", "choices") else 3
        for lead_in, group in groupby(items if part.kind != "info" else (), itemgetter(2)):
            bullets = [_bullet(layout, entries[item.start]) for item, *_ in group if item.start in entries]
            listed.append((rank, f"## {escape_heading(joined(*path, lead_in))}", bullets))
        said = {above.start: lead_in for _, above, lead_in in items if above}
        for block in part.blocks if part.kind in ("custom", "preferences", "choices") else ():
            shown = _shown(layout, block, document.description)
            if shown and bare(shown) != said.get(block.start):
                prose.setdefault(joined(*path), []).append(shown + "\n")
    steps = ((" / ".join(filter(None, [framed.get(each.line), each.step])), each.status) for each in document.workflow)
    states = [f"- {escape_block(name)}: {labels[status]}" for name, status in steps]
    return [
        (0, "", [f"# {escape_heading(document.title)}"] * bool(document.title)),
        (2, "", [escape_block(document.description)] * bool(document.description)),
        (2, names["info"], [f"- {write_field(*field)}" for field in document.info.items()]),
        *listed,
        (1, names["workflow"], states),
        (2, names["params"], [f"- {write_field(*field)}" for field in latest.items()]),
        *((4, f"## {escape_heading(path)}" if path else "", lines) for path, lines in prose.items()),
    ]


def _shown(layout: Layout, block: Block, description: str) -> str:
    """Prose goes on one line. Code, tables and quotes keep their lines, which are part of what they say."""
    source, lines = layout.source(block), layout.lines[block.start : block.end]
    if block.kind == "item" or _is_comment(layout, block) or not any(map(str.isalnum, source)):
        return ""
    if unescape(unwrap([line.lstrip(" >") for line in lines])) == description:
        return ""
    if block.kind in ("fence", "code", "rows", "quote"):
        return f"{source}\n{block.closer}" if block.closer else source
    if all("|" in line for line in lines):
        return "\n".join(escape_block(line.strip()) for line in lines)
    return escape_block(" ".join(source.split()))


def _is_comment(layout: Layout, block: Block) -> bool:
    source = layout.source(block).strip()
    return block.kind == "html" and source.startswith("<!--") and source.endswith("-->")


def _bullet(layout: Layout, entry: Entry) -> str:
    """What the file nests under the entry stays nested. A line break in the entry's own text stays escaped."""
    block = layout.starts[entry.line - 1]
    lead = read_item(layout.lines, block.lead()).content if block.lead_end < block.end else entry.content
    lead = lead or entry.content
    nested = textwrap.indent(entry.content[len(lead) :], "  ")
    return (f"- [{escape(entry.category)}] {escape(lead)}" if entry.category else f"- {escape_block(lead)}") + nested


def _clip(text: str, budget: int) -> str:
    """Several lines are cut between two, since half a command is another command. A fence is closed again."""
    clipped = clip_to_tokens(text, budget)
    if clipped == text:
        return text
    if "\n" in clipped:
        fence = _FENCE.match(text)
        clipped = clipped.rpartition("\n")[0] + (f"\n{fence[0]}" if fence else "") + "\n  …"
    elif _FENCE.match(text):
        clipped = "…"
    return clipped + "\n" * text.endswith("\n")


def _by_priority(groups: list[tuple[int, str, list[str]]]) -> Iterator[tuple[int, int]]:
    """Each line as its group and index. Groups of one rank take turns, those of rank 1 from their ends."""
    order = (
        (rank, len(lines) - 1 - index if rank == 1 else index, group, index)
        for group, (rank, _, lines) in enumerate(groups)
        for index in range(len(lines))
    )
    return ((group, index) for _, _, group, index in sorted(order))
