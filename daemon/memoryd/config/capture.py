"""Settings of automatic capture."""

from typing import Annotated

from msgspec import Meta

from memoryd.config.section import Section

_Keyword = Annotated[str, Meta(pattern=r"\S")]


class Capture(Section, frozen=True):
    min_confidence: Annotated[float, Meta(ge=0, le=1, description="A sentence or event below this is not kept.")] = 0.5
    auto_tag: Annotated[bool, Meta(description="Whether captured memories are tagged by keywords and plug-ins.")] = True
    tag_keywords: Annotated[
        dict[str, list[_Keyword]], Meta(description='More keywords for each tag, such as `billing = ["invoice"]`.')
    ] = {}
    event_window_seconds: Annotated[
        int, Meta(ge=0, le=10**9, description="An event that is repeated within this time is one event.")
    ] = 3600
    max_per_project: Annotated[
        int, Meta(ge=1, description="A project's captured memories beyond this are archived, the least useful first.")
    ] = 1000
    max_per_partition: Annotated[int, Meta(ge=1, description="The same cap, for a whole partition.")] = 10_000
    redact_secrets: Annotated[
        bool,
        Meta(description="Whether keys, tokens and passwords are replaced with `[REDACTED]` in all that is stored."),
    ] = True
