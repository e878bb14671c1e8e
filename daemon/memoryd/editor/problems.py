"""Publishes the diagnostics of open memory files, and offers their quick fixes."""

import asyncio
from pathlib import Path

from lsprotocol import types

from memoryd import document
from memoryd.editor.state import Editor, Snapshot, path_of
from memoryd.workspaces import checking

_PAUSE_SECONDS = 0.05
_MOST = 200
_SEVERITIES = {"secret": types.DiagnosticSeverity.Error, "repeated-entry": types.DiagnosticSeverity.Information}


class Problems:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._checking: dict[str, asyncio.Task[None]] = {}
        self._due: set[str] = set()
        self._paths: dict[str, checking.ProjectPaths] = {}

    def changed(self, uri: str) -> None:
        """Changes that come during a check share the next one."""
        self._due.add(uri)
        if uri not in self._checking:
            self._checking[uri] = self._editor.spawn(self._publish(uri))

    def look_again(self, uri: str) -> None:
        """Forget what git said of the file's paths, as after a save or when it is closed."""
        self._paths.pop(uri, None)
        self.changed(uri)

    async def fixes(self, snapshot: Snapshot, selection: types.Range) -> list[types.CodeAction]:
        found = await self._check(snapshot)
        here = [
            each
            for each in found
            if each.span.line <= selection.end.line + 1 and each.span.end_line > selection.start.line
        ]
        return [
            types.CodeAction(
                title=fix.title,
                kind=types.CodeActionKind.QuickFix,
                diagnostics=[_convert(snapshot, each)],
                is_preferred=len(each.fixes) == 1,
                edit=self._editor.edit_of(snapshot, fix.edits),
            )
            for each in here
            for fix in each.fixes
        ]

    async def _publish(self, uri: str) -> None:
        try:
            while uri in self._due:
                self._due.discard(uri)
                snapshot = self._editor.memory_file(uri)
                found = [_convert(snapshot, each) for each in await self._check(snapshot)] if snapshot else []
                if snapshot is self._editor.memory_file(uri):
                    version = snapshot.version if snapshot else None
                    params = types.PublishDiagnosticsParams(uri=uri, diagnostics=found, version=version)
                    self._editor.server.text_document_publish_diagnostics(params)
                await asyncio.sleep(_PAUSE_SECONDS)
        finally:
            del self._checking[uri]

    async def _check(self, snapshot: Snapshot) -> list[document.Diagnostic]:
        paths = await self._paths_of(snapshot.uri)
        return await asyncio.to_thread(lambda: checking.check(snapshot.layout, paths)[:_MOST])

    async def _paths_of(self, uri: str) -> checking.ProjectPaths | None:
        """A confined editor must not learn what exists outside its roots."""
        path, root = path_of(uri), (await self._editor.place_of(uri)).get("root")
        if not path or not root or not self._editor.peer.caller.reaches(await asyncio.to_thread(Path(root).resolve)):
            return None
        return self._paths.setdefault(uri, checking.ProjectPaths(path.parent, Path(root)))


def _convert(snapshot: Snapshot, found: document.Diagnostic) -> types.Diagnostic:
    return types.Diagnostic(
        range=snapshot.positions.range(found.span),
        message=found.message,
        severity=_SEVERITIES.get(found.code, types.DiagnosticSeverity.Warning),
        code=found.code,
        source="memoryd",
    )
