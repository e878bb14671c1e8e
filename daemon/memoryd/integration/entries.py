"""Puts memoryd's entries into the text of a config file, or with an `entry` of None takes them out.

Each function raises `ValueError` for a text that it cannot read, and returns the same text if nothing is to change.
"""

import re
from collections.abc import Iterator, MutableMapping
from typing import Any

import tomlkit

from memoryd.integration import jsonc
from memoryd.integration.jsonc import Route

_SERVER = "memoryd"
_COMMENT_OR_BLANK = re.compile(r"^[ \t]*(?:#.*\n?|\n)", re.MULTILINE)

Entry = dict[str, Any]


def json_server(text: str, key: str, entry: Entry | None) -> str:
    """Settings that the user added to the server's entry stay."""
    source = _with_object(text)
    present = _at(jsonc.load(source), [key, _SERVER], dict)
    if entry is None:
        return text if present is None else jsonc.remove(source, [key, _SERVER])
    if present is None:
        return jsonc.put(source, [key, _SERVER], entry)
    _at(present, ["env"], dict)
    for name, value in entry.items():
        for route, leaf in [([name, each], value[each]) for each in value] if name == "env" else [([name], value)]:
            source = jsonc.put(source, [key, _SERVER, *route], leaf)
    return source


def toml_server(text: str, entry: Entry | None) -> str:
    document = tomlkit.parse(text)
    present = _at(document.unwrap(), ["mcp_servers", _SERVER], dict)
    if present is None and entry is None:
        return text
    servers = document.setdefault("mcp_servers", tomlkit.table(is_super_table=True))
    if entry is None:
        return _without_toml_server(text, document, servers)
    is_inline = isinstance(servers, tomlkit.items.InlineTable)
    server = servers.setdefault(_SERVER, tomlkit.inline_table() if is_inline else tomlkit.table())
    _at(present or {}, ["env"], dict)
    _update(server, {name: value for name, value in entry.items() if name != "env"})
    _update(server.setdefault("env", tomlkit.inline_table()), entry["env"])
    return tomlkit.dumps(document)


def hooks(text: str, client: str, events: tuple[str, ...], entry: Entry | None, required: Entry) -> str:
    """`entry` is a hook, or a group that holds one. `required` is what else the file must say."""
    source = original = _with_object(text)
    for event in events:
        listed = _at(jsonc.load(source), ["hooks", event], list) or []
        ours = list(_our_hooks(listed, client, ["hooks", event]))
        if entry and ours:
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
    return source


def _our_hooks(listed: list[Any], client: str, route: Route) -> Iterator[Route]:
    """A hook is ours if it runs this command for this client, from wherever memoryd was installed then."""
    for index, item in enumerate(listed):
        if isinstance(item, dict):
            if re.search(rf"\bmemoryd['\"]? hook --client[ =]{re.escape(client)}$", str(item.get("command"))):
                yield [*route, index]
            elif isinstance(item.get("hooks"), list):
                yield from _our_hooks(item["hooks"], client, [*route, index, "hooks"])


def _without_toml_server(text: str, document: tomlkit.TOMLDocument, servers: Any) -> str:
    """tomlkit would drop the comments above the next table too, so only the settings are cut from the text."""
    del servers[_SERVER]
    if not servers:
        del document["mcp_servers"]
    table = rf"(?m)(?:^\n)?^\[mcp_servers\.{_SERVER}(?:\.[^\]\n]+)?\]((?:(?!^\[).*\n?)*)"
    cut = re.sub(table, lambda found: "".join(_COMMENT_OR_BLANK.findall(found[1].partition("\n")[2])), text)
    try:
        if tomlkit.parse(cut).unwrap() == document.unwrap():
            return cut
    except ValueError:
        pass
    return tomlkit.dumps(document)


def _update(table: MutableMapping[str, Any], values: Entry) -> None:
    for name, value in values.items():
        if table.get(name) != value:
            table[name] = value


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
