"""Stores what a source holds. A batch is read and checked before its transaction, so other writers get a turn."""

import hashlib
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from memoryd import system
from memoryd.capture.mirroring import Mirroring
from memoryd.core import Core
from memoryd.errors import BadParams, Conflict, Limit, NotFound, Storage
from memoryd.memories import ids, moving, writing
from memoryd.protocol.memories import Record
from memoryd.protocol.transfer import Imported, Skipped, TransferParams
from memoryd.scopes import accounts
from memoryd.store import domains, memories, partitions, projects, settings, travelling, versions
from memoryd.store.database import Db
from memoryd.transfer import json_files, lines, project_links
from memoryd.transfer.lines import DomainLine, Item, MemoryLine, Progress, ProjectLine, WorkspaceLine
from memoryd.workspaces import transferring

_BATCH = 500
_BATCH_CHARACTERS = 1 << 20
_MOST_SKIPPED = 10_000
# A note's time is its whole file's. This tells whether one section has changed since it was last imported.
_NOTE_HASH = "noteHash"

_Outcome = Literal["created", "updated", "unchanged", "older"]


def run(core: Core, params: TransferParams, progress: Progress) -> Imported:
    importer = _Importer(core, params.memory_scope)
    progress(0)
    with core.engine.backlog.held():
        for item in _read(params):
            importer.take(item)
            progress(item.done)
        importer.commit()
    for scope in importer.result.scopes:
        core.part(Mirroring).adopt(scope)
    return importer.result


class _Importer:
    def __init__(self, core: Core, scope: str | None) -> None:
        self.result = Imported()
        self._core = core
        self._scope = scope
        self._batch: list[tuple[MemoryLine, Record, bool]] = []
        self._characters = 0
        self._sources: dict[str, str] = {}
        self._is_first = True

    def take(self, item: Item) -> None:
        line = item.value
        if isinstance(line, str):
            return self._skip(item, line)
        if self._is_first and not isinstance(line, ProjectLine):
            self._is_first = False
            if line.format_version and line.memory_scope and not self._scope:
                _take_over_profile(self._core, accounts.split(line.memory_scope)[0])
        if isinstance(line, MemoryLine):
            record, count = writing.redacted(self._core, line.record(datetime.now(UTC)))
            self.result.redacted += count
            if item.file is not None:
                record.metadata[_NOTE_HASH] = _hash(record.content, record.title, record.category, *record.tags)
            self._batch.append((line, record, line.id is None or item.file is not None))
            self._characters += len(record.content)
            if len(self._batch) >= _BATCH or self._characters >= _BATCH_CHARACTERS:
                self.commit()
            return None
        try:
            return self._define(line)
        except (BadParams, Conflict, Limit) as error:
            return self._skip(item, str(error))

    def commit(self) -> None:
        batch, self._batch, self._characters = self._batch, [], 0
        if not batch:
            return
        result = self.result
        with self._core.store.write() as db:
            own = accounts.current(db)
            scopes = [self._scope or line.memory_scope or own for line, _, _ in batch]
            keys = {scope: partitions.ensure(db, scope) for scope in dict.fromkeys(scopes)}
            for scope, (line, record, is_nameless) in zip(scopes, batch, strict=True):
                key = keys[scope]
                id = self._id_of(db, key, line, record)
                if record.superseded_by and (renamed := self._renamed(db, key, line, record.superseded_by)):
                    record = replace(record, superseded_by=renamed)
                is_known = is_nameless and _twin(db, key, record) and not memories.get(db, key, id)
                outcome = "unchanged" if is_known else _store(db, key, id, line, record)
                setattr(result, outcome, getattr(result, outcome) + 1)
                result.unchanged += outcome == "older"
                result.scopes[scope] = result.scopes.get(scope, 0) + 1

    def _id_of(self, db: Db, partition: int, line: MemoryLine, record: Record) -> str:
        """The same on each import. Two partitions that are poured into one may have used an id for different things."""
        if line.id is None:
            return ids.generate(
                _hash(record.content.strip(), record.title, record.level, record.project_id, record.session_id)
            )
        if not self._scope or not line.memory_scope:
            return line.id
        self._sources.setdefault(line.id, line.memory_scope)
        stored = memories.get(db, partition, line.id) if line.created_at and line.memory_scope != self._scope else None
        if stored and stored.record.created_at != record.created_at:
            return _suffixed(line.id, line.memory_scope)
        return self._renamed(db, partition, line, line.id) or line.id

    def _renamed(self, db: Db, partition: int, line: MemoryLine, id: str) -> str | None:
        """The id that a memory of the line's partition has here, if another partition's has taken its own."""
        if not self._scope or not (source := line.memory_scope):
            return None
        suffixed = _suffixed(id, source)
        return suffixed if self._sources.get(id, source) != source or memories.get(db, partition, suffixed) else None

    def _define(self, line: DomainLine | ProjectLine | WorkspaceLine) -> None:
        if isinstance(line, WorkspaceLine):
            scope = self._scope or line.memory_scope
            with self._core.store.read() as db:
                family = projects.family(db, line.project_id)
            exists = any(file.project in family for file in transferring.files_of(self._core, scope))
            (transferring.merge if exists else transferring.write)(self._core, scope, line.project_id, line.text)
            self.result.files += 1
            return
        with self._core.store.write() as db:
            if isinstance(line, ProjectLine):
                project_links.learn(db, line)
            elif not accounts.split(line.memory_scope)[1]:
                raise BadParams("`memoryScope` is no domain's partition")
            elif accounts.split(scope := self._scope or line.memory_scope)[1] == accounts.split(line.memory_scope)[1]:
                key = partitions.ensure(db, scope)
                if not domains.name_of(db, key):
                    domains.define(db, key, line.name)

    def _skip(self, item: Item, reason: str) -> None:
        self.result.skipped_count += 1
        if len(self.result.skipped) < _MOST_SKIPPED:
            self.result.skipped.append(Skipped(line=item.number, reason=reason, file=item.file))


def _read(params: TransferParams) -> Iterator[Item]:
    path = Path(os.path.realpath(params.path))
    try:
        if not system.exists(path):
            raise NotFound(f"there is no file or folder {params.path}")
        if lines.format_of(params) == "markdown" and (path.is_file() or path.is_dir()):
            from memoryd.transfer import notes

            yield from notes.read(path)
        elif path.is_file():
            yield from json_files.read(path)
        else:
            raise BadParams(f"`path` must name a regular file, or a folder of Markdown notes: {params.path}")
    except OSError as error:
        raise Storage(f"cannot read {params.path}: {error.strerror}") from error


def _take_over_profile(core: Core, account: str) -> None:
    """Records stay in the partition that they name. So that another machine's anonymous memories are seen here at all,
    a home that is signed out and has stored nothing of its own becomes that profile."""
    with core.store.write() as db:
        own = accounts.current(db)
        if account != own and account.startswith("local:") and own.startswith("local:"):
            keys = partitions.of_account(db, own).values()
            if not any(versions.clock(db, key)[1] or domains.name_of(db, key) for key in keys):
                moving.migrate(core, db, own, account)
                settings.put(db, "profile", account.removeprefix("local:"))
                db.changed.identities = True


def _store(db: Db, partition: int, id: str, line: MemoryLine, record: Record) -> _Outcome:
    stored = memories.get(db, partition, id)
    if stored is None:
        _count_accesses(db, memories.save(db, partition, id, record, "created"), line)
        return "created"
    if stored.worktree is not None:
        return "unchanged"
    _count_accesses(db, stored.row, line)
    current = stored.record
    if line.created_at is None:
        record = replace(record, created_at=current.created_at)
    if _same(record, current) or record.metadata.get(_NOTE_HASH, "") == current.metadata.get(_NOTE_HASH):
        return "unchanged"
    history = (memories.decode(each.body) for each in versions.history(db, partition, id) if each.body)
    twins = [earlier for earlier in history if _same(record, earlier)]
    if any(earlier.updated_at == line.updated_at for earlier in twins):
        return "unchanged"
    if line.updated_at is None or line.updated_at <= current.updated_at:
        if twins:
            return "unchanged"
        if line.updated_at and line.updated_at < current.updated_at:
            versions.shelve(db, partition, id, memories.as_json(record))
            return "older"
        record = replace(record, updated_at=line.updated_at or datetime.now(UTC))
    memories.save(db, partition, id, record, "updated")
    return "updated"


def _twin(db: Db, partition: int, record: Record) -> bool:
    """Whether the text is already stored in the same place. That stands for a record with no id of its own."""
    for other in (stored.record for stored in memories.with_content(db, partition, record.content)):
        places = [(each.level, each.project_id, each.session_id) for each in (record, other)]
        if places[0] == places[1] and record.title in (None, other.title):
            return True
    return False


def _same(record: Record, other: Record) -> bool:
    return memories.as_json(replace(record, updated_at=other.updated_at)) == memories.as_json(other)


def _count_accesses(db: Db, row: int, line: MemoryLine) -> None:
    if line.access_count or line.last_accessed:
        travelling.raise_accesses(db, row, line.access_count or 0, line.last_accessed)


def _suffixed(id: str, source: str) -> str:
    return f"{id[:480]}-{_hash(source)[:8]}"


def _hash(*parts: str | None) -> str:
    return hashlib.sha256(memories.as_json(parts).encode()).hexdigest()[:16]
