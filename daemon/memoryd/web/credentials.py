"""The secrets that open the listener. Each is random and long, so a plain digest is enough to keep in its place."""

import hashlib
import secrets
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager


def new_secret(prefix: str) -> str:
    return f"{prefix}_{secrets.token_urlsafe(32)}"


def digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="backslashreplace")).digest()


class Visits:
    """The owner's links to the page, and the sessions that they became. They live in RAM only.

    The page's files lie under a random `path`, so that whoever has had no link learns nothing from the listener.
    """

    def __init__(self, lifetime: float) -> None:
        self.path = secrets.token_urlsafe(9)
        self.lifetime = lifetime
        self._links: dict[bytes, float] = {}
        self._sessions: dict[bytes, float] = {}
        self._tabs: Counter[bytes] = Counter()

    def __bool__(self) -> bool:
        """Whether any link or session is still good."""
        self._expire()
        return bool(self._links or self._sessions)

    def invite(self) -> str:
        code = new_secret("link")
        self._links[digest(code)] = time.time() + self.lifetime
        return code

    def sign_in(self, code: str) -> str | None:
        """A new session, if the code is good. It is good once."""
        self._expire()
        if self._links.pop(digest(code), None) is None:
            return None
        session = new_secret("page")
        self._sessions[digest(session)] = time.time() + self.lifetime
        return session

    def admits(self, session: str) -> bool:
        self._expire()
        return digest(session) in self._sessions

    @contextmanager
    def held(self, session: str) -> Iterator[None]:
        """Keep a session good for as long as its tab is open, and for one lifetime more."""
        key = digest(session)
        self._tabs[key] += 1
        try:
            yield
        finally:
            self._tabs -= Counter([key])
            self._sessions[key] = time.time() + self.lifetime

    def _expire(self) -> None:
        # The wall clock goes on while the machine sleeps, and the monotonic one does not.
        now = time.time()
        self._links = {key: end for key, end in self._links.items() if end > now}
        self._sessions = {key: end for key, end in self._sessions.items() if end > now or key in self._tabs}
