"""Which memories can take part in a change of mind. A write only notes them, and `reconsidering` judges them later."""

import re
from datetime import datetime

from memoryd.protocol.memories import Record
from memoryd.store import pairs
from memoryd.store.database import Db
from memoryd.store.memories import Stored

# A transaction that writes more than this is a load of notes, not someone changing their mind.
BULK = 256

_LONGEST = 400
# A speaker's name in front, a question, or an exclamation that the text goes on from.
_CHAT = re.compile(r"^(?!Note|Update|Rule|Decision|Preference|Correction)[A-Z][a-z]{1,15}: [A-Z]|\?(?!\w)|？|! \w|！\w")


def note(db: Db, partition: int, row: int, record: Record, said: datetime) -> None:
    written = db.changed.texts.get(partition, ())
    if len(written) == BULK + 1:
        pairs.unstate(db, written)
    elif len(written) <= BULK and is_statement(record):
        pairs.state(db, partition, row, said)


def repeat(db: Db, partition: int, stored: Stored, said: datetime) -> None:
    """Saying a thing again makes it the newer one, which is how someone changes back."""
    if pairs.said(db, [stored.row]) or pairs.following(db, [stored.row]):
        note(db, partition, stored.row, stored.record, said)


def is_statement(record: Record) -> bool:
    """A long text holds many facts, so none replaces it, and what a named speaker once said stays said."""
    return record.source != "file" and not record.speaker and len(record.content) <= _LONGEST and not _is_work(record)


def may_be_turn(record: Record) -> bool:
    """Whether it may be a turn of a stored conversation, though it names no speaker."""
    is_spoken = record.level == "session" or record.source == "dialog" or _CHAT.search(record.content) is not None
    return is_spoken and not record.category


def _is_work(record: Record) -> bool:
    return record.category in ("task_completed", "feature_implemented", "error_resolved", "milestone_reached")
