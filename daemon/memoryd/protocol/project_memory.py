"""The params and results of the commands on a project's memory file."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from memoryd.protocol.base import Count, Key, Label, Placed, Result, check_metadata, check_text

StepStatus = Literal["pending", "in_progress", "completed", "skipped", "failed"]
# It stays text, so that it reads back as it was given.
Timestamp = Annotated[str, Meta(min_length=1, max_length=64, description="RFC 3339.")]


class ProjectPath(Result, kw_only=True):
    project_id: str
    path: str


class ProjectChanged(ProjectPath, kw_only=True):
    revision: str


class OpenProject(ProjectPath, kw_only=True):
    """`root` is null for a workspace file. `files` counts the nested ones too."""

    root: str | None
    files: int


class OpenProjects(Result, kw_only=True):
    projects: list[OpenProject]


class Revised(Result, kw_only=True):
    """`redacted` counts the secrets that were kept out of the file."""

    revision: str
    redacted: int = 0


class EntryWritten(Revised, kw_only=True):
    id: str


class ProjectEntry(Result, kw_only=True):
    id: str
    content: str
    category: str | None
    source: str | None
    metadata: dict[str, Any]
    timestamp: str | None
    line: int


class ProjectSection(Result, kw_only=True):
    name: str
    kind: Literal["info", "preferences", "choices", "workflow", "params", "custom"]
    protected: bool
    entries: list[ProjectEntry]
    line: int


class WorkflowStep(Result, kw_only=True):
    step: str
    status: StepStatus
    timestamp: str | None


class ParamsSnapshot(Result, kw_only=True):
    timestamp: str
    params: dict[str, Any]


class ProjectMemory(ProjectChanged, kw_only=True):
    """`updatedAt` is null while there is no file. `problem` says why the file cannot be written to."""

    title: str
    description: str
    info: dict[str, Any]
    updated_at: str | None
    sections: list[ProjectSection]
    workflow: list[WorkflowStep]
    params: list[ParamsSnapshot]
    problem: str | None = None


class InitParams(Placed, kw_only=True):
    title: Label | None = None
    description: str | None = None
    info: dict[str, Any] | None = None
    language: Literal["en", "zh"] | None = None

    def __post_init__(self) -> None:
        check_text("description", self.description or "")
        check_metadata("info", self.info or {})


class AppendEntryParams(Placed, kw_only=True):
    section: Label
    content: str
    category: Label | None = None
    source: Label | None = None
    metadata: dict[str, Any] | None = None
    timestamp: Timestamp | None = None

    def __post_init__(self) -> None:
        check_text("content", self.content)
        check_metadata("metadata", self.metadata or {})


class EntryParams(Placed, kw_only=True):
    id: Key
    revision: Key | None = None


class UpdateEntryParams(EntryParams, kw_only=True):
    content: str

    def __post_init__(self) -> None:
        check_text("content", self.content)


class WorkflowParams(Placed, kw_only=True):
    step: Label
    status: StepStatus
    timestamp: Timestamp | None = None


class RecordParams(Placed, kw_only=True):
    params: dict[str, Any]

    def __post_init__(self) -> None:
        check_metadata("params", self.params)


class SummaryParams(Placed, kw_only=True):
    max_tokens: Count = 2000


class ProjectSummary(Result, kw_only=True):
    text: str


class PruneParams(Placed, kw_only=True):
    older_than: Timestamp
    sections: Annotated[list[Label], Meta(max_length=256)] = []
    dry_run: bool = False


class Pruned(Result, kw_only=True):
    removed: list[str]
