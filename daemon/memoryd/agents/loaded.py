"""Knows which instruction files each agent program reads by itself, so that a hook does not give their text again."""

import os
import re
from functools import cached_property
from pathlib import Path

from memoryd.context import Note
from memoryd.projects.checkout import user_home

_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_IMPORT = re.compile(r"(?<!\S)@([\w./-]+\.md)\b")
_CODEX_BYTES = 32 << 10
_MOST_BYTES = 1 << 20


class Loaded:
    """The files that a client's program has read in its working folder, from the project's top down."""

    def __init__(self, client: str, root: str | None, folder: str | None) -> None:
        self._client = client
        inner = Path(os.path.realpath(folder or "/"))
        self._upwards = [inner, *inner.parents] if root else []
        self._folders = [each for each in reversed(self._upwards) if root and each.is_relative_to(root)]

    def holds(self, note: Note) -> bool:
        """Whether the note is a part of one of the files, or a memory that is also written as a line of one."""
        if note.path and (lines := self._lines.get(os.path.realpath(note.path))) is not None:
            return (note.line or 0) <= lines
        content = note.content
        return any(
            content in text and re.search(rf"(?m)^\W*(?:\d+\. )?(?:\[.*?\] )?{re.escape(content)}(?! ?\w)", text)
            for text in self._texts.values()
        )

    @cached_property
    def _lines(self) -> dict[str, int]:
        return {path: len(text.splitlines()) for path, text in self._texts.items()}

    @cached_property
    def _texts(self) -> dict[str, str]:
        """By real path, as much of each file as the program reads."""
        room = _CODEX_BYTES if self._client.startswith("codex") else _MOST_BYTES
        texts: dict[str, str] = {}
        for path in self._files():
            data = _read(path, room)
            room -= len(data)
            texts.setdefault(os.path.realpath(path), data.decode(errors="replace"))
        return texts

    def _files(self) -> list[Path]:
        shared = [folder / "AGENTS.md" for folder in self._folders]
        if self._client.startswith("claude"):
            # Claude Code also looks above the project, and reads AGENTS.md only where it finds no file of its own.
            named = [folder / name for folder in self._upwards for name in _CLAUDE_FILES]
            own = [path for path in named if os.path.isfile(path) and path.parent != user_home() / ".claude"]
            texts = {path: _read(path, _MOST_BYTES).decode(errors="replace") for path in own}
            return own + [path.parent / name for path in own for name in _IMPORT.findall(texts[path])] or shared
        if self._client.startswith("codex"):
            overrides = [path.with_name("AGENTS.override.md") for path in shared]
            return [first if os.path.isfile(first) else path for first, path in zip(overrides, shared, strict=True)]
        return shared if self._client.startswith(("cursor", "vscode")) else []


def _read(path: Path, most: int) -> bytes:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return b""
    with path.open("rb") as file:
        return file.read(most)
