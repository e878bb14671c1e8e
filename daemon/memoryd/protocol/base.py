"""What all commands share: the bases of params and results, ids, limits, and the fields that name a place."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from memoryd.errors import Limit

MAX_TEXT = 256 << 10
MAX_BATCH = 1000
MAX_RESULTS = 1000
MAX_METADATA = 64 << 10
MAX_METADATA_DEPTH = 32

_ID = r"(?!\.)[\w.@\u0300-\u036f\u0900-\u0eff-]{1,128}"
_SCOPE = re.compile(rf"host:{_ID}|(?:user|local):{_ID}(?:/domain:{_ID})?")

Id = Annotated[str, Meta(pattern=rf"^{_ID}\Z")]
Scope = Annotated[str, Meta(pattern=rf"^(?:{_SCOPE.pattern})\Z")]
Key = Annotated[str, Meta(min_length=1, max_length=512)]
Label = Annotated[str, Meta(max_length=1024)]
Folder = Annotated[str, Meta(min_length=1, max_length=4096)]
Time = Annotated[datetime, Meta(tz=True)]
Count = Annotated[int, Meta(ge=1)]
Level = Literal["global", "project", "session"]

# What a user reads in place of each pattern, when a value does not match it.
EXPLANATIONS = {
    rf"^{_ID}\Z": "an id: 1 to 128 letters, digits and `_-.@`, not starting with a dot",
    rf"^(?:{_SCOPE.pattern})\Z": "a partition: user:ID, local:ID, host:ID, user:ID/domain:ID or local:ID/domain:ID",
}


class Params(msgspec.Struct, rename="camel", kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """No fields."""


class Result(msgspec.Struct, rename="camel", kw_only=True):
    """No fields."""


class Placed(Params, kw_only=True):
    """The fields that say where a command reads or writes."""

    memory_scope: Scope | None = None
    project_id: Id | None = None
    root: Folder | None = None
    session_id: Key | None = None
    run_id: Key | None = None


class Tracked(Params, kw_only=True):
    """Params of a long command, which reports `$/progress` under the token if one is given."""

    work_done_token: int | str | None = None


def is_scope(value: object) -> bool:
    return isinstance(value, str) and _SCOPE.fullmatch(value) is not None


def check_text(field: str, text: str) -> None:
    if len(text) * 4 > MAX_TEXT and (len(text) > MAX_TEXT or len(text.encode()) > MAX_TEXT):
        raise Limit(f"`{field}` may hold {MAX_TEXT >> 10} KiB at most")


def check_time(field: str, time: object) -> None:
    """A time at the very edge of the calendar cannot be given in other zones."""
    if isinstance(time, datetime) and time.tzinfo and time.year in (datetime.min.year, datetime.max.year):
        try:
            time.astimezone(UTC)
        except OverflowError:
            raise ValueError(f"`{field}` is out of range") from None


def check_count(field: str, count: int, most: int) -> None:
    if count > most:
        raise Limit(f"`{field}` is limited to {most:,}, and is {count:,}")


def check_metadata(field: str, value: dict[str, Any]) -> None:
    if len(msgspec.json.encode(value)) > MAX_METADATA:
        raise Limit(f"`{field}` may hold {MAX_METADATA >> 10} KiB at most")
    layer: list[Any] = [value]
    for _ in range(MAX_METADATA_DEPTH):
        children = (child for each in layer for child in (each.values() if isinstance(each, dict) else each))
        layer = [child for child in children if isinstance(child, dict | list)]
        if not layer:
            return
    raise Limit(f"`{field}` may be nested {MAX_METADATA_DEPTH} levels deep at most")
