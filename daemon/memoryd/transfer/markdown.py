"""Writes an export for people to read. Whatever a user wrote stays text: it is fenced or escaped."""

import re

from memoryd.protocol.memories import Memory
from memoryd.transfer.lines import DomainLine, ProjectLine, WorkspaceLine

_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~!$]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def heading(scope: str) -> str:
    return f"# {_inline(scope)}\n\n"


def render(line: Memory | DomainLine | ProjectLine | WorkspaceLine) -> str:
    match line:
        case DomainLine():
            return f"Private domain: {_inline(line.name)}\n\n"
        case WorkspaceLine():
            return f"## Workspace file of {_inline(line.project_id)}\n\n{_fenced(line.text)}"
        case ProjectLine():
            return ""
    facts = {
        "Id": line.id if line.title else None,
        "Created": line.created_at.isoformat(" ", "minutes"),
        "State": None if line.state == "active" else line.state,
        "Project": line.project_id,
        "Session": line.session_id,
        "Category": line.category,
        "Speaker": line.speaker,
        "Tags": ", ".join(line.tags),
    }
    listed = "".join(f"- {name}: {_inline(value)}\n" for name, value in facts.items() if value)
    return f"## {_inline(line.title or line.id)}\n\n{_fenced(line.content)}{listed}\n"


def _inline(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _visible(" ".join(text.split())))


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{_visible(text).rstrip()}\n{fence}\n\n"


def _visible(text: str) -> str:
    """The file may be printed on a terminal."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text.replace("\r\n", "\n"))
