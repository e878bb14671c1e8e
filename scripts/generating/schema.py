"""The protocol as one JSON Schema document."""

import json
from typing import Any

import msgspec

from memoryd.dispatch.table import Table
from memoryd.protocol.base import EXPLANATIONS
from scripts.generating.text import NOTICE, one_line


def render(table: Table) -> str:
    commands, notifications = sorted(table.commands.items()), sorted(table.notifications.items())
    types = [each for _, command in commands for each in (command.params, command.result)]
    found, definitions = msgspec.json.schema_components([*types, *(params for _, params in notifications)])
    schemas = iter(found)
    document = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": NOTICE,
        "title": "The memoryd protocol",
        "commands": {
            name: {
                "description": command.doc,
                "ownerOnly": command.owner_only,
                "action": command.action,
                "params": next(schemas),
                "result": next(schemas),
            }
            for name, command in commands
        },
        "notifications": {name: {"params": next(schemas)} for name, _ in notifications},
        "$defs": dict(sorted(definitions.items())),
    }
    return json.dumps(_portable(document), indent=1, ensure_ascii=False) + "\n"


def _portable(node: Any) -> Any:
    """Other languages would read Python's patterns differently, so each gives way to its explanation."""
    if isinstance(node, list | tuple):
        return [_portable(each) for each in node]
    if not isinstance(node, dict):
        return node
    node = {key: _portable(value) for key, value in node.items()}
    if isinstance(node.get("pattern"), str) and node["pattern"] in EXPLANATIONS:
        node.setdefault("description", EXPLANATIONS[node.pop("pattern")])
    if isinstance(node.get("description"), str):
        node["description"] = one_line(node["description"])
    return node
