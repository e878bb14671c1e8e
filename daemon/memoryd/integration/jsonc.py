"""Edits JSON that may hold comments and trailing commas, and changes no character outside the value concerned."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

Route = Sequence[str | int]

_GAP = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_REST_OF_LINE = re.compile(r"(?:[ \t]*(?://[^\n]*|/\*.*?\*/))*+", re.DOTALL)
_INDENT = re.compile(r'^[ \t]+(?=")', re.MULTILINE)


class _Node(NamedTuple):
    """A value from `start` to `end`. As a member it begins at `lead`, with its key, and `comma` may follow it."""

    value: Any
    start: int
    end: int
    members: dict[str | int, _Node]
    lead: int = 0
    comma: int | None = None


def load(text: str) -> Any:
    """Raises `json.JSONDecodeError`, which names the line."""
    return _parse(text).value


def is_blank(text: str) -> bool:
    return _GAP.fullmatch(text) is not None


def put(text: str, route: Route, value: Any) -> str:
    """Set a value, making the containers that lead to it. An index past the end of a list appends."""
    trail = list(_walk(text, route))
    node, missing = trail[-1], route[len(trail) - 1 :]
    if not missing:
        if node.value == value:
            return text
        return text[: node.start] + _render(text, value, _margin(text, node.start)) + text[node.end :]
    for step in reversed(missing[1:]):
        value = {step: value} if isinstance(step, str) else [value]
    last = max(node.members.values(), key=lambda member: member.end, default=None)
    is_inline = last is not None and "\n" not in text[node.start : last.lead]
    margin = _margin(text, last.lead) if last else _margin(text, node.start) + _unit(text)
    member = json.dumps(value, ensure_ascii=False) if is_inline else _render(text, value, margin)
    if isinstance(missing[0], str):
        member = f"{json.dumps(missing[0])}: {member}"
    if last is None:
        at = node.start + 1 + len(text[node.start + 1 : node.end - 1].rstrip())
        closing = "" if "\n" in text[at : node.end] else f"\n{_margin(text, node.start)}"
        return f"{text[:at]}\n{margin}{member}{closing}{text[at:]}"
    if is_inline:
        return f"{text[: last.end]}, {member}{text[last.end :]}"
    at = _skip(_REST_OF_LINE, text, last.end if last.comma is None else last.comma + 1)
    before, after = (",", "") if last.comma is None else ("", ",")
    return f"{text[: last.end]}{before}{text[last.end : at]}\n{margin}{member}{after}{text[at:]}"


def remove(text: str, route: Route) -> str:
    """Remove a value that is there, and each container of it that is left with no member and no comment."""
    *_, parent, node = _walk(text, route)
    start = len(text[: node.lead].rstrip())
    end = node.end if node.comma is None else node.comma + 1
    if "\n" in text[start : node.lead] and text[end:].partition("\n")[0].strip():
        # What follows on this line must not be drawn up into a comment on the line before.
        start = node.lead
    others = [member for member in parent.members.values() if member is not node]
    inside = text[parent.start + 1 : start] + text[end : parent.end - 1]
    if not inside.strip():
        return remove(text, route[:-1]) if len(route) > 1 else text[: parent.start + 1] + text[parent.end - 1 :]
    text = text[:start] + text[end:]
    if others and node.comma is None:
        comma = max(member.comma or 0 for member in others)
        text = text[:comma] + text[comma + 1 :]
    return text


def _walk(text: str, route: Route) -> Iterator[_Node]:
    """The nodes along a route, as far as they exist."""
    node = _parse(text)
    yield node
    for step in route:
        if step not in node.members:
            return
        node = node.members[step]
        yield node


def _parse(text: str) -> _Node:
    node = _value(text, _skip(_GAP, text, 0))
    if (end := _skip(_GAP, text, node.end)) < len(text):
        raise json.JSONDecodeError("Extra data", text, end)
    return node


def _value(text: str, start: int) -> _Node:
    closer = {"{": "}", "[": "]"}.get(text[start : start + 1])
    if closer is None:
        value, end = json.JSONDecoder().raw_decode(text, start)
        return _Node(value, start, end, {})
    members: dict[str | int, _Node] = {}
    at = _skip(_GAP, text, start + 1)
    while not text.startswith(closer, at):
        lead = at
        key: str | int = len(members)
        if closer == "}":
            name = _value(text, at)
            key, at = name.value, _skip(_GAP, text, name.end)
            if not (isinstance(key, str) and text.startswith(":", at)):
                raise json.JSONDecodeError("Expecting a quoted name and a colon", text, lead)
            at = _skip(_GAP, text, at + 1)
        member = _value(text, at)
        at = _skip(_GAP, text, member.end)
        if not text.startswith((",", closer), at):
            raise json.JSONDecodeError(f"Expecting ',' or '{closer}'", text, at)
        comma = at if text[at] == "," else None
        members[key] = member._replace(lead=lead, comma=comma)
        at = at if comma is None else _skip(_GAP, text, at + 1)
    values = {key: member.value for key, member in members.items()}
    return _Node(values if closer == "}" else list(values.values()), start, at + 1, members)


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _render(text: str, value: Any, margin: str) -> str:
    return json.dumps(value, ensure_ascii=False, indent=_unit(text)).replace("\n", f"\n{margin}")


def _unit(text: str) -> str:
    found = _INDENT.search(text)
    return found[0] if found else "  "


def _margin(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip())]
