"""Settings of project memory."""

from typing import Annotated

from msgspec import Meta

from memoryd.config.section import Section


class Projects(Section, frozen=True):
    file_name: Annotated[str, Meta(min_length=1, description="The name of a project's memory file.")] = "AGENTS.md"
