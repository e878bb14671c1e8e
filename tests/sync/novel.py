"""The workspace file that the sync tests edit."""


def note(wire, content):
    return wire.call("project_memory_append_entry", projectId="novel", section="choices", content=content)["id"]


def entries(wire, **place):
    sections = wire.call("project_memory_get", projectId="novel", **place)["sections"]
    return [entry for section in sections for entry in section["entries"]]


def notes(wire, **place):
    return sorted(entry["content"] for entry in entries(wire, **place))
