"""Turns file events into refreshed trees. Events are only hints: the content is always compared."""

import asyncio
import itertools
import logging
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from memoryd import drafts
from memoryd.core import Core
from memoryd.workspaces.trees import Tree
from memoryd.workspaces.watching import Watcher

log = logging.getLogger(__name__)

_SAVE_STEP = 0.03
_DISCOVERY_STEP = 0.4


class Follower:
    """A quick watcher covers the few folders that hold memory files, and a slow one all others, to find new files.

    `announce` is called under a tree's lock with the files that changed and their revisions.
    """

    def __init__(self, core: Core, announce: Callable[[Tree, dict[Path, str]], None]) -> None:
        self._core = core
        self._announce = announce
        self._trees: dict[str, Tree] = {}
        self._saves = Watcher(_SAVE_STEP, self._note_saves)
        self._discoveries = Watcher(_DISCOVERY_STEP, self._note_discoveries)
        self._refreshing = ThreadPoolExecutor(2, "refresh")
        self._scanning = ThreadPoolExecutor(1, "scan")
        self._waiting: set[tuple[object, ...]] = set()
        self._arranging = threading.Lock()

    def tree(self, folder: str) -> Tree:
        """It is watched only while it has holders."""
        return self._trees.get(folder) or self._trees.setdefault(folder, Tree(self._core, folder))

    def add(self, tree: Tree, key: int) -> None:
        """Under the tree's lock, index it for a holder. Call `arrange` and then `refresh` afterwards."""
        if not tree.holders:
            drafts.sweep(Path(os.path.realpath(tree.location.path)).parent)
            tree.scan()
            tree.trace()
        tree.add(key)

    def refresh(self, tree: Tree, paths: Iterable[Path] | None = None) -> None:
        with tree.lock:
            if tree.holders and (changed := tree.refresh(paths)):
                self._announce(tree, changed)

    def arrange(self, *added: Tree) -> None:
        """Watch what the trees now need. Trees that were just added are scanned again once all of them is watched."""
        self._arrange_saves()
        self._later(self._scanning, self._arrange_discoveries)
        for tree in added:
            self._later(self._scanning, self._rescan, tree)

    async def close(self) -> None:
        await asyncio.gather(*(asyncio.to_thread(each.close) for each in (self._saves, self._discoveries)))
        for pool in (self._scanning, self._refreshing):
            await asyncio.to_thread(pool.shutdown, cancel_futures=True)

    def _held(self) -> list[Tree]:
        return [tree for tree in list(self._trees.values()) if tree.holders]

    def _note_saves(self, paths: set[str] | None) -> None:
        for tree in self._held():
            triggers = tree.triggers
            hit = triggers.keys() if paths is None else triggers.keys() & paths
            if hit:
                self._later(self._refreshing, self._saved, tree, frozenset().union(*map(triggers.__getitem__, hit)))
            if str(tree.top) in hit:
                self._later(self._scanning, self._rescan, tree)

    def _note_discoveries(self, paths: set[str] | None) -> None:
        names = (self._core.config.projects.file_name, ".gitignore", ".git")
        for tree in self._held():
            files, folders = set(map(str, tree.files)), tree.folders
            near = (path for path in paths or () if os.path.dirname(path) in folders)
            if paths is None or any(
                not os.path.lexists(path)
                if path in files
                else path in folders or os.path.basename(path) in names or os.path.isdir(path)
                for path in near
            ):
                self._later(self._scanning, self._rescan, tree)

    def _saved(self, tree: Tree, paths: frozenset[Path]) -> None:
        with tree.lock:
            moved = tree.trace()
        self._arrange_saves()
        self.refresh(tree, None if moved else paths)

    def _rescan(self, tree: Tree) -> None:
        if not tree.holders:
            return
        known = tree.folders
        tree.scan()
        self._arrange_discoveries()
        self._saved(tree, frozenset(tree.files))
        if tree.folders.keys() - known.keys():
            # A file may have come into a new folder before that was watched.
            self._later(self._scanning, self._rescan, tree)

    def _arrange_saves(self) -> None:
        with self._arranging:
            parents = {os.path.dirname(trigger) for tree in self._held() for trigger in tree.triggers}
            self._saves.watch(filter(os.path.isdir, parents))

    def _arrange_discoveries(self) -> None:
        """The trees take turns, so that a huge one cannot use up the watches."""
        turns = itertools.zip_longest(*(tree.folders for tree in self._held()))
        self._discoveries.watch(folder for turn in turns for folder in turn if folder)

    def _later(self, pool: ThreadPoolExecutor, action: Callable[..., None], *arguments: object) -> None:
        """Queue work, unless the same is queued already."""
        work = (action, *arguments)

        def run() -> None:
            self._waiting.discard(work)
            try:
                action(*arguments)
            except Exception:
                log.exception("could not follow a change to a memory file")

        if work not in self._waiting:
            self._waiting.add(work)
            # The pool refuses work while the daemon stops.
            with suppress(RuntimeError):
                pool.submit(run)
