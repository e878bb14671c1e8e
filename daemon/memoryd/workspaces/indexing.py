"""Keeps the rows that hold a file's text in step with it. A passage that is unchanged keeps its row and its vector."""

import hashlib
import os
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import batched
from pathlib import Path

from msgspec.structs import replace

from memoryd import document
from memoryd.core import Core
from memoryd.document.times import from_wire
from memoryd.protocol.memories import Record
from memoryd.store import memories, project_files
from memoryd.store.project_files import Opened
from memoryd.workspaces.secrets import Redactor

_BATCH = 500
_SHIFT_BATCH = 2000


def records(core: Core, path: Path, file: document.File) -> dict[str, Record]:
    """A file's passages by their ids, without their secrets and as yet without a project."""
    saved = datetime.fromisoformat(file.updated_at) if file.updated_at else datetime.now(UTC)
    found = {}
    for passage in document.passages(Redactor(core).whole_file(file.text)):
        entry = passage.entry
        found[passage.id] = Record(
            content=passage.text,
            level="project",
            title=passage.title or None,
            category=entry.category if entry else None,
            source="file",
            path=str(path),
            line=passage.line,
            metadata=entry.metadata | {"entryId": entry.id} if entry else {},
            created_at=from_wire(entry.timestamp) if entry and entry.timestamp else saved,
            updated_at=saved,
        )
    return found


def index(core: Core, key: int, top: Path, path: Path, wanted: dict[str, Record]) -> None:
    """Make one holder's rows for a file the wanted ones, in transactions short enough to let other writers in."""
    with core.store.read() as db:
        opened = project_files.get(db, key)
        if opened is None:
            return
        prefix = _prefix(opened, path)
        before = project_files.passages(db, opened.partition, prefix)
    changes: list[tuple[str, Record | None]] = []
    shifts: list[tuple[int, int | None]] = []
    for id, passage in wanted.items():
        record = replace(passage, project_id=opened.project)
        if old := before.pop(prefix + id, None):
            dated = record.created_at != record.updated_at
            created_at = record.created_at if dated else old.record.created_at
            record = replace(record, created_at=created_at, updated_at=old.record.updated_at)
        if not old or old.record != replace(record, line=old.record.line):
            changes.append((prefix + id, record))
        elif old.record.line != record.line:
            shifts.append((old.row, record.line))
    changes += dict.fromkeys(before).items()
    for moved in batched(shifts, _SHIFT_BATCH, strict=False):
        with core.store.write(durable=False) as db:
            memories.shift(db, moved)
    for batch in batched(changes, _BATCH, strict=False):
        with core.store.write(durable=False) as db:
            # Its partition may have been cleared or merged meanwhile.
            if (opened := project_files.get(db, key)) is None:
                return
            for id, changed in batch:
                if changed:
                    memories.put(db, opened.partition, id, changed, worktree=str(top))
                elif stored := memories.get(db, opened.partition, id):
                    memories.drop(db, opened.partition, stored.row)
                    # A repository's text stays in its history anyway, and its saves are too many to erase after each.
                    db.changed.erased |= opened.is_workspace


def keep_only(core: Core, key: int, paths: Iterable[Path]) -> None:
    """Drop a holder's rows for any other file, such as one that was deleted while the daemon was down."""
    with core.store.write(durable=False) as db:
        if opened := project_files.get(db, key):
            project_files.drop_passages(db, opened, [_prefix(opened, path) for path in paths])


def erase(core: Core, key: int) -> None:
    """Take a closed project's text out of the store."""
    with core.store.write(durable=False) as db:
        if opened := project_files.get(db, key):
            project_files.drop_passages(db, opened)
            db.changed.erased |= bool(db.changed.texts)


def _prefix(opened: Opened, path: Path) -> str:
    return f"{opened.prefix}{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}:"
