"""Gives a captured preference or choice a line in its project's memory file, and keeps the line in step with it.

It listens to commits, so it follows whichever command changes the memory. An edit that fails is logged, and is tried
again at the memory's next change, at the file's, and at the next start.
"""

import logging
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from memoryd import document
from memoryd.capture import rewording
from memoryd.core import Core, Part
from memoryd.errors import Conflict, Forbidden, MemorydError, NotFound
from memoryd.memories import statements
from memoryd.protocol.memories import Record
from memoryd.scopes import accounts
from memoryd.scopes.callers import Caller
from memoryd.scopes.places import Place
from memoryd.store import memories, mirrors, partitions, project_files, projects
from memoryd.store.database import Changes, Db
from memoryd.store.memories import Stored
from memoryd.store.mirrors import Mirror
from memoryd.workspaces import editing, locating, transferring
from memoryd.workspaces.opening import ProjectFile, Workspaces

log = logging.getLogger(__name__)

_SECTIONS = {
    **dict.fromkeys(("preference", "constraint", "style", "audience", "length", "format"), "preferences"),
    "decision": "choices",
}


class Mirroring(Part):
    """`_owed` holds the memories whose lines may be out of date, each with the caller that last changed it."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._lock = threading.RLock()
        with core.store.read() as db:
            known = mirrors.everything(db)
        self._rows = {mirror.memory for mirror in known}
        self._owed = {mirror.memory: Caller() for mirror in known if not mirror.held}
        core.store.on_commit.append(self._note)

    def start(self) -> None:
        self.core.part(Workspaces).on_change.append(self._note_files)
        self._note_files(None)

    def add(self, caller: Caller, place: Place, stored: Stored) -> bool:
        """Mirror a memory that was just captured, if it and the place qualify. Returns whether they do."""
        section = _SECTIONS.get(stored.record.category or "")
        if not section or stored.record.level != "project":
            return False
        try:
            kind = locating.kind_of(self.core, caller, place)
            with self.core.store.read() as db:
                if kind == "repository" or (kind == "initialised" and place.scope != accounts.current(db)):
                    return False
            folder = None if kind == "workspace" else locating.folder_of(self.core, caller, place)
            self._begin(Mirror(stored.row, place.partition, place.projects[0], folder, section), caller)
        except (MemorydError, OSError) as error:
            log.warning("a captured memory gets no line in its project's file: %s", error)
            return False
        return True

    def adopt(self, account: str) -> None:
        """Link the captured lines of workspace files to their memories, after both came from another machine."""
        with self.core.store.read() as db:
            scopes = partitions.of_account(db, account)
        for scope, partition in scopes.items():
            for file in transferring.files_of(self.core, scope):
                with self._lock, suppress(MemorydError):
                    parsed = document.parse(file.read().text)
                    with self.core.store.write(durable=False) as db:
                        place = Place(scope, partition, "", projects.family(db, file.project))
                        for mirror in _unlinked(db, place, file.project, parsed):
                            mirrors.remove(db, mirror.memory)
                            mirrors.add(db, mirror)
                            self._rows.add(mirror.memory)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Keep lines and memories as they are, while a command changes a line and then its memory."""
        with self._lock:
            yield

    def partition_cleared(self, db: Db, partition: int) -> None:
        mirrors.clear(db, partition)

    def partition_merged(self, db: Db, source: int, target: int) -> None:
        """A repository's lines go along only into the owner's own partition. Otherwise their memories have left."""
        is_main = partitions.scope_of(db, target) == accounts.current(db)
        (mirrors.move if is_main else mirrors.move_those_of_workspaces)(db, source, target)

    def _begin(self, mirror: Mirror, caller: Caller) -> None:
        with self.core.store.write(durable=False) as db:
            mirrors.add(db, mirror)
            self._rows.add(mirror.memory)
        self._follow([mirror.memory], caller)

    def _note(self, changes: Changes) -> None:
        caller = Caller(roots=changes.roots)
        if touched := [row for rows in changes.texts.values() for row in rows & self._rows]:
            self._owed.update(dict.fromkeys(touched, caller))
            changes.afterwards.append(partial(self._follow, touched, caller))
        if changes.reloaded and self._rows:
            changes.afterwards.append(partial(self._follow_all, changes.reloaded, caller))
        if changes.identities and self._owed:
            self._note_files(set())

    def _note_files(self, holders: set[int] | None) -> None:
        # The pool refuses work while the daemon stops.
        with suppress(RuntimeError):
            if self._rows:
                self.core.jobs.submit(self._review, holders)

    def _review(self, holders: set[int] | None) -> None:
        """Act on a change to the files of these holders, or of all."""
        self._retry()
        with self.core.store.read() as db:
            held = [each for each in project_files.everything(db) if holders is None or each.key in holders]
        for opened in held:
            with self._lock, _logging_failure():
                rewording.retire_reworded(self.core, opened)

    def _retry(self) -> None:
        for row in list(self._owed):
            with self._lock:
                if caller := self._owed.get(row):
                    self._follow([row], caller)

    def _follow_all(self, changed: set[int], caller: Caller) -> None:
        with self.core.store.read() as db:
            rows = [each.memory for each in mirrors.everything(db) if each.partition in changed and not each.held]
        self._follow(rows, caller)

    def _follow(self, rows: Iterable[int], caller: Caller) -> None:
        for row in rows:
            with self._lock, _logging_failure():
                self._owed[row] = caller
                if self._align(row, caller):
                    self._owed.pop(row, None)

    def _align(self, row: int, caller: Caller) -> bool:
        """Returns False if the line must wait until its partition is the owner's own again."""
        with self.core.store.read() as db:
            mirror = mirrors.get(db, row)
            if mirror is None:
                return True
            stored = memories.fetch(db, mirror.partition, [row]).get(row)
            place = rewording.place_of(db, mirror)
            may_write = not mirror.folder or place.scope == accounts.current(db)
            successor = stored and memories.get(db, mirror.partition, stored.record.superseded_by or "")
        wanted = stored.record if stored and _belongs(stored.record, place) else None
        after: Mirror | None = mirror._replace(held=False)
        if mirror.digest != (wanted and memories.digest(wanted.content)):
            if mirror.folder and not caller.reaches(Path(mirror.folder)):
                after = mirror._replace(held=True)
            elif may_write:
                after = _rewrite(self.core, self._open(mirror, place, caller), mirror, wanted)
        if after and not (stored or after.entry):
            after = None
        if after != mirror:
            with self.core.store.write(durable=False) as db:
                if after:
                    mirrors.update(db, after)
                else:
                    mirrors.remove(db, row)
                    # The line's text was in the store too, as a passage of the file.
                    db.changed.erased = True
        line_went = mirror.entry and after and not after.entry
        if line_went and successor and _belongs(successor.record, place) and statements.is_statement(successor.record):
            self._begin(Mirror(successor.row, *mirror[1:5]), caller)
        return may_write

    def _open(self, mirror: Mirror, place: Place, caller: Caller) -> ProjectFile:
        if mirror.folder:
            if not os.path.exists(locating.location_of(self.core, mirror.folder).path):
                raise Conflict(f"the memory file of {mirror.folder} is gone")
            with self.core.store.read() as db:
                if not project_files.is_initialised(db, mirror.folder, place.projects):
                    raise Forbidden(f"{mirror.folder} is now another project")
        opened = self.core.part(Workspaces).hold(place, mirror.folder)
        return ProjectFile(opened, locating.location_of(self.core, opened.folder, caller))


@contextmanager
def _logging_failure() -> Iterator[None]:
    try:
        yield
    except (MemorydError, OSError) as error:
        log.warning("could not keep a memory and its line in step: %s", error)
    except Exception:
        # The memory's change is committed, so its command must not be answered with an error.
        log.exception("could not keep a memory and its line in step")


def _rewrite(core: Core, file: ProjectFile, mirror: Mirror, wanted: Record | None) -> Mirror | None:
    """Add, change or remove the line. A line that a person wrote or has edited is theirs, which ends the mirror.

    Memories that say the same share a line, which stays until the last of them lets go of it.
    """
    with core.store.read() as db:
        others = {each.entry for each in mirrors.in_file(db, file.opened) if each.memory != mirror.memory}
    own = None if mirror.entry in others else mirror.entry
    if wanted is None:
        with suppress(NotFound):
            if own:
                editing.remove_entry(core, file, own)
        return mirror._replace(entry=None, digest=None, held=False)
    mirror = mirror._replace(digest=memories.digest(wanted.content), held=False)
    same = document.find_entry(file.location.read().text, mirror.section, wanted.content)
    try:
        if own and (same is None or same.id == own):
            return mirror._replace(entry=editing.update_entry(core, file, own, wanted.content).id)
        if own:
            editing.remove_entry(core, file, own)
    except NotFound:
        return None
    if same and same.source != rewording.SOURCE:
        return None
    entry = editing.append_entry(
        *(core, file, mirror.section, wanted.content),
        category=wanted.category,
        source=rewording.SOURCE,
        timestamp=rewording.time_of_line(wanted).isoformat(),
        once=True,
    )
    return mirror._replace(entry=entry.id)


def _unlinked(db: Db, place: Place, project: str, parsed: document.Document) -> list[Mirror]:
    found = [
        Mirror(stored.row, place.partition, project, None, section.kind, entry.id, memories.digest(entry.content))
        for section in parsed.sections
        for entry in section.entries
        if entry.source == rewording.SOURCE and section.kind in _SECTIONS.values()
        for stored in memories.with_content(db, place.partition, entry.content)
        if _belongs(stored.record, place)
    ]
    return [mirror for mirror in found if not ((known := mirrors.get(db, mirror.memory)) and known.entry)]


def _belongs(record: Record, place: Place) -> bool:
    return record.state == "active" and record.level == "project" and record.project_id in place.projects
