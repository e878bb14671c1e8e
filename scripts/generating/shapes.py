"""The protocol as it looks on the wire, in terms that no one language owns."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Scalar:
    kind: Literal["any", "null", "boolean", "integer", "number", "string", "time"]


@dataclass(frozen=True)
class Choice:
    """One of some strings. It has a `name` if the daemon's code gives it one."""

    values: tuple[str, ...]
    name: str | None = None


@dataclass(frozen=True)
class Tag:
    """The fixed value that tells the records of a union apart."""

    value: str | int


@dataclass(frozen=True)
class Array:
    item: Shape


@dataclass(frozen=True)
class Row:
    """An array with a type for each position."""

    items: tuple[Shape, ...]


@dataclass(frozen=True)
class Mapping:
    value: Shape


@dataclass(frozen=True)
class Either:
    members: tuple[Shape, ...]


@dataclass(eq=False)
class Record:
    """An object with named fields. It is `sent` if params hold it, and `received` if results or notifications do."""

    name: str
    cls: type
    doc: str
    omits_defaults: bool
    fields: list[Field] = field(default_factory=list, repr=False)
    sent: bool = False
    received: bool = False

    def may_lack(self, field: Field) -> bool:
        return field.unset or (not field.required and (self.sent or self.omits_defaults))


Shape = Scalar | Choice | Tag | Array | Row | Mapping | Either | Record
NULL = Scalar("null")


@dataclass(frozen=True)
class Field:
    """`default` is JSON. An `unset` field has none: leaving it out means something that no value does."""

    name: str
    shape: Shape
    required: bool = True
    unset: bool = False
    default: str | None = None
    doc: str = ""


@dataclass(frozen=True)
class Method:
    name: str
    doc: str
    params: Record
    result: Shape
    owner_only: bool
    long: bool
    action: str | None


@dataclass(frozen=True)
class Protocol:
    """`groups` holds the methods under the heading of their module."""

    groups: list[tuple[str, list[Method]]]
    notifications: dict[str, Shape]
    records: list[Record]
    choices: list[Choice]

    @property
    def methods(self) -> list[Method]:
        return [method for _, methods in self.groups for method in methods]


def leaves(shape: Shape) -> Iterator[Shape]:
    """What a shape is made of, without looking into records."""
    match shape:
        case Array(inner) | Mapping(inner):
            yield from leaves(inner)
        case Row(parts) | Either(parts):
            for part in parts:
                yield from leaves(part)
        case _:
            yield shape


def records_within(shapes: list[Shape]) -> set[Record]:
    found: set[Record] = set()
    waiting = list(shapes)
    while waiting:
        for leaf in leaves(waiting.pop()):
            if isinstance(leaf, Record) and leaf not in found:
                found.add(leaf)
                waiting += [each.shape for each in leaf.fields]
    return found


def without_null(shape: Shape) -> Shape:
    if not isinstance(shape, Either):
        return shape
    others = tuple(member for member in shape.members if member != NULL)
    return others[0] if len(others) == 1 else Either(others)
