"""The workspace file that the sync tests edit."""

from pathlib import Path


def file_of(wire):
    return Path(wire.call("project_memory_get", projectId="novel")["path"])


def note(wire, content, **place):
    written = wire.call("project_memory_append_entry", projectId="novel", section="choices", content=content, **place)
    return written["id"]


def entries(wire, **place):
    sections = wire.call("project_memory_get", projectId="novel", **place)["sections"]
    return [entry for section in sections for entry in section["entries"]]


def notes(wire, **place):
    return sorted(entry["content"] for entry in entries(wire, **place))
