"""Reads JSON sources: memoryd's export, the reference MCP memory server's file, and mem0's results."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import msgspec

from memoryd import surrogates
from memoryd.errors import BadParams
from memoryd.transfer import lines
from memoryd.transfer.lines import FAULTS, DomainLine, Item, Line, MemoryLine, ProjectLine, WorkspaceLine

_OWN: dict[str, type[Line]] = {"domain": DomainLine, "project": ProjectLine, "workspace": WorkspaceLine}
_BYTE = re.compile(r"byte (\d+)")
_MEM0_OWNERS = ("user_id", "agent_id", "run_id", "app_id", "actor_id", "role")


class _Results(msgspec.Struct):
    results: list[msgspec.Raw]


class _Entity(msgspec.Struct, rename="camel"):
    name: str
    entity_type: str = ""
    observations: list[str] = []


class _Relation(msgspec.Struct, rename={"source": "from", "relation": "relationType"}):
    source: str
    to: str
    relation: str


class _Mem0(msgspec.Struct):
    memory: str
    id: str | int | None = None
    metadata: dict[str, Any] | None = None
    categories: list[str] | None = None
    created_at: str | None = None
    updated_at: str | None = None


def read(path: Path) -> Iterator[Item]:
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
        first = True
        for number, text, done in _as_document(path, stream) or _as_lines(stream, path.stat().st_size):
            try:
                value = msgspec.json.decode(surrogates.replace(text.encode()), type=dict[str, Any])
            except FAULTS as fault:
                yield Item(number, lines.reason_for(fault), done)
                continue
            version = value.get("formatVersion")
            if isinstance(version, int) and version > lines.VERSION:
                newer = f"was written by a newer memoryd (format {version}; this release reads up to {lines.VERSION})"
                if first:
                    raise BadParams(f"{path} {newer}: upgrade memoryd to import it")
                yield Item(number, f"it {newer}", done)
            else:
                yield from (Item(number, each, done) for each in _understand(value))
            first = False


def _as_lines(stream: TextIO, size: int) -> Iterator[tuple[int, str, float]]:
    stream.seek(0)
    for number, text in enumerate(stream, 1):
        if not text.isspace():
            yield number, text, min(stream.buffer.tell() / max(size, 1), 1)


def _as_document(path: Path, stream: TextIO) -> Iterator[tuple[int, str, float]] | None:
    """The records of a file that is one JSON value, or None if it is JSON Lines."""
    opening = list(islice((text.strip() for text in stream if not text.isspace()), 3))
    if len(opening) > 1 and all(text.startswith("{") and text.endswith("}") for text in opening):
        return None
    stream.seek(0)
    data = surrogates.replace(stream.read().encode(errors="surrogateescape"))
    try:
        whole = msgspec.json.decode(data, type=msgspec.Raw)
    except FAULTS as fault:
        if opening and opening[0] in ("{", "[") and not opening[-1].endswith("}"):
            reason = _BYTE.sub(lambda at: f"line {_line_at(data, int(at[1]))}", lines.reason_for(fault))
            raise BadParams(f"{path} is not valid JSON: {reason}") from None
        return None
    records = [whole]
    with suppress(*FAULTS):
        found = msgspec.json.decode(data, type=_Results | list[msgspec.Raw])
        records = found.results if isinstance(found, _Results) else found
    return _numbered(data, records)


def _line_at(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1


def _numbered(data: bytes, records: list[msgspec.Raw]) -> Iterator[tuple[int, str, float]]:
    number, start, end = 1, 0, 0
    for record in map(bytes, records):
        at = data.index(record, end)
        number += data.count(b"\n", start, at)
        start, end = at, at + len(record)
        yield number, record.decode(errors="surrogateescape"), end / len(data)


def _understand(value: dict[str, Any]) -> Iterator[Line | str]:
    """The lines that one JSON object stands for, with a reason in place of each that is refused."""
    kind = value.get("type")
    try:
        if "content" not in value and isinstance(kind, str) and kind in _OWN:
            yield msgspec.convert(value, _OWN[kind])
            return
        memories = [value] if "content" in value else _foreign(value)
    except FAULTS as fault:
        yield lines.reason_for(fault)
        return
    for memory in memories:
        try:
            yield msgspec.convert(memory, MemoryLine)
        except FAULTS as fault:
            yield lines.reason_for(fault)


def _foreign(value: dict[str, Any]) -> list[dict[str, Any]]:
    if value.get("type") == "entity":
        entity = msgspec.convert(value, _Entity)
        said = [f"{entity.name}: {each}" for each in entity.observations if each.strip()]
        alone = f"{entity.name} ({entity.entity_type})" if entity.entity_type else entity.name
        about = {"category": entity.entity_type or None, "metadata": {"entity": entity.name}}
        return [{"content": content, **about} for content in said or [alone]]
    if value.get("type") == "relation":
        link = msgspec.convert(value, _Relation)
        metadata = {"from": link.source, "to": link.to, "relationType": link.relation}
        content = f"{link.source} {link.relation.replace('_', ' ')} {link.to}"
        return [{"content": content, "category": "relation", "metadata": metadata}]
    if "memory" in value:
        memory = msgspec.convert(value, _Mem0)
        owners = {name: value[name] for name in _MEM0_OWNERS if value.get(name) is not None}
        return [
            {
                "content": memory.memory,
                "id": None if memory.id is None else str(memory.id),
                "tags": memory.categories,
                "metadata": owners | (memory.metadata or {}),
                "createdAt": memory.created_at,
                "updatedAt": memory.updated_at or memory.created_at,
            }
        ]
    raise ValueError("it has no `content`, and is not a record of mem0 or of the MCP memory server either")
