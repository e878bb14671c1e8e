"""Settings of sync. What `memoryd sync setup` stored takes their place."""

from typing import Annotated

from msgspec import Meta

from memoryd.config.section import Section


class Sync(Section, frozen=True):
    remote: Annotated[str | None, Meta(description="Where to sync to: a `file://` or `s3://` URL.")] = None
    interval_minutes: Annotated[
        float,
        Meta(ge=0, description="Sync by itself this often, which keeps the daemon running. 0 is on request only."),
    ] = 0
    endpoint: Annotated[str | None, Meta(description="The URL of an S3-compatible service other than AWS.")] = None
    region: Annotated[str | None, Meta(description="The bucket's region, if it is not `us-east-1`.")] = None
    access_key_id: Annotated[str | None, Meta(description="The id of the bucket's access key.")] = None
    secret_access_key: Annotated[str | None, Meta(description="The secret of that key.")] = None
    session_token: Annotated[str | None, Meta(description="The token that belongs to a temporary key.")] = None
