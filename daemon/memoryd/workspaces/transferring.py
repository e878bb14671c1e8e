"""Lists, reads and writes the daemon's own workspace files, for backup, export and sync. No root's file is touched."""

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import NamedTuple

from memoryd import document, system
from memoryd.core import Core
from memoryd.errors import Storage
from memoryd.scopes.places import Place
from memoryd.store import partitions, project_files, projects
from memoryd.workspaces import locating
from memoryd.workspaces.opening import Edit, ProjectFile, Workspaces
from memoryd.workspaces.secrets import Redactor


class WorkspaceFile(NamedTuple):
    """A backup must keep `path` as it is below `locating.workspaces_folder`, since the database names its folder."""

    project: str
    path: Path

    def read(self) -> document.File:
        return document.read(self.path, within=self.path.parent)


def files_of(core: Core, scope: str) -> list[WorkspaceFile]:
    """The workspace files of a partition that exist, open or closed."""
    with core.store.read() as db:
        held = project_files.of_partition(db, partitions.find(db, scope))
    own = [(each.project, locating.location_of(core, each.folder).path) for each in held if each.is_workspace]
    try:
        return [WorkspaceFile(project, path) for project, path in own if system.exists(path)]
    except OSError as error:
        raise Storage(f"cannot reach the workspace file {error.filename}: {error.strerror}") from error


def write(core: Core, scope: str, project: str, text: str, revision: str | None = None) -> str:
    """Replace a workspace file's text, or make the file. With a `revision`, it is a conflict if it has moved on."""
    clean = Redactor(core).whole_file(text, keep_lines=False)
    return _edit(core, scope, project, partial(document.replace, new=clean), revision)


def merge(core: Core, scope: str, project: str, text: str, removed: Collection[str] = ()) -> str:
    """Add to a workspace file what the text has and it lacks, less the `removed` pieces. Returns the new revision."""
    clean = Redactor(core).whole_file(document.without_pieces(text, removed), keep_lines=False)

    def edit(old: str) -> document.Change:
        return document.replace(old, document.merge(document.without_pieces(old, removed), clean).text)

    return _edit(core, scope, project, edit)


def remove(core: Core, scope: str, project: str) -> None:
    with core.store.write() as db:
        for opened in project_files.of_project(db, partitions.find(db, scope), projects.family(db, project)):
            if opened.is_workspace:
                core.part(Workspaces).discard(db, opened)


def _edit(core: Core, scope: str, project: str, edit: Edit, revision: str | None = None) -> str:
    """A project that was closed stays so."""
    workspaces = core.part(Workspaces)
    with core.store.read() as db:
        place = Place(scope, partitions.find(db, scope), "named in a transfer", projects.family(db, project))
        held = project_files.of_project(db, place.partition, place.projects)
    closed = next((each for each in held if each.is_workspace and not each.is_open), None)
    opened = closed or workspaces.hold(place, None)
    return workspaces.edit(ProjectFile(opened, locating.location_of(core, opened.folder)), edit, revision)[1]
