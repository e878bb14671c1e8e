"""Settings of the daemon itself, the embedding model and search."""

from typing import Annotated, Literal

from msgspec import Meta

from memoryd.config.section import Section, require_path
from memoryd.embedding import DEFAULT_MODEL


class Daemon(Section, frozen=True):
    idle_minutes: Annotated[
        float, Meta(gt=0, description="A daemon started on demand exits after this long with no client and no work.")
    ] = 60
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], Meta(description="How much goes into `daemon.log`.")
    ] = "info"


class Embedding(Section, frozen=True):
    model: Annotated[
        str,
        Meta(min_length=1, description="A hub id, or a folder (starting with `/`, `~` or `.`). A change re-embeds."),
    ] = DEFAULT_MODEL
    auto_prepare: Annotated[bool, Meta(description="Download the model by itself at first need.")] = True

    def __post_init__(self) -> None:
        require_path("model", self.model)


class Search(Section, frozen=True):
    backend: Annotated[
        Literal["sqlite-vec", "light"],
        Meta(description="What compares vectors. `light` also serves whenever sqlite-vec cannot run."),
    ] = "sqlite-vec"
    cached_memories: Annotated[
        int, Meta(gt=0, description="How many memories the indexes in RAM may cover, besides the largest partition.")
    ] = 250_000
