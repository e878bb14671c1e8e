"""One watched folder: the memory files in it, and what was last seen of each."""

import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from memoryd import document
from memoryd.core import Core
from memoryd.errors import MemorydError
from memoryd.workspaces import indexing, locating, scanning

_MOST_LINKS = 8
_SAVE_SECONDS = 0.04


class Tree:
    """A worktree or a workspace folder, which several partitions may hold. Change it only under its `lock`.

    `triggers` maps each path whose change may alter a memory file to those files. `folders` are all in which a new
    file could appear. Both are replaced whole, so that watching threads may read them without the lock.
    """

    def __init__(self, core: Core, folder: str) -> None:
        self.core = core
        self.folder = folder
        self.location = locating.location_of(core, folder)
        self.top = self.location.path.parent
        self.lock = threading.RLock()
        self.holders: set[int] = set()
        self.files = [self.location.path]
        self.folders: dict[str, None] = {}
        self.triggers: dict[str, set[Path]] = {}
        self._revisions: dict[Path, str] = {}

    def scan(self) -> None:
        """Find the nested files anew. It takes the lock only at the end, so that a save need not wait for it."""
        if not os.path.isabs(self.folder):
            return
        own = {str(self.core.home.path), str(locating.workspaces_folder(self.core))}
        found = scanning.scan(self.top, self.location.path.name, own)
        with self.lock:
            self.files, self.folders = [self.location.path, *found.files], dict.fromkeys(found.folders)

    def trace(self) -> bool:
        """Work out the triggers again, and say whether they changed."""
        triggers: dict[str, set[Path]] = {}
        for path in self.files:
            for step in self._steps(path):
                triggers.setdefault(str(step), set()).add(path)
        changed, self.triggers = triggers != self.triggers, triggers
        return changed

    def add(self, key: int) -> None:
        """Index all files for a new holder."""
        if not self.holders:
            self._revisions = {}
        for path in self.files:
            revision = self._index(path, self._read(path), [key])
            if self._revisions.setdefault(path, revision) != revision:
                # The other holders have another version, so the next refresh must not pass the file over.
                self._revisions[path] = ""
        indexing.keep_only(self.core, key, self.files)
        self.holders.add(key)

    def refresh(self, paths: Iterable[Path] | None = None) -> dict[Path, str]:
        """Index those of the files that have changed, and return their new revisions."""
        changed = {}
        for path in list({*self.files, *self._revisions} if paths is None else paths):
            file, before = self._read(path), self._revisions.get(path)
            if before and not file.text and file.revision != before:
                # A save may first empty or remove the file, which must not cost all its vectors.
                time.sleep(_SAVE_SECONDS)
                file = self._read(path)
            if file.revision != before:
                changed[path] = self._revisions[path] = self._index(path, file, self.holders)
            if path not in self.files:
                del self._revisions[path]
        return changed

    def _index(self, path: Path, file: document.File, keys: Iterable[int]) -> str:
        records = indexing.records(self.core, path, file)
        for key in keys:
            indexing.index(self.core, key, self.top, path, records)
        return file.revision

    def _read(self, path: Path) -> document.File:
        """A file that may not be read has nothing to be found."""
        with suppress(MemorydError):
            if path in self.files:
                return document.read(path, within=self.location.within)
        return document.missing(path)

    def _steps(self, path: Path) -> set[Path]:
        """The file, each symlink on the way to its text, and the folders above them that may be replaced."""
        hops = [path]
        with suppress(OSError):
            while len(hops) < _MOST_LINKS:
                hops.append(Path(os.path.normpath(hops[-1].parent / os.readlink(hops[-1]))))
        within = self.location.within
        steps = {self.top}
        for hop in (*hops, Path(os.path.realpath(path))):
            if within is None or hop.is_relative_to(within):
                steps |= {hop, hop.parent, *(above for above in hop.parents if above.is_relative_to(self.top))}
        # Above a folder that has gone, the nearest one that is left tells of its return.
        return steps | {above for step in steps for above in step.parents if not os.path.isdir(above)}
