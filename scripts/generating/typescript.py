"""The Node client's types."""

from scripts.generating.shapes import Array, Choice, Either, Mapping, Method, Protocol, Record, Row, Scalar, Shape, Tag
from scripts.generating.text import NOTICE, as_json, page, wrapped

_SCALARS = {"any": "unknown", "integer": "number", "time": "string"}
_OPEN = """/** One of these values, or one that only a newer daemon knows. */
export type Open<Known extends string> = Known | (string & {});"""


def render(protocol: Protocol) -> str:
    commands = [line for method in protocol.methods for line in _command(method)]
    actions = [f"  {as_json(each.action)}: Commands[{as_json(each.name)}];" for each in protocol.methods if each.action]
    methods = [f"  [{as_json(each.action)}, {as_json(each.name)}]," for each in protocol.methods if each.action]
    heard = [f"  {_key(name)}: {_type(shape, True)};" for name, shape in protocol.notifications.items()]
    return page(
        [
            f"// {NOTICE}",
            _interface("Commands", "The params and the result of each command.", commands),
            _interface("Actions", "The commands by their names under `host_bridge_action`.", actions),
            _interface("Notifications", "The params of each notification.", heard),
            "\n".join(["export const ACTIONS: ReadonlyMap<string, keyof Commands> = new Map([", *methods, "]);"]),
            _OPEN,
            *(f"export type {each.name} = {_type(Choice(each.values), False)};" for each in protocol.choices),
            *map(_record, protocol.records),
        ]
    )


def _command(method: Method) -> list[str]:
    doc = method.doc + (" For the owner only." if method.owner_only else "")
    types = f"params: {method.params.name}; result: {_type(method.result, True)}"
    return [*_comment(doc, "  "), f"  {_key(method.name)}: {{ {types} }};"]


def _record(record: Record) -> str:
    if record.sent and not record.fields:
        # An empty interface would accept any object.
        return f"export type {record.name} = {{ [key: string]: never }};"
    lines = []
    for field in record.fields:
        default = f" Default: `{field.default}`." if record.sent and field.default not in (None, "null") else ""
        mark = "?" if record.may_lack(field) else ""
        lines += _comment((field.doc + default).strip(), "  ")
        lines.append(f"  {_key(field.name)}{mark}: {_type(field.shape, record.received)};")
    return _interface(record.name, record.doc, lines)


def _type(shape: Shape, received: bool) -> str:
    match shape:
        case Scalar(kind):
            return _SCALARS.get(kind, kind)
        case Choice(values, name):
            known = name or " | ".join(map(as_json, values))
            return f"Open<{known}>" if received else known
        case Tag(value):
            return as_json(value)
        case Array(item):
            inner = _type(item, received)
            return f"({inner})[]" if " | " in inner else f"{inner}[]"
        case Row(items):
            return f"[{', '.join(_type(item, received) for item in items)}]"
        case Mapping(inside):
            return f"{{ [key: string]: {_type(inside, received)} }}"
        case Either(members):
            return " | ".join(dict.fromkeys(_type(member, received) for member in members))
        case Record():
            return shape.name


def _interface(name: str, doc: str, lines: list[str]) -> str:
    return "\n".join([*_comment(doc, ""), f"export interface {name} {{", *lines, "}"])


def _comment(doc: str, indent: str) -> list[str]:
    lines = wrapped(doc.replace("*/", "*\\/"), f"{indent} * ")
    if len(lines) > 1:
        return [f"{indent}/**", *lines, f"{indent} */"]
    return [f"{indent}/** {line.removeprefix(f'{indent} * ')} */" for line in lines]


def _key(name: str) -> str:
    return name if name.isidentifier() else as_json(name)
