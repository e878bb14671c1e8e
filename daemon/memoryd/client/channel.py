"""One blocking connection to the daemon, on the standard library alone."""

import json
import socket
from collections.abc import Callable
from typing import Any

from memoryd.errors import MemorydError, Unavailable
from memoryd.framing import Frames, frame

Message = dict[str, Any]


class Disconnected(Unavailable):
    """The daemon went away. A request that was already sent may or may not have taken effect."""

    def __init__(self) -> None:
        super().__init__("the daemon went away before it answered; the request may or may not have taken effect")


class Channel:
    def __init__(self, link: socket.socket) -> None:
        self.link = link
        self._frames = Frames(limit=float("inf"))
        self._calls = 0

    def call(self, method: str, params: object, on_other: Callable[[Message], object] = lambda _: None) -> Any:
        """Send a request and wait for its result. Whatever else arrives meanwhile goes to `on_other`."""
        return self.wait(self.request(method, params), on_other)

    def request(self, method: str, params: object) -> str:
        self._calls += 1
        id = f"memoryd-{self._calls}"
        self.send(json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).encode())
        return id

    def wait(self, id: str, on_other: Callable[[Message], object]) -> Any:
        while True:
            message = json.loads(self.receive())
            if "method" in message or message["id"] not in (id, None):
                on_other(message)
            elif "error" in message:
                raise MemorydError.from_wire(message["error"])
            else:
                return message["result"]

    def notify(self, method: str, params: object) -> None:
        self.send(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def send(self, body: bytes) -> None:
        try:
            self.link.sendall(frame(body))
        except ConnectionError:
            raise Disconnected from None

    def receive(self) -> bytes:
        while not isinstance(body := self._frames.next(), bytes):
            try:
                data = self.link.recv(1 << 18)
            except ConnectionError:
                raise Disconnected from None
            if not data:
                raise Disconnected
            self._frames.feed(data)
        return body

    def close(self) -> None:
        self.link.close()
