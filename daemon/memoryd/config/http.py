"""Settings of the HTTP listener, and of the upstream that the proxy forwards to."""

from typing import Annotated
from urllib.parse import urlsplit

from msgspec import Meta

from memoryd.config.section import Section


class Http(Section, frozen=True):
    port: Annotated[
        Annotated[int, Meta(ge=1, le=65535)] | None,
        Meta(description="The listener's port on the loopback address. Without it, a free one is chosen and kept."),
    ] = None
    page_idle_minutes: Annotated[
        float, Meta(gt=0, description="How long a link to the page lasts, and a sign-in once its tab is closed.")
    ] = 10


class Proxy(Section, frozen=True):
    upstream: Annotated[
        str | None, Meta(description="The base URL of an OpenAI-compatible API, such as `http://127.0.0.1:11434/v1`.")
    ] = None
    api_key: Annotated[str | None, Meta(description="The upstream's key, if it needs one.")] = None
    model: Annotated[
        str | None, Meta(description="The model for `chat` and `summarize-commit`, where the caller names none.")
    ] = None
    inject: Annotated[bool, Meta(description="Add relevant memories to the prompts that pass through `/v1`.")] = False
    max_tokens: Annotated[int, Meta(gt=0, description="How much memory one prompt may get.")] = 800
    via: Annotated[str | None, Meta(description="The URL of an HTTP proxy through which to reach the upstream.")] = None

    def __post_init__(self) -> None:
        for name, url in (("upstream", self.upstream), ("via", self.via)):
            if url is not None and not _is_web_address(url):
                raise ValueError(f"`{name}` must be an http:// or https:// URL")
        if self.upstream and "@" in urlsplit(self.upstream).netloc:
            raise ValueError("`upstream` must hold no user name or password: put the key into `api_key`")
        if self.api_key and not (self.api_key.isascii() and self.api_key.strip().isprintable()):
            raise ValueError("`api_key` must be one line of ASCII characters")


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
