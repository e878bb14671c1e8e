"""Settings of automatic capture."""

from typing import Annotated

from msgspec import Meta

from memoryd.config.section import Section


class Capture(Section, frozen=True):
    min_confidence: Annotated[float, Meta(ge=0, le=1, description="A sentence below this is not kept.")] = 0.5
