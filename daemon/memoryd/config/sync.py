"""Settings of sync."""

from typing import Annotated

from msgspec import Meta

from memoryd.config.section import Section


class Sync(Section, frozen=True):
    remote: Annotated[str | None, Meta(description="Where to sync to: a `file://` or `s3://` URL.")] = None
