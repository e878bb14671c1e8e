"""Reads and writes one list item: an entry with its time and category, or a key with its value."""

import re
import textwrap
from functools import cache
from typing import Any, NamedTuple

from memoryd.document.blocks import Block
from memoryd.document.escaping import (
    Hidden,
    escape,
    escape_block,
    escape_first,
    read_value,
    split_hidden,
    unescape,
    write_hidden,
    write_value,
)
from memoryd.document.times import read_time, refine, write_time
from memoryd.document.words import languages

ODD_NUMBER = r"[(（]\d{1,3}[)）]|[(（][一二三四五六七八九十]{1,3}[)）]|[一二三四五六七八九十]{1,3}、|[①-⑳]"
MARKER = re.compile(
    rf"(?P<indent>\s*)(?:(?P<number>\d+)(?P<dot>[.)、．）])|(?P<odd>{ODD_NUMBER})|[-*+•·])(?P<gap>[ \t]*)"
)

_TIME_OPENING = re.compile(r"[*_`\[(（【]{0,3}")
_TIME_CLOSING = re.compile(r"[*_`\])）】]{0,3}(?:\s{0,3}(?:[:：，]|[-–—|,](?=\s))(?:\*\*(?=\s))?)?\s*")
_CATEGORY = re.compile(r"(\*\*)?(?:\[(?![ xX]\])([^\[\]]+)\](?![(\[])|[【［]([^【】［］]+)[】］])(?(1)\*\*)[:：]?\s*")
_FIELD = re.compile(r"\*\*([^*]*)\*\*\s*[:：]|\*\*([^*]*)[:：]\*\*|([^:：]+)[:：](?!//)")
_REMARK = re.compile(r" ?<!--(?:[^<`]|`[^<`]*`)*-->$")
_WIDE = re.compile("[\u2e80-\u9fff\uff00-\uffef]{2}")


class Item(NamedTuple):
    prefix: str
    """The time and the category, as they are written."""
    timestamp: str | None
    category: str | None
    content: str
    hidden: Hidden


def read_item(lines: list[str], block: Block) -> Item:
    """Wrapped lines are joined, and what is nested under the item follows on lines of its own."""
    item = _read_lead(_lead(lines, block))
    if block.lead_end >= block.end:
        return item
    nested = textwrap.dedent("\n".join(lines[block.lead_end : block.end]))
    return item._replace(content=f"{item.content}\n{nested}".lstrip("\n"))


def read_remark(lines: list[str], block: Block) -> str:
    """The user's own comment, if the item's lead ends with one. It is part of the content."""
    lead = _lead(lines, block)
    item = _read_lead(lead)
    found = _REMARK.search(split_hidden(lead)[0], len(item.prefix))
    return found[0] if found and item.content.endswith(found[0]) else ""


def write_item(prefix: str, content: str, hidden: Hidden, remark: str = "") -> str:
    """An item without its bullet. The start of the content is escaped if it would read as a time or category.

    The `remark` follows the content unescaped.
    """
    written = escape(content) if prefix or content.startswith("[") else escape_block(content)
    end = remark + write_hidden(hidden)
    for each in (written, "\\" + written):
        if _read_lead(prefix + each + remark).content == content + remark and (each == written or written[0] == "["):
            return prefix + each + end
    if written[0] == "`":
        written = escape(content, "`")
    return prefix + (written if written[0] == "&" else escape_first(written)) + end


def write_prefix(timestamp: str, category: str | None) -> tuple[str, str | None]:
    """The start of a new entry, and the timestamp if it must be kept in full as well."""
    shown, exact = write_time(timestamp)
    if not category:
        return f"{shown}: ", exact
    label = escape_first(category) if category in ("x", "X") else escape(category, "[]")
    return f"{shown}: [{label}] ", exact


def read_fields(lines: list[str], blocks: list[Block]) -> dict[str, Any]:
    leads = (_lead(lines, block) for block in blocks if block.kind == "item")
    return {
        unescape((match[1] or match[2] or match[3] or "").strip()): read_value(lead[match.end() :].strip())
        for lead in leads
        if (match := _FIELD.match(lead)) and not read_time(lead)
    }


def write_field(key: str, value: Any) -> str:
    return f"**{escape(key, '*')}**: {write_value(value)}"


def unwrap(lines: list[str]) -> str:
    """Joins wrapped lines with a space, or with nothing between two Chinese characters."""
    pieces: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        if pieces and not _WIDE.match(pieces[-1][-1] + line[0]):
            pieces.append(" ")
        pieces.append(line)
    return "".join(pieces)


def _lead(lines: list[str], block: Block) -> str:
    return unwrap([MARKER.sub("", lines[block.start], 1), *lines[block.start + 1 : block.lead_end]])


def _read_lead(lead: str) -> Item:
    text, hidden = split_hidden(lead)
    timestamp, at = _leading_time(text, 0)
    category = None
    if (match := _CATEGORY.match(text, at)) and match.end() < len(text):
        category, at = unescape((match[2] or match[3]).strip()), match.end()
        if not timestamp:
            timestamp, at = _leading_time(text, at)
    content = unescape(text[at + text.startswith("\\[", at) :])
    return Item(text[:at], timestamp and refine(timestamp, hidden.timestamp), category, content, hidden)


def _leading_time(text: str, start: int) -> tuple[str | None, int]:
    opening = _TIME_OPENING.match(text, start)
    if opening and (found := read_time(text, opening.end())) and (closing := _TIME_CLOSING.match(text, found[1])):
        gap, end = closing[0], closing.end()
        # The date in 2024-12-08-notes.md, or in a link's text, is no time of an entry.
        is_joined = text[end - 1 : end + 1].isascii() and not gap.endswith((" ", "\t", ":")) and text[end:][:1] != "["
        is_subject = not gap.strip() and _after_subject().match(text, end)
        if end < len(text) and not is_joined and not is_subject and (gap or not opening[0]):
            return found[0], end
    return None, start


@cache
def _after_subject() -> re.Pattern[str]:
    return re.compile("|".join(each.after_subject for each in languages().values()))
