"""Knows which instruction files each agent program reads by itself, so that a hook does not give their text again."""

import os
import re
from pathlib import Path

from memoryd import document
from memoryd.agents.known import mark
from memoryd.context.brief import step_text
from memoryd.core import Core, Part
from memoryd.projects.checkout import user_home
from memoryd.workspaces.secrets import Redactor

_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_IMPORT = re.compile(r"(?<!\S)@([\w./-]+\.md)\b")
_BULLET = re.compile(r"^[\s>]*(?:(?:[-*+]|\d+[.)])\s)?")
_CODEX_BYTES = 32 << 10
_MOST_BYTES = 1 << 20
_MOST_KEPT = 32


class Instructions(Part):
    """Keeps the marks of the latest files by their text's hash, since parsing a file costs far more than reading it."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._kept: dict[int, set[int]] = {}

    def marks(self, client: str, root: str | None, folder: str | None) -> set[int]:
        """The marks of all that the client's program would read now, if it started in this folder."""
        room = _CODEX_BYTES if client.startswith("codex") else _MOST_BYTES
        found: set[int] = set()
        for path in _files(client, root, folder):
            if data := _read(path, room):
                room -= len(data)
                if (marks := self._kept.get(hash(data))) is None:
                    if len(self._kept) >= _MOST_KEPT:
                        self._kept.clear()
                    marks = self._kept[hash(data)] = _marks_in(self.core, data.decode("utf-8-sig", "replace"))
                found |= marks
        return found


def reads_again(client: str) -> bool:
    """Whether the program is relied on to read its files anew when it compacts. If not, the worst is a repeat."""
    return not client.startswith("codex")


def _marks_in(core: Core, text: str) -> set[int]:
    """A file's text in each form in which a note may hold it: as a passage, a line of one, an entry or a step."""
    layout = document.Layout(Redactor(core).whole_file(text))
    parsed = document.parse(layout)
    passages = [passage.text for passage in document.passages(layout)]
    lines = [_BULLET.sub("", line) for passage in passages for line in passage.splitlines()]
    entries = [entry.content for section in parsed.sections for entry in section.entries]
    steps = [step_text(step, parsed.language) for step in parsed.workflow]
    return set(map(mark, passages + lines + entries + steps))


def _files(client: str, root: str | None, working_folder: str | None) -> list[Path]:
    """From the project's top down."""
    inner = Path(os.path.realpath(working_folder or "/"))
    upwards = [inner, *inner.parents] if root else []
    shared = [folder / "AGENTS.md" for folder in reversed(upwards) if root and folder.is_relative_to(root)]
    if client.startswith("claude"):
        # Claude Code also looks above the project, and reads AGENTS.md only where it finds no file of its own.
        named = [folder / name for folder in upwards for name in _CLAUDE_FILES]
        own = [path for path in named if os.path.isfile(path) and path.parent != user_home() / ".claude"]
        texts = {path: _read(path, _MOST_BYTES).decode(errors="replace") for path in own}
        return own + [path.parent / name for path in own for name in _IMPORT.findall(texts[path])] or shared
    if client.startswith("codex"):
        overrides = [path.with_name("AGENTS.override.md") for path in shared]
        return [first if os.path.isfile(first) else path for first, path in zip(overrides, shared, strict=True)]
    return shared if client.startswith(("cursor", "vscode")) else []


def _read(path: Path, most: int) -> bytes:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return b""
    with path.open("rb") as file:
        return file.read(most)
