"""Reads the command table's msgspec types into shapes, and gives each record and choice a name of its own."""

import sys
import typing
from types import ModuleType
from typing import Any

from msgspec import NODEFAULT
from msgspec import inspect as mi

from memoryd.dispatch.table import Command, Mode, Table
from memoryd.protocol.base import Params, Result
from scripts.generating import shapes
from scripts.generating.shapes import Array, Choice, Either, Field, Mapping, Method, Record, Row, Scalar, Shape, Tag
from scripts.generating.text import as_json, one_line, pascal

# These modules come first, in the reference and in their claim to a type's name. The rest follow by name.
_LEADING = ("memories", "search", "partitions", "accounts", "bridge")
_RENAMED: dict[type, str] = {Params: "NoParams", Result: "Empty"}
# The names that TypeScript, Rust or the clients' own code use.
RESERVED = frozenset(
    {"Actions", "Array", "BTreeMap", "Box", "Client", "Commands", "Default", "Deserialize", "Error", "Event", "Into"}
    | {"Notifications", "Open", "Option", "Options", "Promise", "Result", "Self", "Serialize", "String", "Value", "Vec"}
)
_SCALARS: dict[type, Scalar] = {
    mi.AnyType: Scalar("any"),
    mi.RawType: Scalar("any"),
    mi.NoneType: Scalar("null"),
    mi.BoolType: Scalar("boolean"),
    mi.IntType: Scalar("integer"),
    mi.FloatType: Scalar("number"),
    mi.DateTimeType: Scalar("time"),
    **dict.fromkeys((mi.StrType, mi.BytesType, mi.ByteArrayType, mi.MemoryViewType, mi.UUIDType), Scalar("string")),
    **dict.fromkeys((mi.DateType, mi.TimeType, mi.TimeDeltaType, mi.DecimalType), Scalar("string")),
}
_PLAIN = {bool: Scalar("boolean"), int: Scalar("integer"), type(None): shapes.NULL}


def read(table: Table) -> shapes.Protocol:
    reader = _Reader()
    groups = []
    for module in sorted(table.modules, key=_rank):
        own = [each for each in table.commands.values() if each.handler.__module__ == module.__name__]
        if own:
            groups.append((one_line(module.__doc__).removesuffix("."), [reader.method(each) for each in own]))
    notifications = {name: reader.shape(mi.type_info(params)) for name, params in table.notifications.items()}
    protocol = shapes.Protocol(groups, notifications, list(reader.records.values()), list(reader.choices.values()))
    for record in shapes.records_within([method.params for method in protocol.methods]):
        record.sent = True
    for record in shapes.records_within([*(method.result for method in protocol.methods), *notifications.values()]):
        record.received = True
    return protocol


def free_name(wanted: str, prefix: str, taken: set[str]) -> str:
    """Claim the wanted name, or else one that starts with the prefix."""
    candidates = [wanted, prefix + wanted, *(f"{prefix}{wanted}{number}" for number in range(2, len(taken) + 3))]
    name = next(each for each in candidates if each not in taken)
    taken.add(name)
    return name


def description(info: mi.Type) -> str:
    """What `Meta(description=...)` says, on the type itself or on a member of its union."""
    if isinstance(info, mi.UnionType):
        return next(filter(None, map(description, info.types)), "")
    return one_line((info.extra_json_schema or {}).get("description")) if isinstance(info, mi.Metadata) else ""


def default_of(field: mi.Field) -> Any:
    return field.default if field.default_factory is NODEFAULT else field.default_factory()


class _Reader:
    def __init__(self) -> None:
        self.records: dict[Any, Record] = {}
        self.choices: dict[frozenset[str], Choice] = {}
        self._names = set(RESERVED)
        self._aliases: dict[frozenset[Any], tuple[str, tuple[str, ...], str]] = {}

    def method(self, command: Command) -> Method:
        params, result = map(self.shape, mi.multi_type_info([command.params, command.result]))
        assert isinstance(params, Record)
        long = command.mode is Mode.LONG
        return Method(command.name, one_line(command.doc), params, result, command.owner_only, long, command.action)

    def shape(self, info: mi.Type) -> Shape:
        match info:
            case mi.Metadata():
                return self.shape(info.type)
            case mi.LiteralType():
                return self._choice(info.values)
            case mi.EnumType():
                values = tuple(member.value for member in info.cls)
                self._aliases.setdefault(frozenset(values), (info.cls.__name__, values, info.cls.__module__))
                return self._choice(values)
            case mi.UnionType():
                return _either([self.shape(member) for member in info.types])
            case mi.CollectionType():
                return Array(self.shape(info.item_type))
            case mi.TupleType():
                return Row(tuple(map(self.shape, info.item_types)))
            case mi.DictType() | mi.FrozenDictType():
                return Mapping(self.shape(info.value_type))
            case mi.NamedTupleType() | mi.StructType(array_like=True):
                tag = getattr(info, "tag", None)
                return Row((*([] if tag is None else [Tag(tag)]), *(self.shape(each.type) for each in info.fields)))
            case mi.StructType() | mi.DataclassType() | mi.TypedDictType():
                return self.records.get(info.cls) or self._record(info)
        if type(info) not in _SCALARS:
            raise TypeError(f"{info} has no form in JSON that a client could know")
        return _SCALARS[type(info)]

    def _record(self, info: mi.StructType | mi.DataclassType | mi.TypedDictType) -> Record:
        cls: Any = typing.get_origin(info.cls) or info.cls
        for base in cls.__mro__:
            self._note_aliases(base.__module__)
        name = self._claim(_RENAMED.get(cls) or pascal(cls.__name__), cls.__module__)
        doc = "" if cls in _RENAMED else one_line(vars(cls).get("__doc__"))
        omits = isinstance(info, mi.StructType) and cls.__struct_config__.omit_defaults
        # A dataclass without a docstring gets its signature as one.
        record = self.records[info.cls] = Record(name, cls, "" if doc.startswith(f"{cls.__name__}(") else doc, omits)
        if isinstance(info, mi.StructType) and info.tag_field and info.tag is not None:
            record.fields.append(Field(info.tag_field, Tag(info.tag)))
        record.fields += map(self._field, info.fields)
        return record

    def _field(self, info: mi.Field) -> Field:
        default = default_of(info)
        # A factory that makes ids or times has no one default to print.
        printed = None if default is NODEFAULT or default != default_of(info) else as_json(default)
        unset = not info.required and default is NODEFAULT
        return Field(info.encode_name, self.shape(info.type), info.required, unset, printed, description(info.type))

    def _choice(self, values: tuple[Any, ...]) -> Shape:
        words = tuple(value for value in values if isinstance(value, str))
        key = frozenset(words)
        if key in self._aliases and key not in self.choices:
            name, ordered, module = self._aliases[key]
            self.choices[key] = Choice(ordered, self._claim(name, module))
        others: list[Shape] = [_PLAIN[type(value)] for value in values if not isinstance(value, str)]
        return _either([self.choices.get(key, Choice(words)), *others] if words else others)

    def _note_aliases(self, module: str) -> None:
        for name, value in vars(sys.modules[module]).items():
            if typing.get_origin(value) is typing.Literal:
                values = typing.get_args(value)
                self._aliases.setdefault(frozenset(values), (pascal(name), values, module))

    def _claim(self, name: str, module: str) -> str:
        return free_name(name, pascal(module.rpartition(".")[2]), self._names)


def _either(members: list[Shape]) -> Shape:
    flat = [each for one in members for each in (one.members if isinstance(one, Either) else [one])]
    choices = [each for each in flat if isinstance(each, Choice)]
    if len(choices) > 1:
        merged = Choice(tuple(dict.fromkeys(value for each in choices for value in each.values)))
        flat = [merged if isinstance(each, Choice) else each for each in flat]
    # A reader that tries each member in turn would take a whole number for a float.
    ordered = sorted(dict.fromkeys(flat), key=lambda member: (member == shapes.NULL, member == Scalar("number")))
    return ordered[0] if len(ordered) == 1 else Either(tuple(ordered))


def _rank(module: ModuleType) -> tuple[int, str]:
    name = module.__name__.rpartition(".")[2]
    return _LEADING.index(name) if name in _LEADING else len(_LEADING), name
