"""Tells which notes a conversation holds already. A text that it has since heard replaced is news when it returns."""

from datetime import UTC, datetime
from functools import cached_property
from zlib import crc32

from memoryd.context import Note
from memoryd.core import Core
from memoryd.protocol.memories import Record
from memoryd.scopes.places import Place
from memoryd.store import listing, memories, pairs, versions
from memoryd.store.listing import Selection
from memoryd.store.memories import Stored, microseconds

_NEWEST_SUPERSEDED = 200


def mark(text: str) -> int:
    """A checksum that is blind to spacing and to a final stop."""
    return crc32(" ".join(text.split()).rstrip(".。").encode())


class Known:
    """`times` says when the conversation last got each mark, in microseconds."""

    def __init__(self, core: Core, place: Place, times: dict[int, int]) -> None:
        self._core, self._place, self._times = core, place, times
        self._latest = max(times.values(), default=0)

    def holds(self, note: Note) -> bool:
        at = self._times.get(mark(note.content))
        if at is None:
            return False
        if note.stored is None or at == self._latest:
            return True
        if note.stored.worktree:
            # A passage has no history. If it came into the file after the conversation got it, it was gone in between.
            return not _is_since(note.stored.record, at)
        return not self._has_returned(note.stored, at)

    def _has_returned(self, stored: Stored, at: int) -> bool:
        """Whether it has since been hidden, or the conversation has since got another of its texts, or that of a
        memory that it may replace or has superseded at any remove."""
        partition = self._place.partition
        with self._core.store.read() as db:
            earlier = [memories.decode(each.body) for each in versions.history(db, partition, stored.id) if each.body]
            older = [each.record for each in memories.fetch(db, partition, pairs.rivals(db, stored.row)).values()]
        if any(record.state != "active" and _is_since(record, at) for record in earlier):
            return True
        texts, waiting, seen = [record.content for record in earlier + older], [stored.id], {stored.id}
        while waiting:
            for each in self._superseded.get(waiting.pop(), ()):
                if each.id not in seen:
                    seen.add(each.id)
                    waiting.append(each.id)
                    texts.append(each.record.content)
        return any(self._times.get(mark(text), 0) > at for text in texts)

    @cached_property
    def _superseded(self) -> dict[str | None, list[Stored]]:
        """By the id of their successor."""
        selection = Selection(self._place.projects, self._place.session, state="superseded")
        found: dict[str | None, list[Stored]] = {}
        with self._core.store.read() as db:
            for stored in listing.page(db, self._place.partition, selection, _NEWEST_SUPERSEDED)[0]:
                found.setdefault(stored.record.superseded_by, []).append(stored)
        return found


def _is_since(record: Record, at: int) -> bool:
    """A time in the future would be later at every prompt."""
    return at < microseconds(record.updated_at) and record.updated_at <= datetime.now(UTC)
