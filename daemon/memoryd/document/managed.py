"""The edits that set up the managed sections, and that add parameter snapshots."""

from typing import Any

from memoryd.document import words
from memoryd.document.escaping import Hidden, escape_block, escape_heading, write_hidden
from memoryd.document.items import read_fields, write_field
from memoryd.document.layout import Layout
from memoryd.document.model import Change, LanguageCode, TextEdit
from memoryd.document.reading import description as read_description
from memoryd.document.splicing import (
    append_blocks,
    append_items,
    apply_edits,
    bullet_gap,
    insert_after,
    insert_lines,
    last_block,
)
from memoryd.document.steps import table_header
from memoryd.document.times import now, write_time
from memoryd.errors import BadParams


def init(
    text: str | Layout,
    *,
    title: str | None = None,
    description: str | None = None,
    info: dict[str, Any] | None = None,
    language: LanguageCode | None = None,
) -> Change:
    """Adds the managed sections, title, description and information that are missing, and replaces nothing."""
    layout = Layout.of(text)
    language = language or (layout.language if layout.blocks else words.language_of(f"{title} {description}"))
    about = [escape_block(description)] if description and not read_description(layout) else []
    top = [f"# {escape_heading(title)}"] if title and not layout.title else []
    edits, blocks = [], []
    if not layout.blocks:
        blocks = [[line] for line in top + about]
    elif layout.title and about:
        edits.append(insert_after(layout, layout.title.heading, about))
    elif top or about:
        edits.append(insert_lines(layout, layout.body_start, [each for line in top + about for each in (line, "")]))

    part = layout.find("info")
    known = read_fields(layout.lines, part.blocks) if part else {}
    fields = [write_field(key, value) for key, value in (info or {}).items() if key not in known]
    if part and fields:
        edits.append(append_items(layout, part, fields))
    bodies = {"info": [f"- {field}" for field in fields], "workflow": table_header(language)}
    for kind, heading in words.managed_headings(language).items():
        if not layout.find(kind):
            blocks += [[f"## {heading}"], bodies.get(kind, [])]
    if not blocks:
        return Change(apply_edits(layout.text, edits), edits)
    lines = [line for block in blocks if block for line in ("", *block)][1:]
    ending = append_blocks(layout, lines)
    if edits and edits[-1].span == ending.span:
        # The edit before has already ended the last line and closed what was open.
        edits[-1] = TextEdit(edits[-1].span, edits[-1].text + layout.newline.join(["", *lines, ""]))
    else:
        edits.append(ending)
    return Change(apply_edits(layout.text, edits), edits)


def record_params(text: str | Layout, params: dict[str, Any], timestamp: str | None = None) -> Change:
    """Adds a snapshot after the others."""
    if not params:
        raise BadParams("params must hold at least one value")
    layout = Layout.of(text)
    part = layout.find("params")
    if part and part.heading.level == 6:
        part = None
    shown, exact = write_time(timestamp or now())
    name = f"{shown} {words.languages()[layout.language].snapshot}{write_hidden(Hidden(timestamp=exact))}"
    fields = [write_field(key, value) for key, value in params.items()]
    if part:
        above = last_block(next(each for each in reversed(layout.parts) if each.heading.start < part.end))
        bullet = "-" + bullet_gap(layout, above)
        heading = f"{'#' * (part.heading.level + 1)} {name}"
        edit = insert_after(layout, above, [heading, "", *(bullet + field for field in fields)])
    else:
        section = f"## {words.managed_headings(layout.language)['params']}"
        edit = append_blocks(layout, [section, "", f"### {name}", "", *(f"- {field}" for field in fields)])
    return Change(apply_edits(layout.text, [edit]), [edit])
