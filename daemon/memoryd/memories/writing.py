"""Creates and changes single memories. Every path that stores a caller's text comes through here."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from msgspec import UNSET
from msgspec.structs import asdict, replace

from memoryd import redaction
from memoryd.core import Core
from memoryd.errors import BadParams, Forbidden, NotFound
from memoryd.memories import ids, statements
from memoryd.protocol.base import Level
from memoryd.protocol.memories import Change, IdParams, Indexed, IndexParams, Record, State, UpdateParams
from memoryd.scopes.places import Place
from memoryd.store import memories, pairs, versions
from memoryd.store.database import Db
from memoryd.store.memories import Stored

_CHANGE_TO: dict[State, Change] = {"active": "restored", "archived": "archived", "superseded": "superseded"}
_TEXT_FIELDS = ("content", "title", "tags", "category", "speaker", "metadata")


def index(core: Core, db: Db, place: Place, params: IndexParams) -> Indexed:
    """Store a memory, in place of the one with its id. Without an id, an active twin in its place stands for it."""
    now = datetime.now(UTC)
    before = changeable(db, place, params.id) if params.id else None
    record = Record(
        content=params.content,
        level=level_for(params.level, place.project, place.session),
        project_id=place.project,
        session_id=place.session,
        title=params.title,
        tags=clean_tags(params.tags or ()),
        category=params.category,
        source=params.source or "user",
        speaker=params.speaker,
        confidence=1.0 if params.confidence is None else params.confidence,
        metadata=params.metadata or {},
        created_at=params.created_at or (before.record.created_at if before else now),
        updated_at=now,
    )
    record, count = redacted(core, record)
    twin = None if params.id else _twin(db, place, record)
    if twin:
        indexed = Indexed(id=twin.id, memory_scope=place.scope, status="duplicate")
        if twin.record.captured:
            # A person has now stored it on purpose, so it is no longer memoryd's to archive.
            revise(db, place, twin, captured=False)
        statements.repeat(db, place.partition, twin, record.created_at)
    elif before:
        indexed = Indexed(id=before.id, memory_scope=place.scope, status="updated")
        revise(db, place, before, **asdict(record))
    else:
        indexed = Indexed(id=_add(db, place, record, params.id), memory_scope=place.scope, status="created")
    for id in [params.supersedes] if isinstance(params.supersedes, str) else params.supersedes or ():
        if id != indexed.id:
            revise(db, place, require(db, place, id), state="superseded", superseded_by=indexed.id)
    indexed.redacted = count
    return indexed


def create(core: Core, db: Db, place: Place, record: Record) -> str:
    """Store a new memory, though it may have a twin, and return its id."""
    return _add(db, place, redacted(core, record)[0], None)


def update(core: Core, db: Db, place: Place, params: UpdateParams) -> int:
    """Change the given fields. Returns how many secrets were redacted."""
    stored = require(db, place, params.id)
    changes = {name: value for name, value in asdict(params).items() if value is not UNSET}
    for name in IdParams.__struct_fields__:
        del changes[name]
    if params.tags is not UNSET:
        changes["tags"] = clean_tags(params.tags)
    if params.level is not UNSET:
        project, session = place.project or stored.record.project_id, place.session or stored.record.session_id
        changes.update(level=level_for(params.level, project, session), project_id=project, session_id=session)
    if params.state not in (UNSET, "superseded"):
        changes["superseded_by"] = None
    if params.content is not UNSET:
        changes["captured"] = False
        if stored.record.captured and params.content != stored.record.content:
            # memoryd made the title from the old text, so it would go on saying what was retracted.
            changes.setdefault("title", None)
    record, count = redacted(core, replace(stored.record, **changes))
    revise(db, place, stored, **asdict(record))
    return count


def restore(core: Core, db: Db, place: Place, id: str, version: str | None) -> None:
    """Bring back a version. With none named: a hidden memory as it is, an active one as before its last edit."""
    stored = require(db, place, id)
    history = versions.history(db, place.partition, id)
    if version:
        chosen = [memories.decode(each.body) for each in history if each.body and each.version == version]
        if not chosen:
            raise NotFound(f"the memory {id} has no version {version}")
    elif stored.record.state == "active":
        earlier = [memories.decode(each.body) for each in history if each.body]
        chosen = [record for record in earlier if _restored(record, stored) != stored.record]
    else:
        chosen = [stored.record]
    if chosen:
        record = replace(_restored(chosen[-1], stored), updated_at=datetime.now(UTC))
        _save(db, place, stored, record, "restored")


def archive(core: Core, db: Db, place: Place, id: str) -> bool:
    """Hide a memory in a way that can be undone. Returns whether there was one."""
    stored = changeable(db, place, id)
    if stored:
        revise(db, place, stored, state="archived")
    return stored is not None


def erase(core: Core, db: Db, place: Place, id: str) -> bool:
    """Remove a memory with its history and vectors. Returns whether there was one."""
    stored = changeable(db, place, id)
    if stored:
        memories.erase(db, place.partition, stored)
    return stored is not None


def redacted(core: Core, record: Record) -> tuple[Record, int]:
    """A record without the secrets in any of its texts, and how many there were, unless the config keeps secrets."""
    total = 0
    for name in _TEXT_FIELDS if core.config.capture.redact_secrets else ():
        if value := getattr(record, name):
            clean, count = redaction.redact(value) if isinstance(value, str) else redaction.redact_json(value)
            if count:
                record, total = replace(record, **{name: clean}), total + count
    return record, total


def revise(db: Db, place: Place, stored: Stored, **changes: Any) -> None:
    """Save a new version with these fields changed, unless they are as they were."""
    record = replace(stored.record, **changes | {"updated_at": stored.record.updated_at})
    # Python holds 1, 1.0 and True to be equal, so only the JSON tells whether metadata changed.
    if memories.as_json(record) != memories.as_json(stored.record):
        change = "updated" if record.state == stored.record.state else _CHANGE_TO[record.state]
        _save(db, place, stored, replace(record, updated_at=datetime.now(UTC)), change)


def require(db: Db, place: Place, id: str) -> Stored:
    stored = changeable(db, place, id)
    if stored is None:
        raise NotFound(f"{place.scope} has no memory with the id {id}")
    return stored


def changeable(db: Db, place: Place, id: str) -> Stored | None:
    stored = memories.get(db, place.partition, id)
    if stored and stored.worktree is not None:
        raise Forbidden(f"{id} is text of a file: edit the file, or use the project_memory commands")
    return stored


def clean_tags(tags: Iterable[str]) -> list[str]:
    """Tags without their `#`, each once whatever its letter case."""
    spellings: dict[str, str] = {}
    for tag in tags:
        if bare := tag.strip().lstrip("#＃").strip():
            spellings.setdefault(bare.lower(), bare)
    return list(spellings.values())


def level_for(asked: Level | None, project: str | None, session: str | None) -> Level:
    if asked == "project" and not project:
        raise BadParams("`level` is project, but neither `projectId` nor `root` names one")
    if asked == "session" and not session:
        raise BadParams("`level` is session, but there is no `sessionId`")
    return asked or ("project" if project else "session" if session else "global")


def is_beside(other: Record, record: Record, place: Place) -> bool:
    """Whether another memory is at the same level, and in the same project or session, as one written to a place."""
    same = {"global": True, "project": other.project_id in place.projects, "session": other.session_id == place.session}
    return other.level == record.level and same[record.level]


def _add(db: Db, place: Place, record: Record, id: str | None) -> str:
    id = id or ids.generate()
    row = memories.save(db, place.partition, id, record, "created")
    statements.note(db, place.partition, row, record, record.created_at)
    return id


def _save(db: Db, place: Place, before: Stored, record: Record, change: Change) -> None:
    memories.save(db, place.partition, before.id, record, change)
    if record.content != before.record.content:
        statements.note(db, place.partition, before.row, record, record.updated_at)
    elif change == "restored" and (successor := memories.get(db, place.partition, before.record.superseded_by or "")):
        # Whoever undoes a replacement says that both hold.
        pairs.settle(db, before.row, successor.row)


def _twin(db: Db, place: Place, record: Record) -> Stored | None:
    found = memories.with_content(db, place.partition, record.content)
    return next((stored for stored in found if is_beside(stored.record, record, place)), None)


def _restored(record: Record, current: Stored) -> Record:
    """Whoever restores a memory wants it, so it stops counting as captured."""
    captured = current.record.captured and current.record.state == "active"
    return replace(record, state="active", superseded_by=None, captured=captured, updated_at=current.record.updated_at)
