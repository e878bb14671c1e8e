"""docs/configuration.md: the opening, then a table for each section of `config.toml`."""

from collections.abc import Iterator

from msgspec import NODEFAULT
from msgspec import inspect as mi

from scripts.generating.reading import default_of, description
from scripts.generating.text import as_json, opening, page

_NAMES = {mi.BoolType: "true or false", mi.IntType: "integer", mi.FloatType: "number", mi.DictType: "table"}
_BOUNDS = {"gt": ">", "ge": "≥", "lt": "<", "le": "≤"}


def render(config: type) -> str:
    blocks = [opening("configuration.md")]
    for header, keys in sections(config):
        rows = [f"| `{key.encode_name}` | {_type(key.type)} | {_default(key)} | {_meaning(key)} |" for key in keys]
        blocks += [f"## `{header}`", "\n".join(["| Key | Value | Default | Meaning |", "|---|---|---|---|", *rows])]
    return page(blocks)


def sections(config: type) -> Iterator[tuple[str, list[mi.Field]]]:
    """Each TOML table's header, with the keys that hold plain values."""
    return _tables(mi.type_info(config), "", "{}")


def _tables(info: mi.Type, path: str, brackets: str) -> Iterator[tuple[str, list[mi.Field]]]:
    match info:
        case mi.Metadata():
            yield from _tables(info.type, path, brackets)
        case mi.UnionType():
            for member in info.types:
                yield from _tables(member, path, brackets)
        case mi.CollectionType():
            yield from _tables(info.item_type, path, "[[{}]]")
        case mi.DictType():
            yield from _tables(info.value_type, f"{path}.NAME", brackets)
        case mi.StructType():
            inner = [list(_tables(key.type, f"{path}.{key.encode_name}".lstrip("."), "[{}]")) for key in info.fields]
            if keys := [key for key, tables in zip(info.fields, inner, strict=True) if not tables]:
                yield brackets.format(path or "top level"), keys
            yield from (table for tables in inner for table in tables)


def _type(info: mi.Type) -> str:
    match info:
        case mi.Metadata():
            return _type(info.type)
        case mi.UnionType():
            return " or ".join(_type(member) for member in info.types if not isinstance(member, mi.NoneType))
        case mi.LiteralType():
            return ", ".join(f"`{as_json(value)}`" for value in info.values)
        case mi.EnumType():
            return ", ".join(f"`{as_json(member.value)}`" for member in info.cls)
        case mi.CollectionType():
            return f"list of {_type(info.item_type)}"
    bounds = [f"{sign} {bound}" for name, sign in _BOUNDS.items() if (bound := getattr(info, name, None)) is not None]
    return f"{_NAMES.get(type(info), 'string')} {', '.join(bounds)}".strip()


def _default(key: mi.Field) -> str:
    if key.required:
        return "required"
    default = default_of(key)
    return "none" if default is None or default is NODEFAULT else f"`{as_json(default)}`".replace("|", "\\|")


def _meaning(key: mi.Field) -> str:
    return description(key.type).replace("|", "\\|")
