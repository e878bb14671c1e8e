"""Tells what is said anew from what capture has met before: a repeated sentence or event, or old dialog replayed."""

import re
import unicodedata
from datetime import datetime, timedelta
from zlib import crc32

from memoryd.memories import writing
from memoryd.protocol.memories import Record
from memoryd.scopes.places import Place
from memoryd.store import capture, memories
from memoryd.store.capture import Heard
from memoryd.store.database import Db
from memoryd.store.memories import Stored, microseconds


def is_replayed(db: Db, place: Place, record: Record) -> bool:
    """Whether a sentence was said no later than it was last captured, or than its memory was put away."""
    heard = _last_heard(db, place, record)
    if heard and microseconds(record.created_at) <= heard.said:
        return True
    hidden = [twin for twin in _twins(db, place, record) if twin.record.state != "active"]
    return any(record.created_at <= _put_away(db, place, twin.record) for twin in hidden)


def standing(db: Db, place: Place, record: Record) -> Stored | None:
    """The active memory that already says this sentence here, whatever its letter case and final stop."""
    heard = _last_heard(db, place, record)
    earlier = heard and memories.get(db, place.partition, heard.id)
    for stored in [*_twins(db, place, record), *([earlier] if earlier else [])]:
        other = stored.record
        holds_here = other.state == "active" and (other.level == "global" or writing.is_beside(other, record, place))
        if holds_here and _plain(other.content) == _plain(record.content):
            return stored
    return None


def was_heard(db: Db, place: Place, sentence: str) -> bool:
    """Whether it was once captured in the place's project, even if its memory is gone."""
    return capture.last_heard(db, place.partition, _checksum(sentence), place.projects) is not None


def note(db: Db, place: Place, record: Record, id: str) -> None:
    heard = Heard(microseconds(record.created_at), id)
    capture.hear(db, place.partition, _checksum(record.content), _places(place, record)[0], heard)


def same_event(db: Db, place: Place, record: Record, window: timedelta) -> Stored | None:
    """The memory that already stands for an event, an active one if there is one."""

    def stands(other: Record) -> bool:
        if other.state == "superseded" and record.created_at > max(other.created_at, _put_away(db, place, other)):
            # To say it again after it was replaced is to change back.
            return False
        is_near = abs(other.created_at - record.created_at) < window
        if other.state == "active" and not other.captured:
            # Work can be done a second time, but a rule that a person stored needs no copy at any age.
            return is_near or record.category in ("preference", "decision")
        return is_near and other.category == record.category and writing.is_beside(other, record, place)

    found = [twin for twin in _twins(db, place, record) if stands(twin.record)]
    return max(found, key=lambda twin: twin.record.state == "active", default=None)


def _put_away(db: Db, place: Place, hidden: Record) -> datetime:
    successor = memories.get(db, place.partition, hidden.superseded_by or "")
    return successor.record.created_at if successor else hidden.updated_at


def _twins(db: Db, place: Place, record: Record) -> list[Stored]:
    found = capture.twins(db, place.partition, record.content)
    return [twin for twin in found if twin.record.level == "global" or writing.is_beside(twin.record, record, place)]


def _last_heard(db: Db, place: Place, record: Record) -> Heard | None:
    return capture.last_heard(db, place.partition, _checksum(record.content), _places(place, record))


def _places(place: Place, record: Record) -> tuple[str, ...]:
    return {"global": ("",), "project": place.projects, "session": (f"/{place.session}",)}[record.level]


def _checksum(sentence: str) -> int:
    return crc32(_plain(sentence).encode())


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", unicodedata.normalize("NFKC", text).casefold()).strip(" .。!")
