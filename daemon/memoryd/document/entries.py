"""The edits that concern entries. Each takes a text and returns a Change, and touches no file."""

import re
from collections.abc import Sequence
from typing import Any

from memoryd.document import words
from memoryd.document.blocks import Block
from memoryd.document.escaping import Hidden, escape_heading
from memoryd.document.items import MARKER, read_fields, read_item, read_remark, write_item, write_prefix
from memoryd.document.layout import Layout, Part, Placed, digest, numbered
from memoryd.document.model import Change, Entry, Kind, Span, TextEdit
from memoryd.document.splicing import append_blocks, append_items, apply_edits, remove_lines, would_join
from memoryd.document.times import from_wire, now
from memoryd.errors import BadParams, NotFound

_BARE_VALUE = re.compile(r"[!-~]+")


def append_entry(
    text: str | Layout,
    section: str,
    content: str,
    *,
    category: str | None = None,
    source: str | None = None,
    metadata: dict[str, Any] | None = None,
    timestamp: str | None = None,
) -> Change:
    """Adds an entry to `preferences`, `choices` or any heading, which is created if it is missing."""
    require_text(section=section, content=content)
    layout = Layout.of(text)
    prefix, exact = write_prefix(timestamp or now(), category)
    item = write_item(prefix, content, Hidden(source, metadata or {}, exact))
    if parts := _named(layout, section):
        edit, key = append_items(layout, parts[0], [item]), parts[0].key
    else:
        name, protected = words.split_protected(section.strip())
        require_text(section=name)
        heading = escape_heading(name) + " [protected]" * protected
        if kind := _kind(name):
            language = layout.language if layout.blocks else words.language_of(content)
            found = words.heading_kind(name)
            heading = words.managed_headings(found[1] if found and name != kind and not layout.blocks else language)[
                kind
            ]
            heading += " [protected]" * (protected and not heading.endswith("]"))
        edit, key = append_blocks(layout, [f"## {heading}", "", f"- {item}"]), digest(kind or words.plain(name))
    return Change(apply_edits(layout.text, [edit]), [edit], _new_id(layout, key, content, edit.span.line + 1))


def update_entry(text: str | Layout, entry_id: str, content: str) -> Change:
    """Replaces an entry's content, which gives it a new id. Its bullet, time and other fields stay."""
    require_text(content=content)
    layout = Layout.of(text)
    placed = _placed(layout, entry_id)
    if content == placed.entry.content:
        return Change(layout.text, [], entry_id)
    block = placed.block
    old = read_item(layout.lines, block)
    marker = MARKER.match(layout.lines[block.start])
    assert marker
    # What was nested under the entry, and its comment, stay as they are written if the new content still ends so.
    nested = old.content.removeprefix(read_item(layout.lines, block.lead()).content)
    keeps_nested = nested.startswith("\n") and _ends_with(content, nested)
    lead, end = (content.removesuffix(nested), block.lead_end) if keeps_nested else (content, block.end)
    old_remark = read_remark(layout.lines, block)
    remark = old_remark if _ends_with(lead, old_remark) else ""
    prefix = old.prefix + " " * bool(old.prefix[-1:].strip())
    written = " " * (not marker["gap"]) + write_item(prefix, lead.removesuffix(remark), old.hidden, remark)
    if end == block.end and would_join(layout, end):
        written += layout.newline
    edit = TextEdit(Span(block.start + 1, marker.end(), end, len(layout.lines[end - 1])), written)
    new_id = _new_id(layout, placed.part.key, content, block.start + 1)
    return Change(apply_edits(layout.text, [edit]), [edit], new_id)


def remove_entry(text: str | Layout, entry_id: str) -> Change:
    layout = Layout.of(text)
    placed = _placed(layout, entry_id)
    edits = remove_lines(layout, [(placed.block.start, placed.block.end)])
    return Change(apply_edits(layout.text, edits), edits, removed=[placed.entry.content])


def find_entry(text: str | Layout, section: str, content: str) -> Entry | None:
    """The entry of a section, or of its subsections, that says the same but for letter case and spacing."""
    layout, wanted = Layout.of(text), words.plain(content)
    return next((each.entry for each in _within(layout, [section]) if words.plain(each.entry.content) == wanted), None)


def prune(text: str | Layout, older_than: str, sections: Sequence[str] = ()) -> Change:
    """Removes old parameter snapshots, and the old dated entries of `sections`, but nothing that is protected."""
    layout, limit = Layout.of(text), from_wire(older_than, "olderThan")
    old: dict[tuple[int, int], str] = {}
    for part in layout.parts:
        if part.taken_at and not part.protected and from_wire(part.taken_at) < limit:
            # Notes that someone wrote below the values are not part of the snapshot.
            count = next((at for at, block in enumerate(part.blocks) if block.kind != "item"), len(part.blocks))
            start, end = part.heading.start, (part.blocks[:count] or [part.heading])[-1].end
            if (count or end == part.end) and all(_is_value(layout, part, each) for each in part.blocks[:count]):
                old[start, end] = "\n".join(layout.lines[start:end])
    for each in _within(layout, sections):
        if each.entry.timestamp and not each.part.protected and from_wire(each.entry.timestamp) < limit:
            old[each.block.start, each.block.end] = each.entry.content
    edits = remove_lines(layout, old)
    return Change(apply_edits(layout.text, edits), edits, removed=[old[span] for span in sorted(old)])


def require_text(**fields: str) -> None:
    for name, value in fields.items():
        if not value.strip():
            raise BadParams(f"{name} must not be blank")


def _ends_with(content: str, end: str) -> bool:
    return content.endswith(end) and bool(content.removesuffix(end).strip())


def _is_value(layout: Layout, part: Part, item: Block) -> bool:
    """Under the user's own title, a bullet such as "Rule: never go above 0.9" is a note, though it has a colon."""
    return item.lead_end == item.end and any(
        not (part.titled and isinstance(value, str)) or _BARE_VALUE.fullmatch(value)
        for value in read_fields(layout.lines, [item]).values()
    )


def _kind(name: str) -> Kind | None:
    found = words.heading_kind(name)
    return found[0] if found else next((kind for kind in words.managed_headings("en") if kind == name), None)


def _named(layout: Layout, section: str) -> list[Part]:
    """The parts that a caller may mean by a name, best first."""
    name = words.split_protected(section.strip())[0]
    parts = sorted(
        (part for part in layout.parts[1:] if not part.taken_at),
        key=lambda part: (part is layout.title, part.heading.level),
    )
    kind, plain, folded = _kind(name), words.plain(name), words.fold(name)
    if kind and (managed := [part for part in parts if part.managed == kind]):
        return managed
    if kind:
        parts = [part for part in parts if part is not layout.title]
    return [part for part in parts if words.plain(part.name) == plain] or [
        part for part in parts if words.fold(part.name) == folded
    ]


def _within(layout: Layout, sections: Sequence[str]) -> list[Placed]:
    inside = {id(part) for section in set(sections) for part in _named(layout, section)}
    for part in layout.parts:
        if id(part.parent) in inside:
            inside.add(id(part))
    return [each for each in layout.entries if id(each.part) in inside]


def _placed(layout: Layout, entry_id: str) -> Placed:
    for placed in layout.entries:
        if placed.entry.id == entry_id:
            return placed
    raise NotFound(f"no entry has the id {entry_id}; an entry's id changes with its text")


def _new_id(layout: Layout, key: str, content: str, before_line: int) -> str:
    base = digest(key, content)
    earlier = sum(each.entry.id.startswith(base) and each.entry.line < before_line for each in layout.entries)
    return numbered(base, earlier + 1)
