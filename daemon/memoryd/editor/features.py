"""Ties each LSP method to the feature that serves it."""

import asyncio
import functools
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from memoryd.editor import actions, outline, recall
from memoryd.editor.problems import Problems
from memoryd.editor.state import Editor
from memoryd.editor.unsaved import Unsaved
from memoryd.errors import Forbidden, MemorydError

_QUICK_FIX = types.CodeActionKind.QuickFix


def register(editor: Editor) -> None:
    problems = Problems(editor)
    _register_documents(editor, problems, Unsaved(editor))
    _register_outline(editor)
    _register_memories(editor, problems)


def _register_documents(editor: Editor, problems: Problems, unsaved: Unsaved) -> None:
    feature = editor.server.feature

    @feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        if isinstance(params.initialization_options, dict):
            editor.options = params.initialization_options

    @feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        touched(params.text_document.uri, unsaved.opened, problems.look_again)

    @feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        touched(params.text_document.uri, unsaved.changed, problems.changed)

    @feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        touched(params.text_document.uri, unsaved.saved, problems.look_again)

    @feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        touched(params.text_document.uri, unsaved.closed, problems.look_again)

    def touched(uri: str, of_any_file: Callable[[str], None], of_memory_file: Callable[[str], None]) -> None:
        of_any_file(uri)
        if editor.is_memory_file(uri):
            of_memory_file(uri)


def _register_outline(editor: Editor) -> None:
    feature = editor.server.feature

    async def on_memory_file[T](uri: str, work: Callable[..., T], *arguments: object) -> T | None:
        snapshot = editor.memory_file(uri)
        return await asyncio.to_thread(work, snapshot, *arguments) if snapshot else None

    @feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolOptions(label="Project memory"))
    async def symbols(params: types.DocumentSymbolParams) -> object:
        nests = editor.supports("text_document.document_symbol.hierarchical_document_symbol_support")
        return await on_memory_file(params.text_document.uri, outline.symbols if nests else outline.flat_symbols)

    @feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
    async def folds(params: types.FoldingRangeParams) -> object:
        return await on_memory_file(params.text_document.uri, outline.folds)

    @feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["#", "[", "|"]))
    async def completions(params: types.CompletionParams) -> object:
        return await on_memory_file(params.text_document.uri, outline.completions, params.position)


def _register_memories(editor: Editor, problems: Problems) -> None:
    feature, command = editor.server.feature, editor.server.command

    @feature(types.TEXT_DOCUMENT_HOVER)
    @_answering
    async def hover(params: types.HoverParams) -> types.Hover | None:
        with suppress(Forbidden):
            if snapshot := editor.memory_file(params.text_document.uri):
                return await recall.hover(editor, snapshot, params.position)
        return None

    @feature(types.WORKSPACE_SYMBOL)
    @_answering
    async def search(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        return await recall.search(editor, params.query)

    @feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=[_QUICK_FIX]))
    @_answering
    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
        uri, only = params.text_document.uri, params.context.only
        found: list[types.CodeAction | types.Command] = []
        takes_edits = editor.supports("text_document.code_action.code_action_literal_support")
        if takes_edits and (not only or _QUICK_FIX in only) and (snapshot := editor.memory_file(uri)):
            found += await problems.fixes(snapshot, params.range)
        if not only and (snapshot := editor.snapshot(uri)):
            with suppress(Forbidden):
                found += await actions.offer(editor, snapshot, params)
        return found

    @command(actions.REMEMBER)
    @_answering
    async def remember(*arguments: Any) -> object:
        return await actions.remember(editor, *arguments)

    @command(actions.ADD_TO_FILE)
    @_answering
    async def add_to_file(*arguments: Any) -> object:
        return await actions.add_to_file(editor, *arguments)


def _answering[T](handler: Callable[..., Awaitable[T]]) -> Callable[..., Awaitable[T]]:
    """Have a command's error reach the editor as it would any other client."""

    @functools.wraps(handler)
    async def answer(*arguments: Any) -> T:
        try:
            return await handler(*arguments)
        except MemorydError as error:
            raise Refusal(**error.to_wire()) from None

    return answer


class Refusal(JsonRpcException):
    """An error that is the request's fault, and so not one for the log."""
