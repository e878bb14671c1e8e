"""Settings of the HTTP listener, and of the upstream that the proxy forwards to."""

from typing import Annotated

from msgspec import Meta

from memoryd.config.section import Section


class Http(Section, frozen=True):
    port: Annotated[
        Annotated[int, Meta(ge=1, le=65535)] | None, Meta(description="The listener's port on the loopback address.")
    ] = None


class Proxy(Section, frozen=True):
    upstream: Annotated[str | None, Meta(description="The base URL of an OpenAI-compatible API.")] = None
