"""Reads Markdown notes. Each section is a memory, and so is each bullet of the form `- [category] text #tag`."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import yaml
from markdown_it import MarkdownIt

from memoryd.document.files import MAX_BYTES
from memoryd.transfer import lines
from memoryd.transfer.lines import FAULTS, Item, MemoryLine

_LONGEST_PASSAGE = 4000
_LONGEST_TITLE = 1024
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_OBSERVATION = re.compile(r"\s*[-*+]\s+\[(?![ xX/-]\])([^\[\]\n]{1,64})\]\s+(\S.*)", re.DOTALL)
# Six or eight hexadecimal digits are a colour, and so are three that hold a number or are all alike.
_COLOUR = r"(?i:(?:[0-9a-f]{2}){3,4}|(?=\w?\w?\d)[0-9a-f]{3}|aaa|bbb|ccc|ddd|eee|fff)\b"
_TAG = re.compile(rf"(?<!\S)#(?!{_COLOUR})([^\W\d][\w/-]{{0,100}})")


class _Span(NamedTuple):
    """A block's lines. Only a heading has a `level`, such as `h2`, and a `name`."""

    start: int
    end: int
    level: str = ""
    name: str = ""


class _Block(NamedTuple):
    number: int
    heading: str
    text: str


def read(top: Path) -> Iterator[Item]:
    faults: list[OSError] = []
    paths = list(_notes_in(top, faults)) if top.is_dir() else [top]
    for fault in faults:
        yield Item(1, f"it cannot be read: {fault.strerror}", 0, _printable(Path(fault.filename).relative_to(top)))
    for index, path in enumerate(paths):
        name = _printable(path.relative_to(top) if path != top else path.name)
        for number, value in _read_note(path, name):
            yield Item(number, value, index / len(paths), name)


def _notes_in(top: Path, faults: list[OSError]) -> Iterator[Path]:
    """Hidden folders hold an editor's settings and its trash."""
    for folder, folders, names in top.walk(on_error=faults.append):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        paths = (folder / name for name in sorted(names) if not name.startswith("."))
        notes = (path for path in paths if path.suffix.lower() in lines.MARKDOWN_SUFFIXES)
        # One that is out of reach goes along, so that it is reported.
        yield from (path for path in notes if path.is_file() or not path.exists())


def _read_note(path: Path, name: str) -> Iterator[tuple[int, MemoryLine | str]]:
    try:
        status = path.stat()
        if status.st_size > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES >> 20} MiB")
        front, body = _split(path.read_text(encoding="utf-8-sig"))
    except (OSError, *FAULTS) as fault:
        yield 1, f"it cannot be read: {fault.strerror}" if isinstance(fault, OSError) else lines.reason_for(fault)
        return
    note = _text(front.get("title")) or _text(front.get("name"))
    tags = front.get("tags") or []
    tags = (
        [each for each in tags if isinstance(each, str)] if isinstance(tags, list) else re.split(r",|\s#", _text(tags))
    )
    described = {"description": front["description"]} if _text(front.get("description")) else {}
    seen: Counter[str] = Counter()
    for block in list(_passages(body)) or _outline(_text(front.get("description")), body):
        titles = dict.fromkeys(filter(None, [note, *block.heading.split("\n")])) or [_printable(path.stem)]
        fields: dict[str, Any] = {"content": block.text, "category": _text(front.get("type")) or None, "tags": tags}
        place = block.heading
        if found := _OBSERVATION.match(block.text):
            place = _without_tags(found[2])
            fields = {"content": place, "category": found[1], "tags": tags + _TAG.findall(found[2])}
        seen[place] += 1
        # The id follows the section and not its text, so that an edited note updates its memories.
        identity = f"{_printable(path)}\n{place}\n{seen[place]}"
        fields |= {
            "id": f"n_{hashlib.sha256(identity.encode()).hexdigest()[:16]}",
            "title": ": ".join(titles)[:_LONGEST_TITLE],
            "metadata": {"note": name, **described},
            "updatedAt": datetime.fromtimestamp(status.st_mtime, UTC),
        }
        try:
            yield block.number, msgspec.convert(fields, MemoryLine)
        except FAULTS as fault:
            yield block.number, lines.reason_for(fault)


def _split(text: str) -> tuple[dict[str, Any], str]:
    """The front matter, and the text with blank lines in its place."""
    found = _FRONT_MATTER.match(text)
    if not found:
        return {}, text
    try:
        front = yaml.load(found[1] or "{}", yaml.BaseLoader)
    except yaml.YAMLError:
        # People write `description: Use this: not that`, which is clear but no YAML.
        pairs = re.findall(r"^(\w+):[ \t]*(.*)$", found[1], re.MULTILINE)
        front = {key: value.strip("[]\"' ") for key, value in pairs} or None
    if not isinstance(front, dict):
        return {}, text
    return {key.lower(): value for key, value in front.items()}, "\n" * found[0].count("\n") + text[found.end() :]


def _passages(body: str) -> Iterator[_Block]:
    """Observations one by one, and all else gathered by section."""
    source = body.split("\n")
    gathered: _Block | None = None
    for block in _blocks(body, source):
        if _OBSERVATION.match(block.text):
            yield block._replace(text=block.text.strip())
        elif gathered and gathered.heading == block.heading and len(gathered.text + block.text) < _LONGEST_PASSAGE:
            gap = "\n" if source[block.number - 2].strip() else "\n\n"
            gathered = gathered._replace(text=gathered.text + gap + block.text)
        else:
            if gathered:
                yield gathered
            gathered = block
    if gathered:
        yield gathered


def _outline(description: str, body: str) -> list[_Block]:
    """A note with no text under any heading says what it has to say in its description and its headings."""
    text = "\n".join(filter(None, [description, *(line.strip("#-*_= \t") for line in body.split("\n"))]))
    return [_Block(1, "", text)] if text else []


def _blocks(body: str, source: list[str]) -> Iterator[_Block]:
    """The text under each heading. A heading over nothing would be no memory's title, so it counts as text of the
    section before it."""
    spans = list(_spans(body))
    if all(span.level for span in spans):
        return
    headings: dict[str, str] = {}
    for span, following in zip_longest(spans, spans[1:]):
        is_over_nothing = following is None or (following.level and following.level <= span.level)
        if span.level and not (span.name and is_over_nothing):
            headings = {level: name for level, name in headings.items() if level < span.level}
            headings[span.level] = span.name
        elif text := "\n".join(source[span.start : span.end]).rstrip():
            yield _Block(span.start + 1, "\n".join(headings.values()), text)


def _spans(body: str) -> Iterator[_Span]:
    """The top-level blocks, with each item of a list as one."""
    tokens = MarkdownIt("commonmark").disable(["inline", "reference"]).parse(body)
    for index, token in enumerate(tokens):
        is_item = token.type == "list_item_open" and token.level == 1
        if not token.map or not (is_item or token.level == 0) or token.type.endswith(("list_open", "hr")):
            continue
        start, end = token.map
        if token.type == "heading_open":
            yield _Span(start, end, token.tag, tokens[index + 1].content)
        else:
            yield _Span(start, end)


def _without_tags(text: str) -> str:
    """Tags at the end are labels; one inside the sentence is also a word of it."""
    while len(parts := text.rsplit(None, 1)) == 2 and _TAG.fullmatch(parts[1]):
        text = parts[0]
    return text


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def _printable(name: str | Path) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")
