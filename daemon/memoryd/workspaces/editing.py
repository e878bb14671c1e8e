"""The changes that commands and features make to an open project's file. Each keeps secrets out of it."""

from typing import Any

from memoryd import document
from memoryd.core import Core
from memoryd.document.times import now
from memoryd.protocol.project_memory import EntryWritten, InitParams, Revised
from memoryd.workspaces.opening import Edit, ProjectFile, Workspaces
from memoryd.workspaces.secrets import Redactor


def append_entry(
    core: Core,
    file: ProjectFile,
    section: str,
    content: str,
    *,
    category: str | None = None,
    source: str | None = None,
    metadata: dict[str, Any] | None = None,
    timestamp: str | None = None,
    once: bool = False,
) -> EntryWritten:
    """With `once`, an entry of that section that says the same is left to stand for it."""
    clean = Redactor(core)
    section, content, category, source = clean(section), clean(content), clean(category), clean(source)
    metadata, timestamp = clean(metadata), timestamp or now()

    def edit(text: str) -> document.Change:
        layout = document.Layout(text)
        if once and (same := document.find_entry(layout, section, content)):
            return document.Change(text, [], same.id)
        return document.append_entry(
            layout, section, content, category=category, source=source, metadata=metadata, timestamp=timestamp
        )

    return _write_entry(core, file, edit, clean)


def update_entry(core: Core, file: ProjectFile, id: str, content: str, revision: str | None = None) -> EntryWritten:
    """The entry gets a new id."""
    clean = Redactor(core)
    content = clean(content)
    return _write_entry(core, file, lambda text: document.update_entry(text, id, content), clean, revision)


def remove_entry(core: Core, file: ProjectFile, id: str, revision: str | None = None) -> Revised:
    return Revised(revision=core.part(Workspaces).edit(file, lambda text: document.remove_entry(text, id), revision)[1])


def init(core: Core, file: ProjectFile, params: InitParams) -> Revised:
    """A new file with no title gets the project's name."""
    clean = Redactor(core)
    title, description, info = clean(params.title), clean(params.description), clean(params.info)
    name = file.opened.project if file.opened.is_workspace else file.location.path.parent.name

    def edit(text: str) -> document.Change:
        heading = title or (None if text.strip() else name)
        return document.init(text, title=heading, description=description, info=info, language=params.language)

    return _write(core, file, edit, clean)


def update_workflow(
    core: Core, file: ProjectFile, step: str, status: document.Status, timestamp: str | None
) -> Revised:
    clean = Redactor(core)
    step, timestamp = clean(step), timestamp or now()
    return _write(core, file, lambda text: document.update_workflow(text, step, status, timestamp), clean)


def record_params(core: Core, file: ProjectFile, params: dict[str, Any]) -> Revised:
    clean = Redactor(core)
    params, timestamp = clean(params), now()
    return _write(core, file, lambda text: document.record_params(text, params, timestamp), clean)


def _write(core: Core, file: ProjectFile, edit: Edit, clean: Redactor) -> Revised:
    return Revised(revision=core.part(Workspaces).edit(file, edit)[1], redacted=clean.count)


def _write_entry(
    core: Core, file: ProjectFile, edit: Edit, clean: Redactor, revision: str | None = None
) -> EntryWritten:
    change, revision = core.part(Workspaces).edit(file, edit, revision)
    assert change.id
    return EntryWritten(id=change.id, revision=revision, redacted=clean.count)
