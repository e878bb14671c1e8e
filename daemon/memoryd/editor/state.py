"""What the features of one editor's connection share: its folders, its buffers, and the way to the commands."""

import asyncio
import os
from collections.abc import Coroutine
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from memoryd import document
from memoryd.core import Core, Peer
from memoryd.dispatch.call import Call
from memoryd.dispatch.running import Dispatcher
from memoryd.editor.positions import Positions
from memoryd.errors import MemorydError
from memoryd.projects import checkout


class Snapshot:
    """One version of a buffer. Its properties take time, so use them on a worker thread."""

    def __init__(self, uri: str, sent: str, version: int | None, encoding: str) -> None:
        self.uri = uri
        self.sent = sent
        self.version = version
        self._encoding = encoding

    @cached_property
    def positions(self) -> Positions:
        return Positions(self.sent, self._encoding)

    @cached_property
    def layout(self) -> document.Layout:
        return document.Layout(self.positions.text)


class Editor:
    """`folders` are the workspace folders that could be opened as projects. `replayed_bases` holds, for each document
    that a forwarder is about to open again, the disk's text that it was last in step with."""

    def __init__(self, core: Core, peer: Peer, server: LanguageServer) -> None:
        self.core = core
        self.peer = peer
        self.server = server
        self.folders: list[Path] = []
        self.options: dict[str, Any] = {}
        self.replayed_bases: dict[str, str] = {}
        self._snapshots: dict[str, Snapshot] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        peer.on_close.append(self.stop)

    async def run(self, method: str, **params: Any) -> Any:
        """Run a command as this connection's caller, so that a confined editor stays confined."""
        call = Call(self.core, self.peer.caller, self.peer)
        return await self.core.part(Dispatcher).run(call, method, params)

    async def open_folders(self) -> None:
        """Open the workspace folders as projects. Doing it again follows the caller into a new partition."""
        workspace = self.server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        opened = []
        for folder in filter(None, map(path_of, uris)):
            try:
                await self.run("project_memory_open", root=str(folder))
                opened.append(folder)
            except MemorydError as error:
                self.server.window_log_message(types.LogMessageParams(types.MessageType.Warning, f"{folder}: {error}"))
        self.folders = opened

    async def place_of(self, uri: str) -> dict[str, str]:
        """The project that a document or folder belongs to: its repository, else its workspace folder, else none."""
        path = path_of(uri)
        if path is None:
            return {"root": str(self.folders[0])} if len(self.folders) == 1 else {}
        found = await asyncio.to_thread(checkout.find, path)
        around = [folder for folder in self.folders if path.is_relative_to(folder)]
        root = found.top if found else max(around, default=None)
        return {"root": str(root)} if root else {}

    def snapshot(self, uri: str) -> Snapshot | None:
        """A document as the editor holds it. pygls would read one that is not open from the disk."""
        held = self.server.workspace.text_documents.get(unquote(uri))
        if held is None:
            self._snapshots.pop(uri, None)
            return None
        known = self._snapshots.get(uri)
        if known and known.sent is held.source:
            return known
        encoding = types.PositionEncodingKind(self.server.workspace.position_encoding or "utf-16")
        made = Snapshot(uri, held.source, held.version, encoding.value)
        if self.is_memory_file(uri):
            self._snapshots[uri] = made
        return made

    def memory_file(self, uri: str) -> Snapshot | None:
        snapshot = self.snapshot(uri) if self.is_memory_file(uri) else None
        return snapshot if snapshot and len(snapshot.sent) <= document.MAX_BYTES else None

    def is_memory_file(self, uri: str) -> bool:
        return unquote(uri).endswith(f"/{self.core.config.projects.file_name}")

    def supports(self, capability: str) -> Any:
        """The value of a client capability, named like `workspace.apply_edit`, or None."""
        value: Any = self.server.client_capabilities
        for name in capability.split("."):
            value = getattr(value, name, None)
        return value

    def edit_of(self, snapshot: Snapshot, edits: list[document.TextEdit]) -> types.WorkspaceEdit:
        """Tied to the buffer's version, if the editor can check that."""
        converted = snapshot.positions.edits(edits)
        if not self.supports("workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit(changes={snapshot.uri: converted})
        versioned = types.OptionalVersionedTextDocumentIdentifier(uri=snapshot.uri, version=snapshot.version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(versioned, converted)])

    def say(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.server.window_show_message(types.ShowMessageParams(kind, message))

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run a task until it ends or the editor leaves."""
        task = self.core.spawn(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()


def path_of(uri: str) -> Path | None:
    try:
        parts = urlsplit(uri)
    except ValueError:
        return None
    path = unquote(parts.path)
    return Path(os.path.normpath(path)) if parts.scheme == "file" and os.path.isabs(path) and "\0" not in path else None
