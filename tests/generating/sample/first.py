"""First things"""

import enum
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, TypedDict

from msgspec import UNSET, Meta, Raw, UnsetType

from memoryd.dispatch.table import Mode, command
from memoryd.protocol.base import Params, Result


class Colour(enum.Enum):
    RED = "red"
    SELF = "self"
    THREE = "3d"


class Leaf(Params, tag="leaf"):
    weight: float | int


class Branch(Params, tag="branch"):
    left: Leaf | Branch
    more: list[Branch] = []
    next: Branch | None = None


class Point(NamedTuple):
    x: int
    label: str


class Extras(TypedDict):
    note: NotRequired[str]


@dataclass
class Option:
    day: date


class Page(Params, rename={"source": "from", "dashed": "x-y", "me": "self", "run_id": "runId"}):
    """Ends a comment: */"""

    type: Annotated[str, Meta(description="A keyword in Rust.")]
    source: Colour
    tree: Leaf | Branch
    needed: str | None
    run_id: str | None = None
    dashed: int | None = 5
    me: str | UnsetType | None = UNSET
    anything: Any = UNSET
    mixed: Literal["all", "in_progress", 1, None] = "all"
    either: str | list[str] | dict[str, bool] | None = None
    point: Point | None = None
    single: tuple[int] | None = None
    counts: dict[int, set[str]] = {}
    extras: Extras | None = None
    option: Option | None = None


class Blob(Result):
    data: bytes
    raw: Raw


@command("first/echo", Mode.FREE, action="first.echo")
def echo(call, params: Page) -> Page:
    """Give the params back."""


@command("move", Mode.LONG, owner_only=True)
def blobs(call, params: Params) -> list[Blob] | None:
    """List the blobs."""
