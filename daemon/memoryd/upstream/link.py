"""The connections to the upstream, and the only code that knows its key."""

import asyncio
import importlib
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from memoryd.core import Core, Part
from memoryd.errors import Unavailable

if TYPE_CHECKING:
    import aiohttp

# aiohttp's own limits are tighter than those of the clients and servers on either side.
LONGEST_HEADER = 1 << 16
MOST_HEADERS = 256

_CONNECT_SECONDS = 30
_REDIRECTS = (301, 302, 303, 307, 308)
# Local servers take any word as a key, and hiding a word would garble their messages.
_SHORTEST_SECRET = 8


class Upstream(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._config = core.config.proxy
        self._key = (self._config.api_key or "").strip()
        self._session: aiohttp.ClientSession | None = None

    def require(self) -> str:
        """The base URL."""
        if self._config.upstream is None:
            raise Unavailable(
                f'no upstream is set: put `upstream = "URL"` (and `api_key`) under [proxy] in {self.core.home.config}, '
                "then run `memoryd stop`, so that the daemon starts anew and reads it"
            )
        return self._config.upstream

    @asynccontextmanager
    async def request(
        self, method: str, target: str, headers: Iterable[tuple[str, str]], body: object
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """`target` is the path below the base URL, with its query, already encoded. Leaving the block before the
        response has been read hangs up, which tells the upstream to stop."""
        self.require()
        session = self._session or await self._open()
        import aiohttp
        from yarl import URL

        base, (path, _, query) = URL(self.require().strip()), target.partition("?")
        query = "&".join(filter(None, (base.raw_query_string, query)))
        url = URL(f"{base.origin()}{base.raw_path.rstrip('/')}{path}{'?' if query else ''}{query}", encoded=True)
        sent = [*headers, *([("Authorization", f"Bearer {self._key}")] if self._key else [])]
        try:
            async with session.request(method, url, headers=sent, data=body, allow_redirects=False) as response:
                if response.status in _REDIRECTS:
                    raise Unavailable(
                        f"the upstream {self._host} answered with a redirect ({response.status}), which is not "
                        "followed: set `upstream` to the final URL"
                    )
                with _failing_once_closed(response):
                    yield response
        except aiohttp.ClientConnectorError as error:
            raise Unavailable(f"cannot reach the upstream {self._host}: {error.strerror or error.os_error}") from None
        except (aiohttp.ClientError, TimeoutError) as error:
            # Such an error's own text may quote the request's URL or headers.
            raise Unavailable(f"the upstream {self._host} gave no whole answer ({type(error).__name__})") from None

    def without_key(self, said: bytes) -> bytes:
        """Some upstreams quote the key when they refuse it."""
        return said.replace(self._key.encode(), b"[upstream key]") if len(self._key) >= _SHORTEST_SECRET else said

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    @property
    def _host(self) -> str:
        return urlsplit(self.require()).netloc

    async def _open(self) -> aiohttp.ClientSession:
        await asyncio.to_thread(importlib.import_module, "aiohttp")
        import aiohttp

        # A model may think for many minutes, so only connecting has a time limit. Clients share no cookies.
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            skip_auto_headers=("Accept", "Content-Type"),
            proxy=self._config.via,
            trust_env=False,
            max_line_size=LONGEST_HEADER,
            max_field_size=LONGEST_HEADER,
            max_headers=MOST_HEADERS,
        )
        return self._session


@contextmanager
def _failing_once_closed(response: aiohttp.ClientResponse) -> Iterator[None]:
    """aiohttp hangs up on a body with broken framing, but does not tell its reader, who would wait for ever."""
    import aiohttp

    def fail(_: object = None) -> None:
        if not response.content.is_eof() and response.content.exception() is None:
            response.content.set_exception(aiohttp.ClientPayloadError())

    protocol = response.connection.protocol if response.connection else None
    closed = None if protocol is None else protocol.closed
    if closed is None:
        fail()
        yield
        return
    # The connection may outlive this request, and asyncio logs a failure that nobody has looked at.
    closed.remove_done_callback(_look_at)
    closed.add_done_callback(_look_at)
    closed.add_done_callback(fail)
    try:
        yield
    finally:
        closed.remove_done_callback(fail)


def _look_at(closed: asyncio.Future[None]) -> None:
    if not closed.cancelled():
        closed.exception()
