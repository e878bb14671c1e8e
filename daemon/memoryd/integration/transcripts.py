"""Reads what was said in the transcripts of Claude Code and Codex. Lines of any other shape are passed over."""

import json
from collections.abc import Iterator
from compression import zstd
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from memoryd.integration.payloads import sendable

_NOT_DIALOG = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")
_CODEX_ROLES = {
    "user_message": "user",
    "UserMessage": "user",
    "agent_message": "assistant",
    "AgentMessage": "assistant",
}


class Message(NamedTuple):
    time: datetime
    program: str
    role: str
    text: str
    folder: str | None
    session: str | None


@dataclass
class Transcript:
    """`broken` counts the lines that are not JSON. `problem` says why the file could not be read to its end."""

    messages: list[Message] = field(default_factory=list)
    broken: int = 0
    problem: str | None = None


def find(path: Path) -> list[Path]:
    """The transcripts in a folder, at any depth, or the file itself."""
    return sorted([*path.rglob("*.jsonl"), *path.rglob("*.jsonl.zst")]) if path.is_dir() else [path]


def read(path: Path) -> Transcript:
    transcript = Transcript()
    try:
        transcript.messages.extend(_messages(path, _lines(path, transcript)))
    except (OSError, EOFError, zstd.ZstdError) as error:
        transcript.problem = getattr(error, "strerror", None) or str(error)
    return transcript


def _lines(path: Path, transcript: Transcript) -> Iterator[Any]:
    with zstd.open(path) if path.suffix == ".zst" else path.open("rb") as file:
        for line in file:
            try:
                yield json.loads(line.decode("utf-8-sig", errors="replace"))
            except ValueError, RecursionError:
                transcript.broken += bool(line.strip())


def _messages(path: Path, lines: Iterator[Any]) -> Iterator[Message]:
    """A line with no folder, session or time of its own has those of the lines before it."""
    time = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    folder: Any = None
    session: Any = None
    for line in lines:
        match line:
            case {"type": "session_meta", "payload": {"source": {"subagent": _}}}:
                # Its prompts were written by another agent, not by the user.
                return
            case {"type": "session_meta", "payload": {"cwd": str(folder), "id": str(session)}}:
                pass
            case {"type": "session_meta" | "turn_context", "payload": {"cwd": str(folder)}}:
                pass
            case {"cwd": str(folder), "sessionId": str(session)} | {"cwd": str(folder), "session_id": str(session)}:
                pass
            case {"cwd": str(folder)}:
                pass
        time = _time(line) or time
        if (said := _said(line)) and (text := sendable(_text(said[2]))):
            yield Message(time, said[0], said[1], text, folder, session)


def _said(line: Any) -> tuple[str, str, Any] | None:
    """The program, the role and the content."""
    match line:
        case {"type": "user" | "assistant" as role, "message": {"content": content}}:
            return None if any(line.get(flag) for flag in _NOT_DIALOG) else ("claude-code", role, content)
        case {"type": "event_msg", "payload": {"type": str(kind), "message": content}} | {
            "type": "event_msg",
            "payload": {"type": "item_completed", "item": {"type": str(kind), "content": content}},
        } if kind in _CODEX_ROLES:
            return "codex", _CODEX_ROLES[kind], content
    return None


def _text(content: Any) -> str:
    match content:
        case str():
            return content
        case list():
            return "\n\n".join(_text(block) for block in content)
        case {"type": "text" | "Text" | "input_text" | "output_text", "text": str(text)}:
            return text
    return ""


def _time(line: Any) -> datetime | None:
    try:
        return datetime.fromisoformat(line["timestamp"]).astimezone(UTC)
    except LookupError, TypeError, ValueError, OverflowError:
        return None
