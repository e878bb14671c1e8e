"""Carries a change of a captured line back to its memory, which would otherwise go on giving the old rule.

Call these functions while `Mirroring` is paused.
"""

from contextlib import suppress
from datetime import datetime, timedelta
from difflib import SequenceMatcher

from memoryd import document
from memoryd.capture import repeats
from memoryd.core import Core
from memoryd.document.times import from_wire
from memoryd.errors import Storage
from memoryd.memories import writing
from memoryd.protocol.memories import Record, UpdateParams
from memoryd.scopes.callers import Caller
from memoryd.scopes.places import Place
from memoryd.store import capture, memories, mirrors, partitions, projects
from memoryd.store.database import Db
from memoryd.store.memories import Stored
from memoryd.store.mirrors import Mirror
from memoryd.store.project_files import Opened
from memoryd.workspaces import locating

SOURCE = "auto_capture"

_COMPARED = 1000


def time_of_line(record: Record) -> datetime:
    return record.created_at.replace(second=0, microsecond=0)


def entry_updated(core: Core, caller: Caller, opened: Opened, old_id: str, new_id: str, content: str) -> None:
    """The entry's memories in the holder's partition take its new text."""
    # The file is written. An error would only make the caller write it twice.
    with suppress(Storage), core.store.write() as db:
        db.changed.roots = caller.roots
        for mirror, stored in _linked(db, opened):
            if mirror.entry == old_id != new_id:
                place = place_of(db, opened)
                writing.update(core, db, place, UpdateParams(id=stored.id, content=content))
                digest = memories.digest(writing.require(db, place, stored.id).record.content)
                mirrors.update(db, mirror._replace(entry=new_id, digest=digest, held=False))


def entry_removed(core: Core, opened: Opened, id: str) -> None:
    """The entry's memories are archived. Restoring one brings the line back."""
    with suppress(Storage), core.store.write() as db:
        for mirror, stored in _linked(db, opened):
            if mirror.entry == id:
                writing.archive(core, db, place_of(db, opened), stored.id)
                mirrors.update(db, mirror._replace(entry=None, digest=None, held=False))


def retire_reworded(core: Core, opened: Opened) -> None:
    """Archive each captured memory whose line now says something else. The line is its writer's from then on.

    A line is known by its source, time and category. One that is merely gone proves nothing, since any checkout may
    lack it, and neither does one that went back to the words of an earlier memory.
    """
    if opened.is_workspace:
        # Sync may bring a line's new words ahead of its memory's.
        return
    with core.store.read() as db:
        linked = _linked(db, opened)
    if not linked or (file := locating.location_of(core, opened.folder).read()).problem:
        return
    entries = {each.id: each for section in document.parse(file.text).sections for each in section.entries}
    lost = {stored.id: mirror for mirror, stored in linked if mirror.entry not in entries and stored.record.captured}
    if not lost:
        return
    with core.store.write() as db:
        place = place_of(db, opened)
        for entry in entries.values():
            if (id := _reworded_from(db, place, entry)) and (mirror := lost.pop(id, None)):
                writing.archive(core, db, place, id)
                mirrors.remove(db, mirror.memory)


def place_of(db: Db, holder: Opened | Mirror) -> Place:
    scope = partitions.scope_of(db, holder.partition)
    return Place(scope, holder.partition, "the memory's own", projects.family(db, holder.project))


def _reworded_from(db: Db, place: Place, entry: document.Entry) -> str | None:
    """Of the memories of a line's time and category, the one most like it, unless capture itself wrote these words."""
    if entry.source != SOURCE or not entry.timestamp or capture.twins(db, place.partition, entry.content):
        return None
    if repeats.was_heard(db, place, entry.content):
        return None
    start = from_wire(entry.timestamp)
    likeness = {
        stored.id: SequenceMatcher(None, stored.record.content[:_COMPARED], entry.content[:_COMPARED]).ratio()
        for stored in capture.made_between(db, place.partition, start, start + timedelta(minutes=1))
        if stored.record.category == entry.category and stored.record.project_id in place.projects
    }
    return max(likeness, key=likeness.__getitem__, default=None)


def _linked(db: Db, opened: Opened) -> list[tuple[Mirror, Stored]]:
    known = mirrors.in_file(db, opened)
    found = memories.fetch(db, opened.partition, [mirror.memory for mirror in known])
    return [(mirror, found[mirror.memory]) for mirror in known if mirror.memory in found]
