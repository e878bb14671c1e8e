"""Hosts a pygls server on one connection. pygls expects a process of its own, so this keeps it from acting like one."""

import logging
from collections.abc import Generator
from concurrent.futures import Future
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from memoryd import __version__
from memoryd.client.handshake import BASE
from memoryd.core import Core, Peer
from memoryd.editor import features
from memoryd.editor.state import Editor
from memoryd.errors import BadParams, BadRequest, Internal, UnknownMethod

log = logging.getLogger(__name__)


class Session:
    def __init__(self, core: Core, peer: Peer) -> None:
        self._peer = peer
        self._shut_down = False
        # With whole texts, a forwarder needs only the last change of a document to replay it.
        self.server = _Server("memoryd", __version__, types.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
        self.server.file_name = core.config.projects.file_name
        self.server.protocol.set_writer(_Writer(peer), include_headers=False)
        self._editor = Editor(core, peer, self.server)
        features.register(self._editor)

    async def receive(self, message: dict[str, Any]) -> None:
        protocol, method = self.server.protocol, message.get("method")
        if method == types.EXIT:
            self._peer.close()
            return
        if method and self._shut_down:
            raise BadRequest("the language server has shut down")
        if "id" in message and (method == BASE or types.METHOD_TO_TYPES.get(method or "", (None, True))[1] is None):
            raise BadRequest(f"{method} is a notification, so it takes no `id`")
        if method != types.INITIALIZE and not self.server.is_initialized:
            raise BadRequest("`initialize` must succeed first")
        match message:
            case {"params": {"uri": str(uri), "text": str(text)}} if method == BASE:
                self._editor.replayed_bases[uri] = text
                return
        if (
            method
            and method != types.CANCEL_REQUEST
            and method not in protocol.fm.builtin_features | protocol.fm.features
        ):
            raise UnknownMethod(f"there is no method {method[:100]}")
        try:
            structured = protocol.structure_message(message)
        except JsonRpcException:
            raise BadParams(f"`params` do not fit {method}") from None
        self._shut_down |= method == types.SHUTDOWN
        protocol.handle_message(structured)
        if method in (types.INITIALIZED, types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS):
            # The editor's next request waits, so that it finds the projects open.
            await self._editor.open_folders()
        elif method == types.SHUTDOWN:
            self._editor.stop()


class _Writer:
    def __init__(self, peer: Peer) -> None:
        self.write = peer.send
        self.close = peer.close


class _Server(LanguageServer):
    file_name: str
    is_initialized = False

    def report_server_error(self, error: Exception, source: Any) -> None:
        if not isinstance(error, features.Refusal):
            log.error("an editor's message failed", exc_info=error)


class _Protocol(LanguageServerProtocol):
    _server: _Server

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, types.InitializeResult]:
        """A client that is told the memory file's name need not send any other."""
        try:
            result = yield from super().lsp_initialize(params)
        except ValueError as error:
            raise features.Refusal(**BadParams(f"a folder's URI cannot be read: {error}").to_wire()) from None
        self._server.is_initialized = True
        result.capabilities.experimental = {"memoryFile": self._server.file_name}
        return result

    def _send_response(self, msg_id: Any, result: Any = None, error: types.ResponseError | None = None) -> None:
        """pygls would send the traceback."""
        if error and error.code == Internal.code:
            error = types.ResponseError(Internal.code, "the request failed; see the daemon's log")
        super()._send_response(msg_id, result, error)

    def _execute_handler(self, msg_id: Any, *arguments: Any, **keywords: Any) -> None:
        """pygls would keep the future of every notification for ever."""
        super()._execute_handler(msg_id, *arguments, **keywords)
        future: Future[Any] | None = self._request_futures.get(msg_id)
        if future:
            future.add_done_callback(lambda _: self._request_futures.pop(msg_id, None))
