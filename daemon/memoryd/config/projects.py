"""Settings of project memory."""

from typing import Annotated

from msgspec import Meta

from memoryd.config.section import Section, require_path


class Projects(Section, frozen=True):
    file_name: Annotated[
        str, Meta(pattern=r"^(?!\.\.?\Z)[^/\x00]+\Z", description="The name of a project's memory file.")
    ] = "AGENTS.md"
    workspaces: Annotated[
        str,
        Meta(min_length=1, description="The folder for the files of projects that have no root, relative to the home."),
    ] = "workspaces"
    allow_outside_links: Annotated[
        bool, Meta(description="Read and write a memory file that is a symlink leading out of its project.")
    ] = False

    def __post_init__(self) -> None:
        require_path("workspaces", self.workspaces)
