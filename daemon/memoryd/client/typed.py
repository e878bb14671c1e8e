"""The client for Python programs. It starts the daemon if need be, and reconnects when the daemon has gone."""

import json
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, Self

import msgspec

from memoryd.client import launch
from memoryd.client.channel import Channel, Disconnected, Message
from memoryd.client.handshake import REGISTER, Handshake
from memoryd.errors import BadParams, MemorydError
from memoryd.home import Home
from memoryd.protocol.base import Params
from memoryd.protocol.memories import (
    BatchIndexed,
    BatchParams,
    Deleted,
    IdParams,
    Indexed,
    IndexParams,
    ListParams,
    Memory,
    Page,
    UpdateParams,
)
from memoryd.protocol.search import Found, SearchParams

OnProgress = Callable[[dict[str, Any]], object]

_MOST_UNREAD = 10_000


class Client:
    """With a `client_id` it is confined to that client's partition; without one it is the owner.

    Keyword arguments are the protocol's fields in snake case. Errors are the classes of `memoryd.errors`.
    Threads may share a client, and then take turns.
    """

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        *,
        client_id: str | None = None,
        roots: Sequence[str] | None = None,
    ) -> None:
        if roots is not None and client_id is None:
            raise BadParams("`roots` confine a client, so they need a `client_id`")
        registration = {"clientId": client_id, "roots": None if roots is None else list(roots)}
        self._handshake = Handshake([] if client_id is None else [(REGISTER, registration)])
        self._home = Home(home)
        self._channel: Channel | None = None
        self._unread: deque[Message] = deque(maxlen=_MOST_UNREAD)
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def index(self, content: str, **fields: Any) -> Indexed:
        return self.request("agent_memory_index", IndexParams(content=content, **fields), Indexed)

    def index_batch(self, memories: Iterable[IndexParams], **place: Any) -> list[Indexed]:
        params = BatchParams(memories=list(memories), **place)
        return self.request("agent_memory_index_batch", params, BatchIndexed).results

    def search(self, query: str, **fields: Any) -> Found:
        return self.request("agent_memory_search", SearchParams(query=query, **fields), Found)

    def get(self, id: str, **place: Any) -> Memory:
        return self.request("agent_memory_get", IdParams(id=id, **place), Memory)

    def update(self, id: str, **fields: Any) -> Memory:
        return self.request("agent_memory_update", UpdateParams(id=id, **fields), Memory)

    def delete(self, id: str, **place: Any) -> bool:
        return self.request("agent_memory_delete", IdParams(id=id, **place), Deleted).deleted

    def page(self, **fields: Any) -> Page:
        return self.request("agent_memory_list", ListParams(**fields), Page)

    def request[R](self, method: str, params: Params | None, result: type[R]) -> R:
        """Any command, with the types of `memoryd.protocol`."""
        return msgspec.convert(self.call(method, msgspec.to_builtins(params)), result)

    def call(self, method: str, params: dict[str, Any] | None = None, *, on_progress: OnProgress | None = None) -> Any:
        """Any command, with plain data as it looks on the wire. An interrupt cancels the request."""
        if on_progress:
            params = {**(params or {}), "workDoneToken": "progress"}
        with self._lock:
            channel, id = self._send(method, params)
            self._handshake.sending(method, params)
            try:
                result = channel.wait(id, lambda message: self._hear(message, on_progress))
            except Disconnected:
                self.close()
                raise
            except MemorydError:
                self._handshake.refused(method, params)
                raise
            except KeyboardInterrupt:
                with suppress(Disconnected):
                    channel.notify("$/cancelRequest", {"id": id})
                raise
            self._handshake.answered(method, params, result)
            return result

    def next_notification(self, timeout: float | None = None) -> Message:
        """The next notification, with its `method` and `params`. Raises `TimeoutError` if none comes in time."""
        with self._lock:
            while not self._unread:
                channel = self._connect()
                channel.link.settimeout(timeout)
                try:
                    if not self._unread:
                        self._hear(json.loads(channel.receive()))
                except Disconnected:
                    self.close()
                except BlockingIOError:
                    raise TimeoutError from None
                finally:
                    if self._channel:
                        channel.link.settimeout(None)
            return self._unread.popleft()

    def close(self) -> None:
        if self._channel:
            self._channel.close()
            self._channel = None

    def _send(self, method: str, params: object) -> tuple[Channel, str]:
        """A request that could not even be sent has had no effect, so it is safe to send it to the next daemon."""
        try:
            channel = self._connect()
            return channel, channel.request(method, params)
        except Disconnected:
            self.close()
            channel = self._connect()
            return channel, channel.request(method, params)

    def _connect(self) -> Channel:
        if self._channel is None:
            channel = Channel(launch.connect(self._home))
            try:
                self._handshake.replay(channel, self._hear)
            except BaseException:
                channel.close()
                raise
            self._channel = channel
        return self._channel

    def _hear(self, message: Message, on_progress: OnProgress | None = None) -> None:
        if message.get("method") == "$/progress" and on_progress:
            on_progress(message["params"]["value"])
        elif "method" in message:
            self._handshake.notified(message["method"], message.get("params"))
            self._unread.append(message)
