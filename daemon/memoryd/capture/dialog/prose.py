"""Finds the lines of a message that its author wrote as prose, leaving injected context, code, logs and pasted text."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from memoryd.capture.dialog.patterns import HAN, occurs, patterns

# Headings have depths from `TOP` up to `PLAIN`, and list items are deeper than that.
TOP, PLAIN = -6, 0

# People write before and after what they paste, so only the two ends of a huge message are read.
_LINES_AT_EACH_END = 60
_LONGEST_LINE = 2000
_LONGEST_LEAD_IN = 200
_WRAPPED_WIDTH = 60
_WRAPPED_HAN = 20
# Stands where something was left out, which may be all that a lead-in before it introduced.
_OMISSION = ">"

_OPENING_TAG = re.compile(
    r"<(memoryd-context|system-reminder|environment_context|user_instructions|ide_\w{1,20}|(?:local-)?command-\w{1,20}"
    r"|bash-\w{1,20}|task-notification|tool_\w{1,20}|thinking|think|document|blockquote|pre)(?:\s[^<>]{0,300})?>",
    re.IGNORECASE,
)
# A block that is never closed runs to the end, which also means that no text is scanned twice.
_FENCED_BLOCK = re.compile(r'(`{3,10}+|~{3,10}+(?=\w{0,20}\r?\n)|""").*?(?:\1|\Z)', re.DOTALL)
_QUOTED_BLOCK = re.compile(r'^[“"「][^“”"「」\n]{0,2000}+\n[^“”"「」]{0,4000}+[”"」]', re.MULTILINE)
_LIST_MARK = re.compile(
    rf"(\s{{0,12}})(?:([-*•·–]\s{{1,4}}(?:\[[ x]\] )?|[-•·](?=[{HAN}]))"
    rf"|\d{{1,2}}(?:[.)]\s{{1,4}}|[、）]|[.)](?=[{HAN}]))|[(（]\d{{1,2}}[)）])"
)
_HEADING = re.compile(r"(#{1,6}) (?=.{1,60}$)(?!.{0,60}[.。]$)")
_MACHINE_START = re.compile(
    r"""[ ]{4}|\t|\s{0,3}(?:
        [(（][A-E][)）]|[>|$#{}<@+]|//|/\*|\*/|--[ -]
      | \[[^\]]{0,40}\d|\d{2,4}[-/:]\d\d[-/:]\d\d[T\ .,:]\d|\d\d:\d\d:\d\d
      | \[?(?:ERROR|WARN|WARNING|INFO|DEBUG|TRACE|FATAL|FAIL|FAILED|PASS|PASSED|TODO|FIXME)\b
      | [\w.]{1,80}(?:Error|Exception|Warning):|Traceback\ |File\ "|at\ [\w.$<>]{1,120}\ ?\(|[\w./-]{1,120}:\d{1,6}:
      | (?:def|class|func|fn|function)\ \w{1,60}[(:]|(?:const|let|var)\ \w{1,60}\ =
      | import\ [\w.]{1,60}$|from\ \S{1,60}\ import|(?:SELECT|INSERT|UPDATE|CREATE|ALTER)\ [A-Z*]
      | [\w.\[\]]{1,60}\ ?[+:]?=\ ?\S{1,200}$|[\w.]{1,60}\(["']|"[\w-]{1,60}":
    )""",
    re.VERBOSE,
)
_CODE_END = re.compile(r"(?:[{}]|\);|\):|=>)$")
_INLINE_CODE = re.compile(r"`[^`]{1,200}`")
_LETTER = re.compile(f"[A-Za-z{HAN}]")
_FULL_STOP = re.compile(r"[。！]|[.!](?: |$)|$")
_COLON = re.compile(r"：|:(?=\s|$)")
_HAN_JOINT = re.compile(f"[{HAN}，、；][{HAN}]")


class Line(NamedTuple):
    """A line without its list or heading mark. The text is empty where something was left out."""

    text: str
    depth: int
    opens_paragraph: bool


def prose_lines(text: str) -> list[Line]:
    """The author's own lines, unwrapped."""
    text = _without_tagged(text)
    for block in (_FENCED_BLOCK, _QUOTED_BLOCK):
        text = block.sub(f"\n\n{_OMISSION}\n\n", text)
    lines = [_ends(line.rstrip()) for line in text.lstrip("\ufeff").strip().splitlines()]
    if len(lines) > 2 * _LINES_AT_EACH_END:
        lines = [*lines[:_LINES_AT_EACH_END], "", _OMISSION, "", *lines[-_LINES_AT_EACH_END:]]
    own: list[Line] = []
    for filled, group in groupby(lines, key=bool):
        if filled:
            raw = list(group)
            paragraph = list(_unwrapped(raw))
            if own and own[-1].depth > paragraph[0].depth == PLAIN and raw[0].startswith("  "):
                # An indented paragraph belongs to the item above it.
                paragraph[0] = paragraph[0]._replace(depth=own[-1].depth + 2)
            own += [Line("", PLAIN, opens_paragraph=True)] if _is_fiction(paragraph) else paragraph
    return list(_without_material(own))


def _ends(line: str) -> str:
    """The two ends of a huge line. The question marks keep the sentences that were cut from being kept."""
    half = _LONGEST_LINE // 2
    if len(line) <= _LONGEST_LINE:
        return line
    return f"{line[:half]}? {_FULL_STOP.sub('? ', line[-half:], count=1)}"


def _unwrapped(paragraph: list[str]) -> Iterator[Line]:
    held = _line(paragraph, opens_paragraph=True)
    for number, raw in enumerate(paragraph[1:], 1):
        if _is_wrapped(held, paragraph[number:]):
            rest = raw.replace("**", "").strip()
            held = held._replace(text=f"{held.text}{_joint(held.text, rest)}{rest}")
        else:
            yield held
            held = _line(paragraph[number:], opens_paragraph=False)
    yield held


def _line(following: list[str], *, opens_paragraph: bool) -> Line:
    """The first of the lines. A lead-in counts even if it looks like code, as "@acme/docs:" does."""
    raw = following[0]
    depth, text = PLAIN, raw
    if mark := _LIST_MARK.match(raw):
        # Bullets under a numbered item are often not indented. Odd depths stay free for `lead_ins`.
        depth, text = 4 * len(mark[1].expandtabs(4)) + (4 if mark[2] else 2), raw[mark.end() :]
    elif mark := _HEADING.match(raw):
        depth, text = TOP + len(mark[1]) - 1, raw[mark.end() :]
    text = text.replace("**", "")
    leads = depth < PLAIN or (text.endswith((":", "：")) and any(map(_LIST_MARK.match, following[1:2])))
    return Line(text.strip() if leads or not _is_machine_text(text) else "", depth, opens_paragraph)


def _is_wrapped(held: Line, following: list[str]) -> bool:
    """Whether the next line goes on with the held one. That needs a sign, since chat often omits full stops."""
    raw, rest = following[0], following[0].strip()
    if not 0 < len(held.text) <= _LONGEST_LINE or held.depth < PLAIN or _LIST_MARK.match(raw) or _HEADING.match(raw):
        return False
    if held.depth > PLAIN and raw[0].isspace() and not _is_machine_text(rest):
        return True
    if held.text[-1] in ".!?:。！？：" or (rest.endswith((":", "：")) and not rest[0].islower()):
        return False
    if _dangles(held.text):
        return not _is_machine_text(rest) or _LETTER.search(rest) is None or rest.startswith("--")
    if _is_machine_text(raw) or occurs("structure", "opens", rest):
        return False
    if occurs("structure", "trailing", rest):
        return True
    is_wide = len(held.text) + sum(not each.isascii() for each in held.text) >= _WRAPPED_WIDTH
    is_punctuated = any(mark in line or line.endswith(".") for line in following[:3] for mark in ("。", ". "))
    if rest[0].isupper() and held.text[-1].isascii():
        return is_wide and is_punctuated
    return is_wide or is_punctuated or (held.text[0].isupper() and rest[0].islower())


def _joint(held: str, rest: str) -> str:
    """Chinese needs no space, but a short line may have been a sentence of its own after all."""
    is_cut = len(held) >= _WRAPPED_HAN or _dangles(held)
    return "" if is_cut and _HAN_JOINT.match(held[-1] + rest[:1]) else " "


def _dangles(text: str) -> bool:
    return text[-1] in ",，、" or occurs("structure", "dangling", text[-20:])


def _is_machine_text(line: str) -> bool:
    if _MACHINE_START.match(line) or _CODE_END.search(line[-2:]) or occurs("structure", "label", line[:40]):
        return True
    visible = _INLINE_CODE.sub("code", line).replace(" ", "")
    return 2 * len(_LETTER.findall(visible)) < len(visible)


def _is_fiction(paragraph: list[Line]) -> bool:
    opening = " ".join(line.text for line in paragraph)[:_LONGEST_LINE]
    return len(patterns("cues")["narrative"].findall(opening)) >= 2


def _without_material(lines: Iterable[Line]) -> Iterator[Line]:
    """Leaves what follows "translate this:" and the like, until the author speaks again with "by the way"."""
    pasted = False
    for line in lines:
        text = line.text
        if pasted and (line.depth != PLAIN or not occurs("structure", "aside", text)):
            continue
        colon = _COLON.search(text, 0, _LONGEST_LEAD_IN)
        lead_in = text[: colon.end()] if colon else text[:_LONGEST_LEAD_IN]
        introduces = line.depth >= PLAIN and (colon is not None or occurs("cues", "deictic", lead_in))
        pasted = introduces and occurs("structure", "material", lead_in) and not _is_lasting(lead_in)
        if pasted or (colon and lead_in != text and _asks_about_the_rest(lead_in)):
            yield line._replace(text=lead_in)
            yield Line("", line.depth, opens_paragraph=False)
        else:
            yield line


def _asks_about_the_rest(lead_in: str) -> bool:
    asks = occurs("cues", "request", lead_in) or occurs("cues", "question", lead_in)
    return asks and not occurs("cues", "remember", lead_in) and not _is_lasting(lead_in)


def _is_lasting(lead_in: str) -> bool:
    return any(occurs("cues", cue, lead_in) for cue in ("henceforth", "standing", "liking", "authority", "decided"))


def _without_tagged(text: str) -> str:
    """A tag that is never closed opens a block that was cut short, unless it is a word within a line."""
    closed = {name.lower() for name in re.findall(r"</([\w-]{1,40})>", text)}
    kept, done = [], 0
    for tag in _OPENING_TAG.finditer(text):
        is_word = tag[1].lower() not in closed and text[max(tag.start() - 80, 0) : tag.start()].split("\n")[-1].strip()
        if tag.start() >= done and not is_word:
            closer = re.compile(f"</{tag[1]}>", re.IGNORECASE).search(text, tag.end())
            kept.append(text[done : tag.start()])
            done = closer.end() if closer else len(text)
    return f"\n\n{_OMISSION}\n\n".join([*kept, text[done:]])
