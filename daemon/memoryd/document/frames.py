"""What an entry or a step stands under. Taken out of "Never do this:", a list item would say the opposite."""

import re
from collections.abc import Iterator
from functools import cache

from memoryd.document import words
from memoryd.document.blocks import Block
from memoryd.document.escaping import unescape
from memoryd.document.items import unwrap
from memoryd.document.layout import Layout, Part

_LONGEST = 200
_LEADS_IN = re.compile(r"[:：][*_]{0,2}\Z|\A\*\*[^*]+\*\*\Z")
_SENTENCE_END = re.compile(r"(?<=\w\w[.!?]) (?=[A-Z])|(?<=[。！？])")


def frames(layout: Layout) -> dict[int, str]:
    """The user's own headings and lead-in above each entry and step that has any, by its line."""
    found = {row.line + 1: table.heading for table in layout.tables for row in table.rows}
    for part in layout.parts:
        own = headings(layout, part, managed=False)
        found |= {item.start + 1: joined(*own, lead_in) for item, _, lead_in in lists(layout, part)}
    return {line: frame for line, frame in found.items() if frame}


def headings(layout: Layout, part: Part, *, managed: bool = True) -> list[str]:
    """Those from below the title down to the part's own."""
    if part.parent is None or part is layout.title:
        return []
    return headings(layout, part.parent, managed=managed) + [part.name] * (managed or not part.managed)


def lists(layout: Layout, part: Part) -> Iterator[tuple[Block, Block | None, str]]:
    """Each item of a part, with the paragraph that leads its list in and that one's last sentence."""
    above, lead_in = None, ""
    for block in part.blocks:
        if block.kind == "item":
            yield block, above, lead_in
        elif block.kind in ("paragraph", "rule"):
            text = unescape(unwrap(layout.lines[block.start : block.end]))
            above = block if _LEADS_IN.search(text) else None
            lead_in = _SENTENCE_END.split(bare(text))[-1] if above else ""


def bare(paragraph: str) -> str:
    """A paragraph without the marks that make it a lead-in."""
    return paragraph.replace("**", "").strip(" _:：。")


def limits(lead_in: str) -> bool:
    """Whether a lead-in negates or narrows its items."""
    return _limiting().search(lead_in) is not None


def joined(*names: str) -> str:
    return " / ".join(name[:_LONGEST] for name in names if name)


@cache
def _limiting() -> re.Pattern[str]:
    return re.compile("|".join(each.limiting for each in words.languages().values()), re.IGNORECASE)
