"""docs/protocol.md: the opening, then every command, notification and shared type."""

from collections import Counter

from memoryd import document
from memoryd.dispatch.messages import MAX_VALUES
from memoryd.framing import MAX_FRAME
from memoryd.protocol import base
from scripts.generating import shapes
from scripts.generating.shapes import Array, Choice, Either, Field, Mapping, Method, Record, Row, Scalar, Shape, Tag
from scripts.generating.text import as_json, opening, page

_PLACE = frozenset(base.Placed.__struct_encode_fields__)


def render(protocol: shapes.Protocol) -> str:
    writer = _Writer(protocol)
    blocks = [
        opening(
            "protocol.md",
            frame=MAX_FRAME >> 20,
            json_values=f"{MAX_VALUES:,}",
            file=document.MAX_BYTES >> 20,
            text=base.MAX_TEXT >> 10,
            batch=f"{base.MAX_BATCH:,}",
            results=f"{base.MAX_RESULTS:,}",
            metadata=base.MAX_METADATA >> 10,
            depth=base.MAX_METADATA_DEPTH,
        ),
        "\n".join(f"- {title}: {', '.join(_link(each.name) for each in own)}" for title, own in protocol.groups),
    ]
    for title, methods in protocol.groups:
        blocks += [f"## {title}", *(block for method in methods for block in writer.command(method))]
    blocks.append("## Notifications")
    for name, shape in protocol.notifications.items():
        blocks += [f"### `{name}`", f"- **Params:** {writer.in_place(shape)}"]
    choices = [f"- **{each.name}**: {writer.type(Choice(each.values))}" for each in protocol.choices]
    blocks += ["## Types", "\n".join(sorted(choices))]
    for record in sorted(writer.shared, key=lambda record: record.name):
        blocks += [f"### {record.name}", writer.fields(record)]
    return page(blocks)


class _Writer:
    """A record that is used once is spelt out where it is used. The others are `shared`, and listed at the end."""

    def __init__(self, protocol: shapes.Protocol) -> None:
        outermost = [*(method.result for method in protocol.methods), *protocol.notifications.values()]
        inner = [each.shape for record in protocol.records for each in record.fields]
        inner += [shape for shape in outermost if not isinstance(shape, Record)]
        nested = {leaf for shape in inner for leaf in shapes.leaves(shape)}
        uses = Counter(outermost)
        self._commands = {method.params: method.name for method in reversed(protocol.methods)}
        self.shared = [
            record
            for record in protocol.records
            if record not in self._commands and (record in nested or (uses[record] > 1 and len(record.fields) > 3))
        ]

    def command(self, method: Method) -> list[str]:
        access = ["owner only" if method.owner_only else "any caller"]
        access += [f"action `{method.action}`"] if method.action else []
        access += ["long"] if method.long else []
        facts = [
            f"- **Access:** {', '.join(access)}",
            f"- **Params:** {self.fields(method.params)}",
            f"- **Result:** {self.in_place(method.result)}",
        ]
        return [f"### `{method.name}`", method.doc, "\n".join(facts)]

    def in_place(self, shape: Shape) -> str:
        return self.fields(shape) if isinstance(shape, Record) and shape not in self.shared else self.type(shape)

    def fields(self, record: Record) -> str:
        fields, parts = record.fields, []
        parents = [each for cls in record.cls.__mro__[1:] for each in self.shared if each.cls is cls]
        if parents:
            parts.append(f"All of {self.type(parents[0])}")
            fields = [each for each in fields if each not in parents[0].fields]
        elif issubclass(record.cls, base.Placed):
            parts.append("[place](#places)")
            fields = [each for each in fields if each.name not in _PLACE or each.required]
        parts += [self._field(record, each) for each in sorted(fields, key=record.may_lack)]
        notes = [record.doc] if record.cls is not base.Placed else []
        notes += [f"`{each.name}`: {each.doc}" for each in fields if each.doc]
        return " ".join(filter(None, [f"{', '.join(parts) or 'no fields'}.", *notes]))

    def type(self, shape: Shape) -> str:
        match shape:
            case Scalar(kind):
                return kind
            case Choice(values, name):
                return f"[{name}](#types)" if name else " | ".join(f"`{as_json(value)}`" for value in values)
            case Tag(value):
                return f"`{as_json(value)}`"
            case Array(item):
                inner = self.type(item)
                return f"({inner})\\[]" if " | " in inner else f"{inner}\\[]"
            case Row(items):
                return f"\\[{', '.join(map(self.type, items))}]"
            case Mapping(inside):
                return "object" if inside == Scalar("any") else f"object of {self.type(inside)}"
            case Either(members):
                return " | ".join(map(self.type, members))
            case Record() if shape in self._commands:
                return f"(params of {_link(self._commands[shape])})"
            case Record():
                return f"[{shape.name}](#{shape.name.lower()})"

    def _field(self, record: Record, field: Field) -> str:
        if not record.may_lack(field):
            return f"`{field.name}` {self.type(field.shape)}"
        if field.default == "null":
            return f"`{field.name}?` {self.type(shapes.without_null(field.shape))}"
        return f"`{field.name}?` {self.type(field.shape)}" + (f" = `{field.default}`" if field.default else "")


def _link(method: str) -> str:
    return f"[`{method}`](#{method.replace('/', '').lower()})"
