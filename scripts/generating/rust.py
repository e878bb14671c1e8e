"""The Rust client's types, and a method of its `Client` for each command."""

import re

from scripts.generating import shapes
from scripts.generating.reading import RESERVED, free_name
from scripts.generating.shapes import Array, Choice, Either, Field, Mapping, Method, Record, Row, Scalar, Shape, Tag
from scripts.generating.text import NOTICE, as_json, page, pascal, snake, wrapped

_HEAD = f"""//! The params and results of every command.
// {NOTICE}
#![allow(clippy::enum_variant_names, clippy::large_enum_variant, clippy::too_many_arguments, clippy::type_complexity)]
#![allow(clippy::doc_lazy_continuation, clippy::upper_case_acronyms)]

use serde::{{Deserialize, Serialize}};
use serde_json::Value;
use std::collections::BTreeMap;

use crate::{{Client, Result}};"""
_PRESENT = """/// Tells a field that is null from one that is absent.
#[allow(dead_code)]
fn present<'de, T: Deserialize<'de>, D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}"""
_SCALARS = {"any": "Value", "null": "()", "boolean": "bool", "integer": "i64", "number": "f64"}
_KEYWORD = re.compile(
    "abstract|as|async|await|become|box|break|const|continue|do|dyn|else|enum|extern|false|final|fn|for|gen|if|impl|in"
    "|let|loop|macro|match|mod|move|mut|override|priv|pub|ref|return|static|struct|trait|true|try|type|typeof|unsafe"
    "|unsized|use|virtual|where|while|yield"
)
_DERIVES = "Clone, Debug, PartialEq, Serialize, Deserialize"
_NEWER = "    /// What only a newer daemon knows."


def render(protocol: shapes.Protocol) -> str:
    types = _Types(protocol)
    structs = [types.struct(record) for record in protocol.records]
    methods = "\n\n".join(_method(each, types.of(each.result, pascal(each.name))) for each in protocol.methods)
    events = []
    for name, shape in protocol.notifications.items():
        events += [f"    #[serde(rename = {as_json(name)})]", f"    {pascal(name)}({types.of(shape, pascal(name))}),"]
    event = ["/// A notification, in its type.", f"#[derive({_DERIVES})]", "#[non_exhaustive]"]
    event += ['#[serde(tag = "method", content = "params")]', "pub enum Event {", *events, "}"]
    pairs = [f"    ({as_json(each.action)}, {as_json(each.name)})," for each in protocol.methods if each.action]
    actions = ["/// Each name under `host_bridge_action`, with its command.", "pub const ACTIONS: &[(&str, &str)] = &["]
    tables = ["\n".join([*actions, *pairs, "];"]), "\n".join(event)]
    return page([_HEAD, f"impl Client {{\n{methods}\n}}", *tables, *structs, *types.enums, _PRESENT])


def _method(method: Method, result: str) -> str:
    doc = method.doc + (" For the owner only." if method.owner_only else "")
    params = method.params.name
    takes, passes = (f", params: &{params}", "params") if method.params.fields else ("", f"&{params} {{}}")
    lines = [
        f"    pub fn {_identifier(method.name)}(&self{takes}) -> Result<{result}> {{",
        f"        self.call({as_json(method.name)}, {passes})",
    ]
    return "\n".join([*wrapped(doc, "    /// "), *lines, "    }"])


class _Types:
    """Rust has no unions or literals without a name, so each gets an enum that is named after where it is used."""

    def __init__(self, protocol: shapes.Protocol) -> None:
        self.enums: list[str] = []
        self._named: dict[Shape, str] = {}
        self._names = {*RESERVED, *(each.name for each in protocol.records), *(str(c.name) for c in protocol.choices)}

    def struct(self, record: Record) -> str:
        lines, arguments, values = [], [], []
        for field in record.fields:
            name, (kind, attributes) = _identifier(field.name), self._field(record, field)
            if name.removeprefix("r#") != field.name:
                attributes.insert(0, f"rename = {as_json(field.name)}")
            default = f" Default: `{field.default}`." if record.sent and field.default not in (None, "null") else ""
            lines += wrapped((field.doc + default).strip(), "    /// ")
            lines += [f"    #[serde({', '.join(attributes)})]"] if attributes else []
            lines.append(f"    pub {name}: {kind},")
            if isinstance(field.shape, Tag):
                values.append(f"{name}: {field.shape.value if kind == 'i64' else 'Default::default()'}")
            elif field.required:
                arguments.append(f"{name}: {'impl Into<String>' if kind == 'String' else kind}")
                values.append(f"{name}: {name}.into()" if kind == "String" else name)
            else:
                values.append(f"{name}: None")
        default = ", Default" if record.sent and not arguments else ""
        head = [*wrapped(record.doc, "/// "), f"#[derive({_DERIVES}{default})]", f"pub struct {record.name} {{"]
        text = "\n".join([*head, *lines, "}"])
        return text + _constructor(record.name, arguments, values) if record.sent and arguments else text

    def of(self, shape: Shape, hint: str, within: Record | None = None) -> str:
        """`within` is the struct that would hold the value in line, and so must not be part of it."""
        match shape:
            case Scalar(kind):
                return _SCALARS.get(kind, "String")
            case Tag(int()):
                return "i64"
            case Array(item):
                return f"Vec<{self.of(item, hint)}>"
            case Row(items):
                parts = ", ".join(self.of(item, hint, within) for item in items)
                return f"({parts},)" if len(items) == 1 else f"({parts})"
            case Mapping(value):
                return f"BTreeMap<String, {self.of(value, hint)}>"
            case Either(members) if shapes.NULL in members:
                return f"Option<{self.of(shapes.without_null(shape), hint, within)}>"
            case Record():
                return f"Box<{shape.name}>" if within in shapes.records_within([shape]) else shape.name
        if shape not in self._named:
            given = shape.name if isinstance(shape, Choice) else None
            self._named[shape] = given or free_name(hint, "Any", self._names)
            self.enums.append(self._enum(self._named[shape], shape))
        return self._named[shape]

    def _field(self, record: Record, field: Field) -> tuple[str, list[str]]:
        kind = self.of(field.shape, record.name + pascal(field.name), record)
        if not record.may_lack(field):
            return kind, []
        attributes = ["default", 'skip_serializing_if = "Option::is_none"']
        nullable = kind.startswith("Option<")
        if nullable and field.default == "null":
            return kind, attributes
        return f"Option<{kind}>", attributes + ['deserialize_with = "present"'] * (nullable or kind == "Value")

    def _enum(self, name: str, shape: Choice | Tag | Either) -> str:
        taken = {"Self", "Unrecognized"}
        if isinstance(shape, Either):
            head, lines = [f"#[derive({_DERIVES})]", "#[serde(untagged)]"], []
            for member in shape.members:
                kind = self.of(member, f"{name}Choice", member if isinstance(member, Record) else None)
                lines.append(f"    {free_name(_variant(member), 'Other', taken)}({kind}),")
            lines += [_NEWER, "    Unrecognized(Value),"]
        elif isinstance(shape, Tag):
            head = [f"#[derive({_DERIVES}, Default)]"]
            lines = ["    #[default]", *_word(str(shape.value), taken)]
        else:
            head = [f"#[derive({_DERIVES}, Eq, Hash)]"]
            lines = [line for value in shape.values for line in _word(value, taken)]
            lines += [_NEWER, "    #[serde(untagged)]", "    Unrecognized(String),"]
        return "\n".join([*head, f"pub enum {name} {{", *lines, "}"])


def _constructor(name: str, arguments: list[str], values: list[str]) -> str:
    lines = [f"\n\nimpl {name} {{", "    /// The required fields, with all others left out."]
    lines += [f"    pub fn new({', '.join(arguments)}) -> Self {{", "        Self {"]
    return "\n".join([*lines, *(f"            {value}," for value in values), "        }", "    }", "}"])


def _word(value: str, taken: set[str]) -> list[str]:
    name = pascal(value)
    name = free_name(name if name[:1].isalpha() else f"Value{name}", "Value", taken)
    return [f"    #[serde(rename = {as_json(value)})]", f"    {name},"]


def _variant(member: Shape) -> str:
    if isinstance(member, Record):
        return member.name
    return pascal(member.kind) if isinstance(member, Scalar) else type(member).__name__


def _identifier(name: str) -> str:
    name = snake(name)
    if name in ("self", "super", "crate"):
        return f"{name}_"
    if not name[:1].isalpha():
        return f"_{name}"
    return f"r#{name}" if _KEYWORD.fullmatch(name) else name
