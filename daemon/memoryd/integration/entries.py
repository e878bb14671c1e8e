"""Puts memoryd's entries into the text of a config file, or with an `entry` of None takes them out.

Each function returns the same text if nothing is to change. It raises `ValueError` for a text that it cannot read, and
for an edit which, read back, has changed anything but memoryd's own entries.
"""

import json
import re
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from memoryd.integration import jsonc, toml
from memoryd.integration.jsonc import Route

_SERVER = "memoryd"

Entry = dict[str, Any]


def json_server(text: str, key: str, entry: Entry | None) -> str:
    source = _with_object(text)
    edited = _server(jsonc, source, key, entry)
    return text if edited == source else edited


def toml_server(text: str, entry: Entry | None) -> str:
    return _server(toml, text, "mcp_servers", entry)


def hooks(text: str, client: str, events: tuple[str, ...], entry: Entry | None, required: Entry) -> str:
    """`entry` is a hook, or a group that holds one. `required` is what else the file must say."""
    source = original = _with_object(text)
    for event in events:
        listed = _at(jsonc.load(source), ["hooks", event], list) or []
        ours = list(_our_hooks(listed, client, ["hooks", event]))
        running = (command for _, command in _commands(listed, []) if _runs_us(command, client))
        if edited := next((command for command in running if not _is_plain(command)), None):
            if entry is None:
                raise ValueError(f"a hook that you edited runs memoryd: take it out of `{edited}` by hand")
        elif entry and ours:
            source = jsonc.put(source, [*ours.pop(0), "command"], entry.get("hooks", [entry])[0]["command"])
        elif entry:
            source = jsonc.put(source, ["hooks", event, len(listed)], entry)
        for route in reversed(ours):
            is_alone = len(route) > 3 and len(listed[int(route[2])]["hooks"]) == 1
            source = jsonc.remove(source, route[:3] if is_alone else route)
    if source == original:
        return text
    for name, value in required.items():
        if name not in jsonc.load(source):
            source = jsonc.put(source, [name], value)
    _require_same(*(_without_hooks(required | jsonc.load(each), client) for each in (original, source)))
    return source


def _server(syntax: ModuleType, text: str, key: str, entry: Entry | None) -> str:
    """Settings that the user added to the server's entry stay."""
    route, expected = [key, _SERVER], syntax.load(text)
    present = _at(expected, route, dict)
    if entry is not None:
        present = present or {}
        environment = _at(present, ["env"], dict)
        for name, value in entry.items():
            if name == "env" and environment is not None:
                for variable in (each for each in value if environment.get(each) != value[each]):
                    text = syntax.put(text, [*route, name, variable], value[variable])
            elif present.get(name) != value:
                text = syntax.put(text, [*route, name], value)
        expected.setdefault(key, {})[_SERVER] = present | entry | {"env": (environment or {}) | entry["env"]}
    elif present is not None:
        text = syntax.remove(text, route)
        del expected[key][_SERVER]
    _require_same({key: {}} | expected, {key: {}} | syntax.load(text))
    return text


def _require_same(expected: Any, found: Any) -> None:
    """Compared as JSON, since in Python `true` equals 1 and `nan` does not equal itself."""
    if json.dumps(expected, sort_keys=True, default=str) != json.dumps(found, sort_keys=True, default=str):
        raise ValueError("memoryd's entry cannot be changed safely in the way that this file is written")


def _without_hooks(document: Entry, client: str) -> Entry:
    """The user's part of a file: without our hooks, and without the groups and events that hold no others."""

    def theirs(listed: Any) -> Any:
        if not isinstance(listed, list):
            return listed
        kept = []
        for item in listed:
            if not any(_our_hooks([item], client, [])):
                kept.append(item)
            elif others := theirs(item.get("hooks")):
                kept.append(item | {"hooks": others})
        return kept

    events = {event: theirs(listed) for event, listed in document.get("hooks", {}).items()}
    return document | {"hooks": {event: listed for event, listed in events.items() if listed != []}}


def _our_hooks(listed: list[Any], client: str, route: Route) -> Iterator[Route]:
    """A hook is ours if it runs this command for this client, from wherever memoryd was installed then."""
    return (at for at, command in _commands(listed, route) if _runs_us(command, client) and _is_plain(command))


def _commands(listed: list[Any], route: Route) -> Iterator[tuple[Route, str]]:
    for index, item in enumerate(listed):
        if isinstance(item, dict):
            yield [*route, index], str(item.get("command"))
            if isinstance(item.get("hooks"), list):
                yield from _commands(item["hooks"], [*route, index, "hooks"])


def _runs_us(command: str, client: str) -> bool:
    return re.search(rf"\bmemoryd['\"]? hook --client[ =]{re.escape(client)}(?![\w.@-])", command) is not None


def _is_plain(command: str) -> bool:
    """Whether it is one command that ends with the client, as `setup` writes it."""
    return re.fullmatch(r"""(?:'[^']*'|"[^"]*"|[^'";&|<>\n])* --client[ =][\w.@-]+""", command) is not None


def _with_object(text: str) -> str:
    """A file that is empty, or holds only comments, reads as an empty object."""
    if jsonc.is_blank(text):
        return text + ("\n" if text and not text.endswith("\n") else "") + "{}\n"
    return text


def _at(value: Any, route: list[str], kind: type) -> Any:
    """What lies at the route, or None if nothing does."""
    for depth, step in enumerate(route):
        if not isinstance(value, dict):
            raise ValueError(f"`{'.'.join(route[:depth]) or 'the top level'}` is not an object")
        if step not in value:
            return None
        value = value[step]
    if not isinstance(value, kind):
        raise ValueError(f"`{'.'.join(route)}` is not {'a list' if kind is list else 'an object'}")
    return value
