"""Project memory"""

from pathlib import Path

import msgspec

from memoryd import document
from memoryd.capture import rewording
from memoryd.capture.mirroring import Mirroring
from memoryd.dispatch.call import Call
from memoryd.dispatch.table import Mode, command
from memoryd.errors import NotFound
from memoryd.protocol.base import Placed
from memoryd.protocol.project_memory import (
    AppendEntryParams,
    EntryParams,
    EntryWritten,
    InitParams,
    OpenProject,
    OpenProjects,
    ProjectChanged,
    ProjectMemory,
    ProjectPath,
    ProjectSummary,
    Pruned,
    PruneParams,
    RecordParams,
    Revised,
    SummaryParams,
    UpdateEntryParams,
    WorkflowParams,
)
from memoryd.store import project_files, projects
from memoryd.workspaces import editing, locating
from memoryd.workspaces.opening import ProjectFile, Workspaces
from memoryd.workspaces.secrets import Redactor

PARTS = (Workspaces,)
NOTIFICATIONS = {"project_memory_changed": ProjectChanged}


@command("project_memory_open", Mode.FREE, action="project.open")
def open_project(call: Call, params: Placed) -> ProjectPath:
    """Watch and index a project's memory file, and those nested in it, from now on and across restarts. It writes
    nothing. This connection gets `project_memory_changed` after every change. `root` selects a worktree's file; a
    `projectId` with no root has a workspace file in the home. Every command below opens the project if need be."""
    path = _open(call).location.path
    return ProjectPath(project_id=call.place.projects[0], path=str(path))


@command("project_memory_close", Mode.FREE, action="project.close")
def close_project(call: Call, params: Placed) -> ProjectPath:
    """Stop watching a project, and take its text out of search once no other connection has it open. The file stays."""
    with call.core.store.read() as db:
        held = project_files.of_project(db, call.place.partition, call.place.projects)
    held = [each for each in held if locating.may_reach(call.caller, each)]
    gone = [each for each in held if not each.is_workspace and not Path(each.folder).is_dir()]
    for opened in gone:
        call.core.part(Workspaces).release(opened, call.peer)
    folder = locating.folder_of(call.core, call.caller, call.place) or next((each.folder for each in gone), None)
    if folder is None:
        raise NotFound("no project with that `projectId` was opened")
    for opened in held:
        if opened.folder == folder:
            call.core.part(Workspaces).release(opened, call.peer)
    return ProjectPath(project_id=call.place.projects[0], path=str(locating.location_of(call.core, folder).path))


@command("project_memory_list", Mode.READ, action="project.list")
def list_projects(call: Call, params: Placed) -> OpenProjects:
    """List the open projects of a partition. A confined client sees those within its roots."""
    return OpenProjects(
        projects=[
            OpenProject(
                project_id=projects.family(call.db, opened.project)[0],
                path=str(locating.location_of(call.core, opened.folder).path),
                root=None if opened.is_workspace else opened.folder,
                files=call.core.part(Workspaces).count_files(opened),
            )
            for opened in project_files.of_partition(call.db, call.place.partition)
            if opened.is_open and locating.may_reach(call.caller, opened)
        ]
    )


@command("project_memory_init", Mode.FREE, action="project.init")
def init(call: Call, params: InitParams) -> Revised:
    """Create the file, or add the managed sections that it lacks. Nothing is replaced. Once the owner has done this in
    a root, captured preferences and choices are appended to its file."""
    file = _open(call)
    revised = editing.init(call.core, file, params)
    if call.caller.is_owner and not file.opened.is_workspace:
        with call.core.store.write() as db:
            project_files.mark_initialised(db, file.opened.folder, file.opened.project)
    return revised


@command("project_memory_get", Mode.FREE, action="project.get")
def get(call: Call, params: Placed) -> ProjectMemory:
    """Read the file as it is on disk. Lines count from 1. A missing file reads as an empty one."""
    location = _open(call).location
    file = location.read()
    fields = msgspec.to_builtins(document.parse(file.text, file.updated_at))
    fields.update(projectId=call.place.project, path=str(location.path), revision=file.revision, problem=file.problem)
    return msgspec.convert(fields, ProjectMemory)


@command("project_memory_append_entry", Mode.FREE, action="project.append_entry")
def append_entry(call: Call, params: AppendEntryParams) -> EntryWritten:
    """Add an entry to `preferences`, `choices` or any heading, which is created if it is missing."""
    return editing.append_entry(
        call.core,
        _open(call),
        params.section,
        params.content,
        category=params.category,
        source=params.source,
        metadata=params.metadata,
        timestamp=params.timestamp,
    )


@command("project_memory_update_entry", Mode.FREE, action="project.update_entry")
def update_entry(call: Call, params: UpdateEntryParams) -> EntryWritten:
    """Replace an entry's content, which gives it a new id. A `revision` that is out of date is a conflict."""
    file = _open(call)
    with call.core.part(Mirroring).paused():
        written = editing.update_entry(call.core, file, params.id, params.content, params.revision)
        rewording.entry_updated(call.core, call.caller, file.opened, params.id, written.id, params.content)
    return written


@command("project_memory_remove_entry", Mode.FREE, action="project.remove_entry")
def remove_entry(call: Call, params: EntryParams) -> Revised:
    """Remove an entry. A `revision` that is out of date is a conflict."""
    file = _open(call)
    with call.core.part(Mirroring).paused():
        revised = editing.remove_entry(call.core, file, params.id, params.revision)
        rewording.entry_removed(call.core, file.opened, params.id)
    return revised


@command("project_memory_update_workflow", Mode.FREE, action="project.update_workflow")
def update_workflow(call: Call, params: WorkflowParams) -> Revised:
    """Set the status of a step in the workflow table, or add the step. It is a `conflict` if `step` could mean several
    rows; the error lists their full names, such as `Backend / Tests`."""
    return editing.update_workflow(call.core, _open(call), params.step, params.status, params.timestamp)


@command("project_memory_record_params", Mode.FREE, action="project.record_params")
def record_params(call: Call, params: RecordParams) -> Revised:
    """Add a dated snapshot of parameters."""
    return editing.record_params(call.core, _open(call), params.params)


@command("project_memory_summary", Mode.FREE, action="project.summary")
def summary(call: Call, params: SummaryParams) -> ProjectSummary:
    """Give the file as Markdown for a prompt, within a budget. Preferences, choices and steps go first."""
    text = Redactor(call.core).whole_file(_open(call).location.read().text)
    return ProjectSummary(text=document.summary(text, params.max_tokens))


@command("project_memory_prune", Mode.FREE, action="project.prune")
def prune(call: Call, params: PruneParams) -> Pruned:
    """Remove parameter snapshots from before `olderThan`, and such dated entries of the named `sections`. Nothing
    under a `[protected]` heading is removed."""
    file = _open(call)

    def edit(text: str) -> document.Change:
        return document.prune(text, params.older_than, params.sections)

    change = edit(file.location.read().text) if params.dry_run else call.core.part(Workspaces).edit(file, edit)[0]
    return Pruned(removed=change.removed)


def _open(call: Call) -> ProjectFile:
    return call.core.part(Workspaces).open(call.caller, call.place, call.peer)
