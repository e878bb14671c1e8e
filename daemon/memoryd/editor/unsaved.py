"""Brings the daemon's writes into a buffer with unsaved changes, so that saving it loses neither."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from memoryd import document
from memoryd.client.handshake import BASE
from memoryd.editor.lineage import Lineage, fingerprint
from memoryd.editor.state import Editor, Snapshot, path_of
from memoryd.errors import MemorydError
from memoryd.workspaces import listeners
from memoryd.workspaces.opening import Workspaces, Written

_ATTEMPTS = 5
_ANSWER_SECONDS = 10
_ECHO_SECONDS = 1


@dataclass
class _Buffer:
    """`news` holds the daemon's writes and the fingerprints of the buffer's texts, in the order that they came.
    `told` is the base that the forwarder holds, if that is known."""

    uri: str
    path: Path
    lineage: Lineage
    told: str | None
    is_memory: bool | None = None
    last_write: Written | None = None
    news: list[Written | int] = field(default_factory=list)
    wake: asyncio.Event = field(default_factory=asyncio.Event)


class Unsaved:
    """A buffer with no changes is left for its editor to reload. If it is typed into first, it gets the writes then."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._buffers: dict[str, tuple[_Buffer, asyncio.Task[None]]] = {}
        hearers = editor.core.part(Workspaces).on_write
        hearers.append(self._written)
        editor.peer.on_close.append(lambda: hearers.remove(self._written))

    def opened(self, uri: str) -> None:
        """Any file counts, since the memory file may be a symlink to it."""
        self.closed(uri)
        base = self._editor.replayed_bases.pop(uri, None)
        if (path := path_of(uri)) and (snapshot := self._editor.snapshot(uri)):
            text = (snapshot.sent if base is None else base).removeprefix("\ufeff")
            buffer = _Buffer(uri, path, Lineage(text, is_replayed=base is not None), text)
            self._buffers[uri] = (buffer, self._editor.spawn(self._follow(buffer)))
            self.changed(uri)

    def changed(self, uri: str) -> None:
        if uri in self._buffers and (snapshot := self._editor.snapshot(uri)):
            buffer = self._buffers[uri][0]
            buffer.news.append(fingerprint(snapshot.sent))
            buffer.wake.set()

    def saved(self, uri: str) -> None:
        """The forwarder takes the last text for the saved one, but typing may have overtaken the save."""
        if uri in self._buffers:
            self._buffers[uri][0].told = None
            self.changed(uri)

    def closed(self, uri: str) -> None:
        if uri in self._buffers:
            self._buffers.pop(uri)[1].cancel()

    def _written(self, written: Written) -> None:
        for buffer, _ in self._buffers.values():
            buffer.news.append(written)
            buffer.wake.set()

    async def _follow(self, buffer: _Buffer) -> None:
        attempts, lineage = 0, buffer.lineage
        while await buffer.wake.wait():
            buffer.wake.clear()
            news, buffer.news = buffer.news, []
            if not (snapshot := self._editor.snapshot(buffer.uri)):
                continue
            change = await asyncio.to_thread(self._catch_up, buffer, snapshot, news)
            if change and (attempts >= _ATTEMPTS or not self._editor.supports("workspace.apply_edit")):
                change, lineage.is_behind = None, False
                self._warn(f"{buffer.path.name} changed on disk. Saving this buffer would undo that change.")
            if lineage.has_conflict:
                lineage.has_conflict = False
                self._warn(f"A line that you edited in {buffer.path.name} changed on disk too. Saving keeps yours.")
            if (buffer.is_memory or buffer.last_write) and buffer.told != lineage.base:
                buffer.told = lineage.base
                self._editor.peer.notify(BASE, {"uri": buffer.uri, "text": lineage.base})
            attempts = attempts + await self._apply(buffer, snapshot, change) if change else 0

    def _catch_up(self, buffer: _Buffer, snapshot: Snapshot, news: list[Written | int]) -> document.Change | None:
        """The change that the buffer needs now, if any."""
        target, lineage = document.resolve(buffer.path, within=None), buffer.lineage
        for each in news:
            if isinstance(each, int):
                lineage.buffer_was(each)
            elif each.target == target and self._may_read(each):
                buffer.last_write = each
                lineage.written(each.before, each.after)
        if (disk := self._read(buffer, target)) is None:
            return None
        text = snapshot.positions.text
        wanted = lineage.wanted(text, disk)
        return document.replace(text, wanted) if wanted != text else None

    def _read(self, buffer: _Buffer, target: Path) -> str | None:
        """The text on disk, if it is a sound memory file that this editor may read."""
        if buffer.is_memory is None:
            name = self._editor.core.config.projects.file_name
            folders = (*buffer.path.parents, *self._editor.folders)
            buffer.is_memory = any(document.resolve(each / name, within=None) == target for each in folders)
        if buffer.last_write and buffer.last_write.target == target:
            is_readable = self._may_read(buffer.last_write)
        else:
            is_readable = buffer.is_memory and self._editor.peer.caller.reaches(target)
        with suppress(MemorydError):
            if is_readable and not (file := document.read(target, within=None)).problem:
                buffer.lineage.disk_was(file.text)
                return file.text if file.exists else None
        return None

    def _may_read(self, written: Written) -> bool:
        with self._editor.core.store.read() as db:
            return listeners.may_read(db, self._editor.peer.caller, written.opened, written.target)

    def _warn(self, message: str) -> None:
        self._editor.say(message, types.MessageType.Warning)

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
            self.changed(buffer.uri)
        buffer.wake.set()
        return True

    def _is_current(self, snapshot: Snapshot) -> bool:
        now = self._editor.snapshot(snapshot.uri)
        return now is not None and (now.version, now.sent) == (snapshot.version, snapshot.sent)
