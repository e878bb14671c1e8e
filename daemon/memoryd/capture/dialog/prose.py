"""Finds the lines of a message that its author wrote as prose, leaving injected context, code, logs and pasted text."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from memoryd.capture.dialog.patterns import HAN, occurs, patterns

# People write before and after what they paste, so only the two ends of a huge message are read.
_LINES_AT_EACH_END = 60
_LONGEST_LINE = 2000
_LONGEST_LEAD_IN = 200
_WRAPPED_WIDTH = 60

# A block that is never closed runs to the end, which also means that no text is scanned twice.
_TAGGED_BLOCK = re.compile(
    r"<(memoryd-context|system-reminder|environment_context|user_instructions|ide_\w{1,20}|(?:local-)?command-\w{1,20}"
    r"|bash-\w{1,20}|task-notification|tool_\w{1,20}|thinking|think|document|blockquote|pre)(?:\s[^<>]{0,300})?>"
    r".*?(?:</\1>|\Z)",
    re.DOTALL | re.IGNORECASE,
)
_FENCED_BLOCK = re.compile(r'(`{3,10}+|~{3,10}+(?=\w{0,20}\r?\n)|""").*?(?:\1|\Z)', re.DOTALL)
_QUOTED_BLOCK = re.compile(r'^[“"「][^“”"「」\n]{0,2000}+\n[^“”"「」]{0,4000}+[”"」]', re.MULTILINE)
_LIST_MARK = re.compile(r"\s{0,8}(?:[-*•]\s{1,4}(?:\[[ x]\] )?|\d{1,2}(?:[.)]\s{1,4}|、))")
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


def prose_lines(text: str) -> list[str]:
    """The author's own lines, unwrapped. A list item carries its lead-in when that is what makes it last."""
    for block in (_TAGGED_BLOCK, _FENCED_BLOCK, _QUOTED_BLOCK):
        text = block.sub("\n\n", text)
    lines = [_ends(line.rstrip()) for line in text.lstrip("\ufeff").strip().splitlines()]
    if len(lines) > 2 * _LINES_AT_EACH_END:
        lines = [*lines[:_LINES_AT_EACH_END], "", *lines[-_LINES_AT_EACH_END:]]
    paragraphs = [
        list(_unwrapped(line for line in group if not _is_machine_text(line)))
        for filled, group in groupby(lines, key=bool)
        if filled
    ]
    own = (line for paragraph in paragraphs if not _is_fiction(paragraph) for line in paragraph)
    return list(_with_lead_ins(_without_material(own)))


def _ends(line: str) -> str:
    """The two ends of a huge line. The question marks keep the sentences that were cut from being kept."""
    half = _LONGEST_LINE // 2
    if len(line) <= _LONGEST_LINE:
        return line
    return f"{line[:half]}? {_FULL_STOP.sub('? ', line[-half:], count=1)}"


def _is_machine_text(line: str) -> bool:
    if mark := _LIST_MARK.match(line):
        line = line[mark.end() :]
    if _MACHINE_START.match(line) or _CODE_END.search(line[-2:]) or occurs("structure", "label", line[:40]):
        return True
    visible = _INLINE_CODE.sub("code", line).replace(" ", "")
    return 2 * len(_LETTER.findall(visible)) < len(visible)


def _unwrapped(lines: Iterable[str]) -> Iterator[str]:
    held = ""
    for line in lines:
        if _WRAPPED_WIDTH <= len(held) <= _LONGEST_LINE and held[-1] not in ".!?:。！？：" and line[0].islower():
            held = f"{held} {line}"
            continue
        if held:
            yield held
        held = line
    if held:
        yield held


def _is_fiction(paragraph: list[str]) -> bool:
    opening = " ".join(paragraph)[:_LONGEST_LINE]
    return len(patterns("cues")["narrative"].findall(opening)) >= 2


def _without_material(lines: Iterable[str]) -> Iterator[str]:
    """Leaves what follows "translate this:" and the like, until the author speaks again with "by the way"."""
    pasted = False
    for line in lines:
        if pasted and not occurs("structure", "aside", line):
            continue
        colon = _COLON.search(line, 0, _LONGEST_LEAD_IN)
        lead_in = line[: colon.end()] if colon else line[:_LONGEST_LEAD_IN]
        introduces = colon is not None or occurs("cues", "deictic", lead_in)
        pasted = introduces and occurs("structure", "material", lead_in) and not _is_lasting(lead_in)
        yield lead_in if pasted or (colon and _asks_about_the_rest(lead_in)) else line


def _asks_about_the_rest(lead_in: str) -> bool:
    asks = occurs("cues", "request", lead_in) or occurs("cues", "question", lead_in)
    return asks and not occurs("cues", "remember", lead_in) and not _is_lasting(lead_in)


def _with_lead_ins(lines: Iterable[str]) -> Iterator[str]:
    lead_in = ""
    for line in lines:
        mark = _LIST_MARK.match(line)
        text = line[mark.end() if mark else 0 :].replace("**", "").strip()
        if mark:
            yield f"{lead_in}{text}"
            continue
        lasting = text.endswith((":", "：")) and len(text) <= _WRAPPED_WIDTH and _is_lasting(text)
        lead_in = text.replace(":", ": ") if lasting else ""
        yield text


def _is_lasting(lead_in: str) -> bool:
    return any(occurs("cues", cue, lead_in) for cue in ("henceforth", "standing", "liking", "authority", "decided"))
