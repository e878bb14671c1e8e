"""The open projects of a daemon: opening and closing them, and following their partitions' clearing and merging."""

import asyncio
import logging
import os
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from memoryd import document, system
from memoryd.core import Core, Part, Peer
from memoryd.errors import Conflict, MemorydError, Storage
from memoryd.scopes.callers import Caller
from memoryd.scopes.places import Place
from memoryd.store import file_versions, partitions, project_files, projects
from memoryd.store.database import Changes, Db
from memoryd.store.project_files import Opened
from memoryd.workspaces import indexing, locating
from memoryd.workspaces.following import Follower
from memoryd.workspaces.listeners import Listeners
from memoryd.workspaces.locating import Location
from memoryd.workspaces.trees import Tree

log = logging.getLogger(__name__)

Edit = Callable[[str], document.Change]


class ProjectFile(NamedTuple):
    """An open project's memory file, as one caller may reach it."""

    opened: Opened
    location: Location


class Written(NamedTuple):
    """A write by the daemon."""

    opened: Opened
    target: Path
    before: str
    after: str


class Workspaces(Part):
    """Each function in `on_write` hears on the event loop of every write. Those in `on_change` get the holders of a
    top file that anyone changed, under its tree's lock. That lock comes before the store's.

    `generation` rises whenever a client may have come into a partition that does not hold its project.
    """

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.on_write: list[Callable[[Written], None]] = []
        self.on_change: list[Callable[[set[int]], None]] = []
        self.generation = 0
        self._listeners = Listeners(core, self._deserted)
        self._follower = Follower(core, self._announce)
        self._closing: dict[int, Opened] = {}
        self._tidying = threading.Lock()
        core.store.on_commit.append(self._note)

    def start(self) -> None:
        self.core.spawn(self._resume())

    async def close(self) -> None:
        await self._follower.close()

    def open(self, caller: Caller, place: Place, listener: Peer | None = None) -> ProjectFile:
        """The place's file, watched and indexed as it is now. The `listener` hears of every later change."""
        folder = locating.folder_of(self.core, caller, place)
        if folder:
            location = locating.location_of(self.core, folder, caller)
            document.resolve(location.path, within=location.within)
        opened = self.hold(place, folder)
        if listener:
            self._listeners.add(listener, opened.key)
        return ProjectFile(opened, locating.location_of(self.core, opened.folder, caller))

    def hold(self, place: Place, folder: str | None) -> Opened:
        """Open a folder for a place, with no check of a caller. None stands for its workspace folder."""
        with self.core.store.read() as db:
            opened = _held(db, place.partition, place, folder)
        is_new = opened is None or not opened.is_open
        if opened is None or is_new:
            with self.core.store.write() as db:
                partition = place.partition or partitions.ensure(db, place.scope)
                known = _held(db, partition, place, folder)
                folder = known.folder if known else folder or project_files.new_workspace_name(place.projects[0])
                opened = project_files.hold(db, partition, place.projects[0], folder)
        with self.locked(opened) as tree:
            self._closing.pop(opened.key, None)
            if is_new or opened.key not in tree.holders:
                self._follower.add(tree, opened.key)
                self._follower.arrange(tree)
            self._follower.refresh(tree, [tree.location.path])
        return opened

    def release(self, opened: Opened, listener: Peer | None) -> None:
        """Close a project. While other connections have it open, it stays watched for them."""
        with self.core.store.write() as db:
            project_files.mark_closed(db, opened.key)
        if listener:
            self._listeners.remove(listener, opened.key)
        self._closing[opened.key] = opened
        if not self._listeners.of(opened.key):
            self._finish_closing(opened)

    def edit(self, file: ProjectFile, edit: Edit, revision: str | None = None) -> tuple[document.Change, str]:
        """Change the file, and return the outcome and the new revision once a search would find it."""
        seen: list[str] = []

        def attempt(text: str) -> document.Change:
            seen.append(text)
            return edit(text)

        path, within = file.location
        with self.locked(file.opened) as tree:
            if file.opened.is_workspace and not path.exists():
                with self.core.store.write() as db:
                    file_versions.disown(db, file.opened.partition, file.opened.project)
            change, revision = document.edit(path, attempt, within=within, revision=revision)
            if change.text != seen[-1]:
                target = document.resolve(path, within=None)
                written = Written(file.opened, target, seen[-1], change.text)
                self.core.loop.call_soon_threadsafe(lambda: [hear(written) for hear in list(self.on_write)])
            try:
                self._follower.refresh(tree, [path])
            except Storage:
                # The file is the truth, and it is written. An error would only make the caller write it twice.
                log.exception("could not index a memory file")
        return change, revision

    @contextmanager
    def locked(self, opened: Opened) -> Iterator[Tree]:
        """Keep the daemon's other threads off a holder's folder, which exists if it is the daemon's own."""
        tree = self._follower.tree(opened.folder)
        with tree.lock:
            with self.core.store.read() as db:
                if project_files.get(db, opened.key) is None:
                    raise Conflict("the partition was cleared or migrated meanwhile; try again")
            if opened.is_workspace and not tree.top.is_dir():
                try:
                    tree.top.mkdir(0o700, parents=True)
                except OSError as error:
                    raise Storage(f"cannot make {tree.top}: {error.strerror}") from error
            yield tree

    def count_files(self, opened: Opened) -> int:
        return sum(map(os.path.exists, self._follower.tree(opened.folder).files))

    def partition_cleared(self, db: Db, partition: int) -> None:
        """Workspace files go. A root's file stays as it is, but its project is closed, so that its text goes too."""
        for opened in project_files.of_partition(db, partition):
            self.discard(db, opened)

    def partition_merged(self, db: Db, source: int, target: int) -> None:
        for opened in project_files.of_partition(db, source):
            if opened.is_workspace:
                held = project_files.of_project(db, target, projects.family(db, opened.project))
                twin = next((each for each in held if each.is_workspace), None)
            else:
                held = project_files.of_partition(db, target)
                twin = next((each for each in held if each.folder == opened.folder), None)
            if twin is None:
                project_files.hand_over(db, opened, target)
                continue
            if twin.is_workspace and not locating.location_of(self.core, twin.folder).path.exists():
                file_versions.disown(db, target, twin.project)
            self.discard(db, opened, twin.folder)
            if opened.is_open:
                heir = project_files.hold(db, target, twin.project, twin.folder)
                self._listeners.inherit(opened.key, heir.key)
                db.changed.afterwards.append(partial(self._follow, heir))

    def discard(self, db: Db, opened: Opened, heir: str | None = None) -> None:
        """Forget a holder. A workspace file is removed after the commit, or after a crash at the next start."""
        project_files.forget(db, opened)
        db.changed.erased = True
        db.changed.afterwards.append(partial(self._drop, opened))
        if opened.is_workspace:
            project_files.leave(db, opened.folder, heir)
            db.changed.afterwards.append(self._tidy)

    def _note(self, changes: Changes) -> None:
        self.generation += bool(changes.identities or changes.reloaded)

    def _announce(self, tree: Tree, changed: dict[Path, str]) -> None:
        self._listeners.announce(tree.holders, changed)
        for hear in self.on_change if tree.location.path in changed else ():
            hear(set(tree.holders))

    async def _resume(self) -> None:
        def stored() -> list[Opened]:
            self._tidy()
            with self.core.store.read() as db:
                return project_files.everything(db)

        for opened in await self.core.loop.run_in_executor(self.core.jobs, stored):
            await self.core.loop.run_in_executor(self.core.jobs, self._follow, opened)

    def _follow(self, opened: Opened) -> None:
        """Bring a holder's tree and passages in line with what the store says of it."""
        try:
            with self.locked(opened) as tree:
                with self.core.store.read() as db:
                    current = project_files.get(db, opened.key)
                if opened.key in tree.holders:
                    self._follower.refresh(tree)
                elif current and current.is_open:
                    self._follower.add(tree, opened.key)
                    self._follower.arrange(tree)
                else:
                    indexing.erase(self.core, opened.key)
        except MemorydError as error:
            log.warning("could not reopen a project: %s", error)

    def _deserted(self, key: int) -> None:
        if opened := self._closing.get(key):
            self.core.spawn(asyncio.to_thread(self._finish_closing, opened))

    def _finish_closing(self, opened: Opened) -> None:
        with self._follower.tree(opened.folder).lock:
            if self._closing.pop(opened.key, None):
                self._drop(opened)
                indexing.erase(self.core, opened.key)

    def _drop(self, opened: Opened) -> None:
        tree = self._follower.tree(opened.folder)
        with tree.lock:
            tree.holders.discard(opened.key)
        self._follower.arrange()

    def _tidy(self) -> None:
        """Remove the workspace folders that the store has let go of. Doing any of it twice does no harm."""
        with self._tidying:
            with self.core.store.read() as db:
                leftovers = project_files.leftovers(db)
            for folder, heir in leftovers.items():
                try:
                    self._remove(self._follower.tree(folder), self._follower.tree(heir) if heir else None)
                except (MemorydError, OSError) as error:
                    log.error("could not remove the workspace folder %s; the next start tries again: %s", folder, error)
                    continue
                with self.core.store.write(durable=False) as db:
                    project_files.settle(db, folder)

    def _remove(self, tree: Tree, heir: Tree | None) -> None:
        with tree.lock:
            if heir and (file := tree.location.read()).exists:
                if file.problem:
                    raise Conflict(file.problem)
                with heir.lock:
                    system.make_private_folder(heir.top)
                    document.edit(heir.location.path, lambda text: document.merge(text, file.text), within=heir.top)
            if system.exists(tree.top):
                shutil.rmtree(tree.top)


def _held(db: Db, partition: int, place: Place, folder: str | None) -> Opened | None:
    held = project_files.of_project(db, partition, place.projects)
    return next((each for each in held if each.folder == folder or (not folder and each.is_workspace)), None)
