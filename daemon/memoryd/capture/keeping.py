"""Captures dialog and events: what is worth keeping becomes memories, within the caps.

Call these functions on a thread that may block, and outside any transaction, since the model runs first.
"""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from memoryd import redaction
from memoryd.capture import repeats
from memoryd.capture.mirroring import Mirroring
from memoryd.core import Core, Part
from memoryd.memories import reading, statements, writing
from memoryd.memories.accesses import Accesses
from memoryd.memories.reconsidering import Reconsidering
from memoryd.protocol.capture import Captured, DialogParams, EventParams, Extract, Extracted, Preset, Role
from memoryd.protocol.memories import Memory, Record
from memoryd.scopes import places
from memoryd.scopes.callers import Caller
from memoryd.scopes.places import Place
from memoryd.store import capture, memories
from memoryd.store.database import Db

if TYPE_CHECKING:
    from memoryd.capture.tagging import Tagger


_EVENT_CONFIDENCE = 0.9
# What was said this lately has had no chance to be used, so the capture that stores it does not archive it.
_RECENT = timedelta(days=1)


class Capturing(Part):
    def tags(self, text: str) -> list[str]:
        return self._tagger.tags(text) if self.core.config.capture.auto_tag else []

    def partition_cleared(self, db: Db, partition: int) -> None:
        capture.forget_heard(db, partition)

    def partition_merged(self, db: Db, source: int, target: int) -> None:
        capture.move_heard(db, source, target)

    @cached_property
    def _tagger(self) -> Tagger:
        from memoryd.capture.tagging import Tagger

        config = self.core.config.capture
        return Tagger(config.tag_keywords, config.min_confidence)


def extract(core: Core, content: str, role: Role, preset: Preset) -> Extracted:
    """What capture would keep of a message."""
    from memoryd.capture.dialog import extract as sentences_of

    # Secrets go first, or splitting the text could cut one in two, and leave halves that no rule knows.
    content, redacted = _redacted(core, content)
    candidates = [
        Extract(**vars(found), tags=core.part(Capturing).tags(found.content))
        for found in sentences_of(content, role, preset, core.engine.backlog.model())
        if found.confidence >= core.config.capture.min_confidence
    ]
    return Extracted(candidates=candidates, redacted=redacted)


def capture_dialog(core: Core, caller: Caller, params: DialogParams) -> Captured:
    """Keep the lasting sentences of a message. Give `timestamp` for one that was not said just now."""
    now = datetime.now(UTC)
    extracted = extract(core, params.content, params.role, params.preset)

    def store(db: Db, place: Place) -> list[str]:
        new = []
        for candidate in extracted.candidates:
            is_global = candidate.everywhere and params.role == "user"
            record = Record(
                content=candidate.content,
                level=params.level or ("project" if place.project and not is_global else "global"),
                project_id=place.project,
                session_id=place.session,
                title=candidate.title,
                tags=candidate.tags,
                category=candidate.category,
                source="dialog",
                confidence=candidate.confidence,
                captured=True,
                metadata={"role": params.role},
                # A clock that runs ahead must not make all that is said later look replayed.
                created_at=min(params.timestamp or now, now),
                updated_at=now,
            )
            new += _keep_sentence(core, db, place, record)
        return new

    kept = _keep(core, caller, params, store) if extracted.candidates else []
    return Captured(memories=kept, redacted=extracted.redacted)


def capture_event(core: Core, caller: Caller, params: EventParams) -> Captured:
    from memoryd.capture import events

    now = datetime.now(UTC)
    data, redacted = _redacted(core, params.data)
    event = events.describe(params.type, data)
    if core.config.capture.min_confidence > _EVENT_CONFIDENCE:
        return Captured(memories=[], redacted=redacted)
    tags = writing.clean_tags([*event.tags, *core.part(Capturing).tags(event.content)])

    def store(db: Db, place: Place) -> list[str]:
        record = Record(
            **event._replace(tags=tags)._asdict(),
            level=params.level or ("project" if place.project else "global"),
            project_id=place.project,
            session_id=place.session,
            source="system",
            confidence=_EVENT_CONFIDENCE,
            captured=True,
            created_at=params.timestamp or now,
            updated_at=now,
        )
        window = timedelta(seconds=core.config.capture.event_window_seconds)
        same = repeats.same_event(db, place, record, window)
        if same and same.record.state == "active" and record.created_at > same.record.created_at:
            statements.repeat(db, place.partition, same, record.created_at)
        return [] if same else [writing.create(core, db, place, record)]

    return Captured(memories=_keep(core, caller, params, store), redacted=redacted)


def _keep(
    core: Core, caller: Caller, params: DialogParams | EventParams, store: Callable[[Db, Place], list[str]]
) -> list[Memory]:
    """The place is resolved inside the transaction, since a binding or a migration may have come meanwhile."""
    reconsidering = core.part(Reconsidering)
    reconsidering.catch_up(places.resolve(core.store, caller, params).partition)
    with core.store.write() as db:
        place = places.resolve(core.store, caller, params)
        writing.level_for(params.level, place.project, place.session)
        ids = store(db, place)
        if ids:
            _apply_caps(core, db, place, ids)
        new = [reading.find(db, place, id) for id in ids]
    if [stored for stored in new if core.part(Mirroring).add(caller, place, stored)]:
        # The file must not show a new rule beside the one that it replaces.
        reconsidering.catch_up(place.partition)
    return [reading.present(core, place.scope, stored) for stored in new]


def _keep_sentence(core: Core, db: Db, place: Place, record: Record) -> list[str]:
    """The id of the new memory, if the sentence makes one."""
    if repeats.is_replayed(db, place, record):
        return []
    standing = repeats.standing(db, place, record)
    id = standing.id if standing else writing.create(core, db, place, record)
    repeats.note(db, place, record, id)
    if standing:
        statements.repeat(db, place.partition, standing, record.created_at)
    return [] if standing else [id]


def _apply_caps(core: Core, db: Db, place: Place, new: list[str]) -> None:
    config, now = core.config.capture, datetime.now(UTC)
    core.part(Accesses).flush()
    found = (reading.find(db, place, id) for id in new)
    spared = [stored.row for stored in found if now - stored.record.created_at < _RECENT]
    caps = [(place.projects, config.max_per_project)] if place.projects else []
    for projects, cap in [*caps, ((), config.max_per_partition)]:
        rows = capture.surplus(db, place.partition, projects, cap, now, spared)
        for stored in memories.fetch(db, place.partition, rows).values():
            writing.revise(db, place, stored, state="archived")


def _redacted[T](core: Core, value: T) -> tuple[T, int]:
    return redaction.redact_json(value) if core.config.capture.redact_secrets else (value, 0)
