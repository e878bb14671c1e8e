"""What a handler is given."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from memoryd.core import Core, Peer
from memoryd.errors import BadRequest, Cancelled
from memoryd.protocol.base import Placed
from memoryd.scopes import places
from memoryd.scopes.callers import Caller
from memoryd.scopes.places import Place
from memoryd.store.database import Db

_PROGRESS_SECONDS = 0.1


@dataclass
class Call:
    """One request. If the params are `Placed`, then `place` is resolved before the handler runs.

    Functions in `afterwards` run on the event loop once the answer is sent.
    """

    core: Core
    caller: Caller
    peer: Peer | None = None
    afterwards: list[Callable[[], object]] = field(default_factory=list)
    cancelled: threading.Event = field(default_factory=threading.Event)
    token: int | str | None = None
    place: Place = field(init=False)
    db: Db = field(init=False)
    _reported: float | None = None

    @property
    def connection(self) -> Peer:
        if self.peer is None:
            raise BadRequest("this command needs a lasting connection: the socket, or `memoryd lsp`")
        return self.peer

    def resolve(self, named: Placed) -> Place:
        """Resolve a further place, under the same rules as the first."""
        return places.resolve(self.core.store, self.caller, named)

    def progress(self, title: str, fraction: float | None = None, message: str | None = None) -> None:
        """Report `$/progress` if the caller asked for it, ten times a second at most. Raises once it is cancelled."""
        if self.cancelled.is_set():
            raise Cancelled("the request was cancelled")
        now = time.monotonic()
        if self._reported is None or now - self._reported >= _PROGRESS_SECONDS:
            kind = {"kind": "begin", "title": title} if self._reported is None else {"kind": "report"}
            self._reported = now
            percentage = {} if fraction is None else {"percentage": int(fraction * 100)}
            self._report({**kind, "cancellable": True, "message": message or title, **percentage})

    def end_progress(self) -> None:
        if self._reported is not None:
            self._report({"kind": "end"})

    def _report(self, value: dict[str, object]) -> None:
        if self.peer and self.token is not None:
            self.peer.notify("$/progress", {"token": self.token, "value": value})
