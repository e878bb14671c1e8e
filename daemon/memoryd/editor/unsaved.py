"""Brings the daemon's writes into a buffer with unsaved changes, so that saving it loses neither."""

import asyncio
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from memoryd import document
from memoryd.editor.state import Editor, Snapshot, path_of
from memoryd.errors import MemorydError
from memoryd.workspaces import listeners
from memoryd.workspaces.opening import Workspaces, Written

_ATTEMPTS = 5
_ANSWER_SECONDS = 10
_ECHO_SECONDS = 1


@dataclass
class _Buffer:
    """`missed` holds the writes that the buffer is not yet known to have. `saved` is its last text seen on disk,
    and `is_changed` says that it has since been found to hold changes of the user's."""

    uri: str
    path: Path
    saved: str | None = None
    is_changed: bool = False
    missed: list[Written] = field(default_factory=list)
    arrived: list[Written] = field(default_factory=list)
    wake: asyncio.Event = field(default_factory=asyncio.Event)


class Unsaved:
    """A buffer with no changes is left for its editor to reload. If it is typed into first, it gets the writes then."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._buffers: dict[str, tuple[_Buffer, asyncio.Task[None]]] = {}
        hearers = editor.core.part(Workspaces).on_write
        hearers.append(self._written)
        editor.peer.on_close.append(lambda: hearers.remove(self._written))

    def changed(self, uri: str) -> None:
        """Any file counts, since the memory file may be a symlink to it."""
        if uri not in self._buffers and (path := path_of(uri)):
            buffer = _Buffer(uri, path)
            self._buffers[uri] = (buffer, self._editor.spawn(self._follow(buffer)))
        if uri in self._buffers:
            self._buffers[uri][0].wake.set()

    def closed(self, uri: str) -> None:
        if uri in self._buffers:
            self._buffers.pop(uri)[1].cancel()

    def _written(self, written: Written) -> None:
        for buffer, _ in self._buffers.values():
            buffer.arrived.append(written)
            buffer.wake.set()

    async def _follow(self, buffer: _Buffer) -> None:
        attempts = 0
        while await buffer.wake.wait():
            buffer.wake.clear()
            arrived, buffer.arrived = buffer.arrived, []
            snapshot = self._editor.snapshot(buffer.uri)
            if not snapshot or not (arrived or buffer.missed or self._editor.is_memory_file(buffer.uri)):
                continue
            change = await asyncio.to_thread(self._catch_up, buffer, snapshot, arrived)
            if change is None:
                attempts = 0
            elif attempts < _ATTEMPTS and self._editor.supports("workspace.apply_edit"):
                attempts += await self._apply(buffer, snapshot, change)
            else:
                attempts, buffer.missed = 0, []
                warning = f"{buffer.path.name} changed on disk. Saving this buffer would undo that change."
                self._editor.say(warning, types.MessageType.Warning)

    def _catch_up(self, buffer: _Buffer, snapshot: Snapshot, arrived: list[Written]) -> document.Change | None:
        """The change that the buffer needs now, if any."""
        target, text = document.resolve(buffer.path, within=None), snapshot.positions.text
        buffer.missed += [each for each in arrived if each.target == target]
        if not (buffer.missed or self._editor.is_memory_file(buffer.uri)):
            return None
        caller = self._editor.peer.caller
        with self._editor.core.store.read() as db:
            buffer.missed = [each for each in buffer.missed if listeners.may_read(db, caller, each.opened, target)]
        with suppress(MemorydError):
            if (buffer.missed or caller.reaches(target)) and _same(text, document.read(target, within=None).text):
                buffer.saved, buffer.missed, buffer.is_changed = text, [], False
        if text == buffer.saved or (not buffer.is_changed and any(_same(text, each.before) for each in buffer.missed)):
            return None
        wanted, sent, buffer.is_changed = text, [], bool(buffer.missed) or buffer.is_changed
        for written in buffer.missed:
            # An entry that the user has since changed or removed stays as the user has it.
            with suppress(MemorydError):
                if not _holds(text, written):
                    before, wanted = wanted, written.edit(wanted).text
                    sent.append(written._replace(before=before, after=wanted))
        buffer.missed = sent if wanted != text else []
        return document.replace(text, wanted) if buffer.missed else None

    async def _apply(self, buffer: _Buffer, snapshot: Snapshot, change: document.Change) -> bool:
        """Ask the editor, unless the buffer has moved on. Its next text tells whether it took the edit."""
        server, applied = self._editor.server, False
        if not self._is_current(snapshot):
            return False
        params = types.ApplyWorkspaceEditParams(self._editor.edit_of(snapshot, change.edits), "Project memory")
        with suppress(JsonRpcException, TimeoutError):
            async with asyncio.timeout(_ANSWER_SECONDS):
                applied = (await server.workspace_apply_edit_async(params)).applied
        with suppress(TimeoutError):
            async with asyncio.timeout(_ECHO_SECONDS):
                while self._is_current(snapshot):
                    buffer.wake.clear()
                    await buffer.wake.wait()
        if applied and self._is_current(snapshot):
            # The editor is slow to report its text, and the next edit must fit the text that it now has.
            whole = types.TextDocumentContentChangeWholeDocument(
                snapshot.sent.replace(snapshot.positions.text, change.text)
            )
            server.workspace.get_text_document(buffer.uri).apply_change(whole)
        buffer.wake.set()
        return True

    def _is_current(self, snapshot: Snapshot) -> bool:
        now = self._editor.snapshot(snapshot.uri)
        return now is not None and (now.version, now.sent) == (snapshot.version, snapshot.sent)


def _same(text: str, other: str) -> bool:
    """Editors even out line ends, and some add a last one."""
    return _lines(text) == _lines(other)


def _holds(text: str, written: Written) -> bool:
    """Whether a text has the lines that a write added, and lacks those that it removed."""
    has, before, after = (Counter(filter(None, _lines(each))) for each in (text, written.before, written.after))
    return all(has[line] >= after[line] for line in after - before) and all(
        has[line] <= after[line] for line in before - after
    )


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")
