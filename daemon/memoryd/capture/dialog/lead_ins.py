"""Finds what each sentence stands under: headings, the lead-in of its list, and a label such as "For the iOS app:".

Without those a sentence may reach further than its author meant, or say the opposite.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memoryd.capture.dialog.patterns import HAN, HAN_CHARACTER, matching, occurs
from memoryd.capture.dialog.prose import PLAIN, TOP, Line

_COLONS = (":", "：")
_STOPS = (".", "!", "?", "。", "！", "？")
_LABEL = re.compile(rf"(?:[^ ,:：，{HAN}]{{1,40}} ?|[{HAN}]{{1,2}} ?){{1,6}}+(?:：|:(?= ))")
_TITLE = re.compile(rf"[A-Z][A-Za-z-]{{1,20}}(?: [A-Z][a-z]{{1,20}})?|[{HAN}]{{2,4}}")


class Piece(NamedTuple):
    """A sentence. Those of one line share `line`, and those of one list or one paragraph share `block`."""

    lead_in: str
    text: str
    line: int
    block: int
    is_item: bool


def pieces(lines: list[Line], split: Callable[[str], Iterator[str]]) -> Iterator[Piece]:
    """The sentences that `split` finds in the lines, without those that do nothing but lead in."""
    above: dict[int, str] = {}
    block, has_just_led = 0, False
    for number, line in enumerate(lines):
        before, later = lines[max(number - 1, 0)], lines[number + 1 :]
        if not line.text:
            if before.depth == TOP:
                # One `#` above code is a comment.
                above.pop(TOP, None)
            continue
        goes_on = _goes_on(before, line, has_just_led=has_just_led)
        block += not goes_on and line.depth <= PLAIN
        rank = _rank(line, later)
        if not goes_on:
            above = {depth: text for depth, text in above.items() if depth < rank}
        has_items = next((each.depth > line.depth for each in later if each.text), False)
        said, lead_in = _labelled(list(split(line.text)), has_items=has_items)
        if line.depth < PLAIN:
            said, lead_in = [], _lead_in(line.text)
        for label, text in said:
            yield Piece("".join(above.values()) + label, text, number, block, line.depth > PLAIN)
        has_just_led = lead_in is not None
        if lead_in is not None:
            depth = max(rank, line.depth) if has_items else rank
            above[depth] = above.get(depth, "") + lead_in


def _goes_on(before: Line, line: Line, *, has_just_led: bool) -> bool:
    """Whether a plain line stands under all that the one before it does, or led in."""
    if not before.text or not before.depth == line.depth == PLAIN or occurs("structure", "digression", line.text):
        return False
    return has_just_led or not (line.opens_paragraph or line.text.endswith(_COLONS))


def _rank(line: Line, later: list[Line]) -> int:
    """The depth at which a line ends earlier lead-ins."""
    if line.depth == PLAIN and occurs("structure", "polarity", line.text):
        # "Don't:" takes the place of "Do:", and not of the "For iOS:" above both.
        return PLAIN + 1
    if line.depth > PLAIN and line.text.endswith(_COLONS):
        # Such an item may lead the items beside it.
        peers = [each.depth for each in later[:1] if each.text and PLAIN < each.depth <= line.depth]
        return min([line.depth, *peers]) - 1
    return line.depth


def _labelled(sentences: list[str], *, has_items: bool) -> tuple[list[tuple[str, str]], str | None]:
    """A line's sentences, each after the label that earlier ones give it, and its lead-in for the next lines."""
    said, label, leads = [], "", False
    for position, text in enumerate(sentences, 1):
        own_label = _LABEL.match(text)
        if own_label or occurs("structure", "digression", text):
            label = ""
        opens_list = has_items and position == len(sentences)
        if not opens_list or (text.endswith(_STOPS) and not occurs("structure", "forward", text)):
            said.append((label, text))
        leads = opens_list or text.endswith(_COLONS) or _sets_scope(text, is_alone=len(sentences) == 1)
        if leads:
            label += _lead_in(text)
        elif own_label and not any(occurs("cues", cue, own_label[0]) for cue in ("trouble", "cause", "outcome")):
            label = _lead_in(own_label[0])
    return said, label if leads else None


def _sets_scope(text: str, *, is_alone: bool) -> bool:
    is_title = is_alone and _TITLE.fullmatch(text) and not {*matching("cues", text)} - {"infrastructure"}
    return bool(is_title) or occurs("structure", "scope", text.rstrip(".。"))


def _lead_in(text: str) -> str:
    """The text as it stands before a sentence, or nothing if it says as little as "A few notes:"."""
    text = text.rstrip(" :：.。!！")
    if not text or occurs("structure", "neutral", text.rstrip("?？")):
        return ""
    return f"{text}：" if HAN_CHARACTER.search(text) else f"{text}: "
