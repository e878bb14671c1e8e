"""LSP framing: a `Content-Length` header, a blank line, then that many bytes of JSON."""

import re

from memoryd.errors import BadRequest, Limit

MAX_FRAME = 32 << 20
STALL_SECONDS = 1.0
_MAX_HEADER = 4096
_LENGTH = re.compile(rb"^content-length:[ \t]*(\d{1,18})[ \t]*\r?$", re.IGNORECASE | re.MULTILINE)
_LEADING_ID = re.compile(rb'\s*\{(?:\s*"\w+"\s*:\s*"[^"\\]*"\s*,)*?\s*"id"\s*:\s*(-?\d{1,18}|"[ !#-\[\]-~]*")\s*,')
_TRAILING_ID = re.compile(rb',\s*"id"\s*:\s*(-?\d{1,18}|"[ !#-\[\]-~]*")\s*(?:,\s*"\w+"\s*:\s*"[^"\\]*"\s*)*\}\s*$')
_GLIMPSE = 512


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def glimpse_id(body: bytes) -> bytes:
    """The JSON of a request's id, read off either end of a body that cannot be parsed, so that it can be answered."""
    found = _LEADING_ID.match(body[:_GLIMPSE]) or _TRAILING_ID.search(body[-_GLIMPSE:])
    return found[1] if found else b"null"


class Oversized:
    """Stands for a frame that was too large, and was thrown away as it arrived."""

    def __init__(self, length: int, ends: bytes) -> None:
        self.request_id = glimpse_id(ends)
        self.error = Limit(f"a frame may hold {MAX_FRAME >> 20} MiB at most; this one has {length:,} bytes")


class Frames:
    """Cuts a stream of bytes into bodies, whatever pieces it arrives in.

    A frame that is too large is refused as soon as its id is known, which may be only at its end. If its sender stalls
    for `STALL_SECONDS` while `is_overdue`, call `refuse`: it may be waiting for the answer.
    """

    def __init__(self, limit: float = MAX_FRAME) -> None:
        self._limit = limit
        self._buffer = bytearray()
        self._length: int | None = None
        self._dropped = 0
        self._is_refused = False

    @property
    def is_overdue(self) -> bool:
        return (self._length or 0) > self._limit and not self._is_refused

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def next(self) -> bytes | Oversized | None:
        """The next whole frame, if any. Raises `BadRequest` once the stream cannot be followed any further."""
        if self._length is None:
            self._length = self._read_header()
            if self._length is None:
                return None
        if self.is_overdue and _LEADING_ID.match(self._buffer[:_GLIMPSE]):
            return self.refuse()
        rest = self._length - self._dropped
        if len(self._buffer) < rest:
            if self._length > self._limit and len(self._buffer) > 2 * _GLIMPSE:
                self._dropped += len(self._buffer) - 2 * _GLIMPSE
                del self._buffer[_GLIMPSE:-_GLIMPSE]
            return None
        body = bytes(memoryview(self._buffer)[:rest])
        del self._buffer[:rest]
        found = None if self._is_refused else Oversized(self._length, body) if self.is_overdue else body
        self._length, self._dropped, self._is_refused = None, 0, False
        return self.next() if found is None else found

    def refuse(self) -> Oversized:
        self._is_refused = True
        return Oversized(self._length or 0, bytes(self._buffer[:_GLIMPSE]))

    def _read_header(self) -> int | None:
        end = self._buffer.find(b"\r\n\r\n", 0, _MAX_HEADER)
        if end < 0 and len(self._buffer) < _MAX_HEADER and not self._buffer.startswith(b"{"):
            return None
        found = _LENGTH.search(bytes(self._buffer[: max(end, 0)]))
        if not found:
            raise BadRequest("each message must start with a Content-Length header and a blank line (CRLF)")
        del self._buffer[: end + 4]
        return int(found[1])
