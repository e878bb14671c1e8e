"""Hosts a pygls server on one connection. pygls expects a process of its own, so this keeps it from acting like one."""

import logging
from concurrent.futures import Future
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from memoryd import __version__
from memoryd.core import Core, Peer
from memoryd.errors import BadParams, BadRequest, Internal, UnknownMethod

log = logging.getLogger(__name__)


class Session:
    def __init__(self, core: Core, peer: Peer) -> None:
        self._peer = peer
        self._shut_down = False
        # With whole texts, a forwarder needs only the last change of a document to replay it.
        self.server = _Server("memoryd", __version__, types.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
        self.server.protocol.set_writer(_Writer(peer), include_headers=False)

    async def receive(self, message: dict[str, Any]) -> None:
        protocol, method = self.server.protocol, message.get("method")
        if method == types.EXIT:
            self._peer.close()
            return
        if method and self._shut_down:
            raise BadRequest("the language server has shut down")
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


class _Writer:
    def __init__(self, peer: Peer) -> None:
        self.write = peer.send
        self.close = peer.close


class _Server(LanguageServer):
    def report_server_error(self, error: Exception, source: Any) -> None:
        log.error("an editor's message failed", exc_info=error)


class _Protocol(LanguageServerProtocol):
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
