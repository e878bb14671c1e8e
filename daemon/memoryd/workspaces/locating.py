"""Finds the memory file that a place means, and holds a confined caller to its roots. Nothing here opens a project."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from memoryd import document
from memoryd.core import Core
from memoryd.errors import BadParams, Conflict, Forbidden, NotFound
from memoryd.projects import identity
from memoryd.scopes.callers import Caller
from memoryd.scopes.places import Place
from memoryd.search.index import Reach
from memoryd.store import project_files, projects
from memoryd.store.project_files import Opened

_OUTSIDE_ROOTS = "the project's memory file lies outside the roots that this client registered"


class Location(NamedTuple):
    """A memory file. Its symlinks must stay `within` a folder, unless that is None."""

    path: Path
    within: Path | None

    def read(self) -> document.File:
        return document.read(self.path, within=self.within)


def kind_of(core: Core, caller: Caller, place: Place) -> Literal["workspace", "initialised", "repository"]:
    """Whether the file is the daemon's own, a root's on which the owner ran `init`, or any other root's."""
    folder = folder_of(core, caller, place)
    if folder is None or not os.path.isabs(folder):
        return "workspace"
    with core.store.read() as db:
        return "initialised" if project_files.is_initialised(db, folder, place.projects) else "repository"


def folder_of(core: Core, caller: Caller, place: Place) -> str | None:
    """The `folder` that the store has, or would have, for the place. None is a workspace file yet to be made."""
    if not place.project:
        raise BadParams("name a project with `root` or `projectId`; the user's home folder is no project")
    if place.worktree:
        if not caller.reaches(place.worktree):
            raise Forbidden(_OUTSIDE_ROOTS)
        if place.worktree.is_relative_to(workspaces_folder(core)):
            raise Forbidden("`root` lies among the daemon's own workspace files; name the project with `projectId`")
        return str(place.worktree)
    with core.store.read() as db:
        held = project_files.of_project(db, place.partition, place.projects)
        aliases = projects.aliases(db, place.project) if caller.is_owner else []
    named = {each.folder for each in held if not each.is_workspace}
    named |= {alias.removeprefix("path:") for alias in aliases if alias.startswith("path:")}
    roots = sorted(root for root in named if _is_root(core, Path(root), place))
    reached = [root for root in roots if caller.reaches(Path(root))]
    if len(reached) > 1:
        raise Conflict(f"the project has several roots; name one as `root`: {', '.join(reached)}")
    if roots and not reached:
        raise Forbidden(_OUTSIDE_ROOTS)
    folder = next(iter(reached or [each.folder for each in held if each.is_workspace]), None)
    if folder is None and any(each.is_open for each in held):
        raise NotFound("the project's folder is gone; link its new folder with `project_link`, or close the project")
    return folder


def location_of(core: Core, folder: str, caller: Caller | None = None) -> Location:
    top = top_of(core, folder)
    may_leave = core.config.projects.allow_outside_links and (caller is None or caller.roots is None)
    return Location(top / core.config.projects.file_name, None if may_leave else top)


def top_of(core: Core, folder: str) -> Path:
    return Path(folder) if os.path.isabs(folder) else workspaces_folder(core) / folder


def workspaces_folder(core: Core) -> Path:
    named = core.config.projects.workspaces if core.store.path else "workspaces"
    return (core.files / Path(named).expanduser()).resolve()


def may_reach(caller: Caller, opened: Opened) -> bool:
    return opened.is_workspace or caller.reaches(Path(opened.folder))


def reach_of(core: Core, caller: Caller) -> Reach | None:
    """What bounds a caller's reads of indexed files, if it has roots. Its partition's workspace files are its own."""
    if caller.roots is None:
        return None
    folders = tuple(os.path.join(folder, "") for folder in (*caller.roots, workspaces_folder(core)))
    return Reach(folders, core.config.projects.allow_outside_links)


def _is_root(core: Core, folder: Path, place: Place) -> bool:
    """A folder may have gone, or have become part of another project, since it was last seen."""
    if not os.path.isdir(folder) or os.path.realpath(folder) != str(folder):
        return False
    if folder.is_relative_to(workspaces_folder(core)):
        return False
    found = identity.identify(core.store, folder)
    return found.worktree == folder and place.project in found.projects
