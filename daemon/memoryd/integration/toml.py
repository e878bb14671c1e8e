"""Edits TOML one statement at a time. Given a whole file, tomlkit may move keys to another table and drop comments."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError

_KEY = r"""(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""
_OPENING = re.compile(rf"[ \t]*(\[*)[ \t]*({_KEY}(?:[ \t]*\.[ \t]*{_KEY})*)[ \t]*=?[ \t]*")
_PIECE = re.compile(
    r'''"""(?:[^\\]|\\.)*?"{3,5}|"(?:[^"\\]|\\.)*"|'{3}.*?'{3,5}|'[^']*'|#[^\n]*|[\[\]{}\n]''', re.DOTALL
)


class _Statement(NamedTuple):
    """A header, or a key with its value, up to the end of its last line. A header's `route` is its `table`."""

    table: list[str]
    route: list[str]
    start: int
    value_start: int
    end: int


def load(text: str) -> Any:
    try:
        return tomlkit.parse(text).unwrap()
    except TOMLKitError as error:
        raise ValueError(str(error)) from None


def put(text: str, route: list[str], value: Any) -> str:
    """Set a value beside the others of its table. A new table goes at the end, where it takes in no other key."""
    if text and not text.endswith("\n"):
        return put(text + "\n", route, value).removesuffix("\n")
    if holder := _holder(text, route):
        return _edit_value(text, holder, route, value)
    parent = route[:-1]
    beside = [each for each in _statements(text) if _within(each.route, parent) and _within(parent, each.table)]
    if not beside:
        return text + "\n" * bool(text) + f"[{'.'.join(parent)}]\n{route[-1]} = {_item(value).as_string()}\n"
    last = beside[-1]
    return f"{text[: last.end]}{'.'.join(route[len(last.table) :])} = {_item(value).as_string()}\n{text[last.end :]}"


def remove(text: str, route: list[str]) -> str:
    """Remove a table that is there, in whichever way it is written. Comments on lines of their own stay."""
    if not text.endswith("\n"):
        return remove(text + "\n", route).removesuffix("\n")
    if holder := _holder(text, route[:-1]):
        return _edit_value(text, holder, route, None)
    for each in reversed(list(_statements(text))):
        if _within(each.route, route):
            has_gap = each.route == each.table and text.endswith("\n\n", 0, each.start)
            text = text[: each.start - has_gap] + text[each.end :]
    return text


def _statements(text: str) -> Iterator[_Statement]:
    table: list[str] = []
    start = depth = 0
    for piece in _PIECE.finditer(text):
        depth += (piece[0] in ("[", "{")) - (piece[0] in ("]", "}"))
        if piece[0] != "\n" or depth:
            continue
        if opening := _OPENING.match(text, start):
            keys, nested = [], load(f"{opening[2]} = 0")
            while nested:
                [(key, nested)] = nested.items()
                keys.append(key)
            table = keys if opening[1] else table
            yield _Statement(table, keys if opening[1] else table + keys, start, opening.end(), piece.end())
        start = piece.end()


def _holder(text: str, route: list[str]) -> _Statement | None:
    """The key whose value is at the route, or is an inline table on the way to it."""
    return next((each for each in _statements(text) if each.route != each.table and _within(route, each.route)), None)


def _edit_value(text: str, holder: _Statement, route: list[str], value: Any) -> str:
    """A value of None, which TOML does not have, removes."""
    document = tomlkit.parse("value = " + text[holder.value_start : holder.end])
    *parents, name = ["value", *route[len(holder.route) :]]
    table: Any = document
    for parent in parents:
        table = table.setdefault(parent, tomlkit.inline_table())
    if value is None:
        del table[name]
    else:
        table[name] = _item(value)
    return text[: holder.value_start] + document.as_string().removeprefix("value = ") + text[holder.end :]


def _item(value: Any) -> tomlkit.items.Item:
    if not isinstance(value, dict):
        item: tomlkit.items.Item = tomlkit.item(value)
        return item
    table = tomlkit.inline_table()
    table.update(value)
    return table


def _within(route: list[str], outer: list[str]) -> bool:
    return route[: len(outer)] == outer
