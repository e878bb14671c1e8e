"""Translates between the hook payloads of the agent programs and the daemon's events."""

import re
import time
from typing import Any

from memoryd.errors import BadParams
from memoryd.integration import working_folder

# Claude Code, Codex and VS Code share the capitalised names. The others are Cursor's.
_EVENTS = {
    "SessionStart": ("start", ""),
    "UserPromptSubmit": ("prompt", "prompt"),
    "Stop": ("stop", "last_assistant_message"),
    "sessionStart": ("start", ""),
    "beforeSubmitPrompt": ("prompt", "prompt"),
    "afterAgentResponse": ("stop", "text"),
}
# At four bytes a character, both ends together stay within the daemon's limit on a text.
_ENDS = 32_000
_LONGEST_SESSION = 512
# The tags around what the programs themselves write into a message.
_INSERTED = (
    r"<(/?)(system-reminder|task-notification|environment_context|user_instructions"
    r"|(?:command|local-command|bash)-[a-z-]{1,20}|ide_[a-z_]{1,20})>"
)
# Codex's editor extension puts the open files and the selection above this heading.
_REQUEST = r"(?ms)\A.*?^## My request(?: for Codex)?:"


def event(client: str, payload: object) -> dict[str, Any] | None:
    """The params of `agent_hook_event`, or None if there is nothing to do."""
    if not isinstance(payload, dict):
        raise BadParams("the event must be one JSON object")
    kind, field = _EVENTS.get(_name(payload), (None, ""))
    text = sendable(_string(payload, field))
    # Cursor also runs the hooks that it finds in Claude Code's settings, whose partition may be another.
    if kind is None or (field and not text) or ("cursor_version" in payload and client == "claude-code"):
        return None
    roots = payload.get("workspace_roots")
    folder = _string(payload, "cwd") or (str(roots[0]) if roots and isinstance(roots, list) else None)
    seconds, microseconds = divmod(time.time_ns() // 1000, 10**6)
    return {
        "event": "restart" if kind == "start" and payload.get("source") in ("compact", "clear") else kind,
        "folder": working_folder(folder) if folder or roots is None else None,
        "sessionId": _string(payload, "session_id", "sessionId", "conversation_id")[:_LONGEST_SESSION] or None,
        "text": text,
        "timestamp": time.strftime(f"%Y-%m-%dT%H:%M:%S.{microseconds:06}Z", time.gmtime(seconds)),
    }


def answer(payload: dict[str, Any], text: str) -> dict[str, Any]:
    """What a hook prints to add context."""
    name = _name(payload)
    if name[0].islower():
        return {"additional_context": text} | ({"continue": True} if name == "beforeSubmitPrompt" else {})
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}


def sendable(text: str) -> str:
    """What was really said, without half characters. A huge message loses its middle, which is pasted material."""
    text = re.sub(_REQUEST, "", text) if "## My request" in text else text
    text = (_without_inserted(text) if "<" in text else text).strip()
    if len(text) > 2 * _ENDS:
        text = text[:_ENDS].rsplit("\n", 1)[0] + "\n\n" + text[-_ENDS:].split("\n", 1)[-1]
    return text.encode(errors="replace").decode()


def _without_inserted(text: str) -> str:
    """The programs close their tags, so one that stays open is a word of the user's, such as a component's name."""
    tags = list(re.finditer(_INSERTED, text))
    last_closed = {tag[2]: tag.start() for tag in tags if tag[1]}
    kept, done = [], 0
    for tag in tags:
        if not tag[1] and done <= tag.start() < last_closed.get(tag[2], 0):
            kept.append(text[done : tag.start()])
            closer = f"</{tag[2]}>"
            done = text.index(closer, tag.end()) + len(closer)
    return "".join(kept) + text[done:]


def _name(payload: dict[str, Any]) -> str:
    return _string(payload, "hook_event_name", "hookEventName")


def _string(payload: dict[str, Any], *names: str) -> str:
    return next((payload[name] for name in names if payload.get(name) and isinstance(payload[name], str)), "")
