"""What may be wrong in a document. Each check speaks only on good evidence, so that a good file stays quiet."""

import difflib
import re
from collections.abc import Callable, Iterator, Set
from functools import cache
from typing import Literal
from urllib.parse import unquote

import msgspec

from memoryd.document import words
from memoryd.document.layout import Layout
from memoryd.document.model import Span, TextEdit
from memoryd.document.splicing import remove_lines
from memoryd.document.tables import Row

AGENT_READ_LIMIT = 32 * 1024

_MENTION = re.compile(r"`([^`]+)`|\]\(([^()\s#]{1,200})[)#\s]")
_PATH = re.compile(r"(?:\./)?((?:[\w.@-]+/)*(?:[\w.@-]+/|[\w.@-]*\w\.(?:[a-z]\w{0,9}|[A-Z]{1,4})))(?::\d+)?")
# Placeholders, and what a build or a local set-up makes, are missing from a healthy checkout too.
_NOT_CHECKED_IN = re.compile(
    r"(?:^|/)(?:\.\.+|\.git|\.?venv|node_modules|dist|build|out|target|bin|obj|te?mp|logs?|\.?cache|coverage|path/to)/"
    r"|\.(?:env|log|local|db)\b|(?<![a-z])(?i:foo|bar|xxx+|yyyy|your|my|example|name)(?![a-z])|Name\b"
)


class Fix(msgspec.Struct):
    title: str
    edits: list[TextEdit]


class Diagnostic(msgspec.Struct):
    code: Literal["workflow-row", "repeated-entry", "missing-path", "too-long", "secret"]
    message: str
    span: Span
    fixes: list[Fix] = []


def diagnose(text: str | Layout, exists: Callable[[str], bool] | None = None) -> list[Diagnostic]:
    """`exists` tells whether a relative path, which has no `..`, is in the project. Without it, none is checked."""
    layout = Layout.of(text)
    found = [each for table in layout.tables for row in table.rows for each in _malformed(layout, row)]
    found += [*_repeated(layout), *_too_long(layout), *(_missing_paths(layout, cache(exists)) if exists else ())]
    return sorted(found, key=lambda each: each.span)


def _malformed(layout: Layout, row: Row) -> Iterator[Diagnostic]:
    line, status, time = row.line + 1, row.cell("status"), row.cell("time")
    whole = Span(line, 0, line, len(layout.lines[row.line]))
    if not row.step:
        yield Diagnostic("workflow-row", "This workflow row names no step.", whole)
    elif not row.status:
        labels = words.status_labels(layout.language)
        if status:
            span, lead = Span(line, status.start, line, status.end), ""
        else:
            gap = row.columns["status"] + 1 - len(row.cells)
            span, lead = Span(line, row.cells[-1].end, line, row.cells[-1].end), " | " * gap
        close = difflib.get_close_matches(words.fold(row.text("status")[:40]), words.status_words(), 1, 0.75)
        likely = [words.status_words()[word] for word in close] or list(labels)
        fixes = [Fix(f"Set the status to {labels[each]}", [TextEdit(span, lead + labels[each])]) for each in likely]
        message = f"This workflow row has no known status. Use one of: {', '.join(labels.values())}."
        yield Diagnostic("workflow-row", message, span if row.text("status") else whole, fixes)
    elif time and not row.timestamp and not words.is_placeholder(time.text):
        message = "This time cannot be read, or could mean two dates. Write it as 2024-12-08 10:30."
        yield Diagnostic("workflow-row", message, Span(line, time.start, line, time.end))


def _repeated(layout: Layout) -> Iterator[Diagnostic]:
    """Only one list is compared, since the words above each may give the same bullet another meaning."""
    first: dict[object, int] = {}
    previous: Set[object] = set()
    previous_end = 0
    for placed in layout.entries:
        entry, block = placed.entry, placed.block
        if not all(layout.is_blank(at) for at in range(previous_end, block.start)):
            first.clear()
        previous_end = block.end
        is_rule = placed.part.kind in ("preferences", "choices")
        if not (is_rule or entry.timestamp) and layout.lines[block.start].lstrip()[0].isdigit():
            continue  # A numbered procedure may well take the same step twice.
        # Letter case matters in flags and names, and a log may record the same event on two days.
        wording = " ".join(entry.content.split()).rstrip(".。")
        wording = wording[:1].lower() + wording[1:]
        when = None if is_rule else entry.timestamp
        key = (wording, words.plain(entry.category or ""), repr(entry.metadata), when)
        # After another entry, a dated one may be a return to an earlier choice.
        line = None if entry.timestamp and key not in previous else first.get(key)
        # A later copy that only lacks the category or metadata adds nothing either.
        previous = {(wording, category, metadata, when) for category in (key[1], "") for metadata in (key[2], "{}")}
        first |= {each: entry.line for each in previous if each not in first}
        if line:
            span = Span(entry.line, 0, entry.end_line, len(layout.lines[block.end - 1]))
            fix = Fix("Remove the repeated entry", remove_lines(layout, [(block.start, block.end)]))
            yield Diagnostic("repeated-entry", f"This entry repeats the one on line {line}.", span, [fix])


def _too_long(layout: Layout) -> Iterator[Diagnostic]:
    size = 0
    for index, line in enumerate(layout.raw_lines):
        size += len(line.encode())
        if size > AGENT_READ_LIMIT:
            message = "The file passes 32 KiB on this line, and some agents read no further."
            yield Diagnostic("too-long", message, Span(index + 1, 0, index + 1, len(layout.lines[index])))
            return


def _missing_paths(layout: Layout, exists: Callable[[str], bool]) -> Iterator[Diagnostic]:
    """A path is missing if its own folder is there, or if most paths that the file names are, and so is its top."""
    mentions = list(_mentions(layout))
    paths = {path for path, _ in mentions}
    mostly_there = 2 * sum(map(exists, paths)) >= len(paths)
    for path, span in mentions:
        folder, top = path.rpartition("/")[0], path.partition("/")[0]
        if not exists(path) and ((folder and exists(folder)) or (mostly_there and (not folder or exists(top)))):
            yield Diagnostic("missing-path", f"{path} does not exist in the project.", span)


def _mentions(layout: Layout) -> Iterator[tuple[str, Span]]:
    """The relative paths in links, and those with a folder in code spans, that the text says exist."""
    hypothetical = re.compile("|".join(each.hypothetical for each in words.languages().values()), re.IGNORECASE)
    for block in layout.blocks:
        if block.kind not in ("item", "paragraph", "rows", "quote"):
            continue
        in_fence = False
        for index in range(block.start, block.end):
            line = layout.lines[index]
            in_fence ^= line.lstrip(" >").startswith(("```", "~~~"))
            matches = [] if in_fence else list(_MENTION.finditer(line))
            if not matches or hypothetical.search(_MENTION.sub(" ", line)):
                continue
            for match in matches:
                group = 1 if match[1] else 2
                found = len(match[group]) <= 200 and _PATH.fullmatch(unquote(match[group]))
                if found and not _NOT_CHECKED_IN.search(found[1]) and (match[2] or "/" in found[1].rstrip("/")):
                    yield found[1].rstrip("/"), Span(index + 1, match.start(group), index + 1, match.end(group))
