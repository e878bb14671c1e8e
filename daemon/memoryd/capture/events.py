"""Puts an event into words: its content, title, category and tags."""

import re
from typing import Any, NamedTuple

import msgspec
from wcwidth import wrap

from memoryd.errors import BadParams
from memoryd.protocol.capture import EventType
from memoryd.protocol.memories import Tags

_TITLE_COLUMNS = 80
_CHINESE = re.compile(r"[\u3400-\u9fff]")


class Described(NamedTuple):
    """`metadata` holds the keys of the event's data that the content does not."""

    content: str
    title: str
    category: str
    tags: list[str]
    metadata: dict[str, Any]


class _Kind(NamedTuple):
    key: str
    category: str
    tags: tuple[str, ...]
    english: str
    chinese: str


class _Data(msgspec.Struct):
    description: str | None = None
    solution: str | None = None
    tags: Tags | None = None


_KINDS: dict[EventType, _Kind] = {
    "task_completed": _Kind("task", "task_completed", ("completed",), "Completed: ", "完成："),
    "feature_implemented": _Kind(
        "feature", "feature_implemented", ("feature", "implementation"), "Implemented: ", "实现："
    ),
    "decision_made": _Kind("decision", "decision", ("decision",), "Decision: ", "决策："),
    "preference_expressed": _Kind("preference", "preference", ("preference",), "Preference: ", "偏好："),
    "error_resolved": _Kind("error", "error_resolved", ("bugfix",), "Resolved: ", "已解决："),
    "milestone_reached": _Kind("milestone", "milestone_reached", ("milestone",), "Milestone: ", "里程碑："),
}


def describe(type: EventType, data: dict[str, Any]) -> Described:
    kind = _KINDS[type]
    try:
        given = msgspec.convert(data, _Data)
    except msgspec.ValidationError as error:
        raise BadParams(str(error).replace("`$.", "`data.")) from None
    subject = data.get(kind.key)
    if not isinstance(subject, str) or not (subject := subject.strip()):
        raise BadParams(f"a {type} event needs a text in `data.{kind.key}`")
    is_chinese = _CHINESE.search(subject) is not None
    labelled = (kind.chinese if is_chinese else kind.english) + subject
    # A preference or a decision speaks for itself, but the bare name of a task would read as work still to do.
    lines = [subject if kind.category in ("preference", "decision") else labelled, (given.description or "").strip()]
    if solution := (given.solution or "").strip():
        lines.append(("解决方法：" if is_chinese else "Solution: ") + solution)
    title, *rest = wrap(" ".join(labelled[: 4 * _TITLE_COLUMNS].split()), _TITLE_COLUMNS)
    others = {
        key: value for key, value in data.items() if key not in (kind.key, "memoryScope", *_Data.__struct_fields__)
    }
    return Described(
        content="\n".join(filter(None, lines)),
        title=f"{title}…" if rest else title,
        category=kind.category,
        tags=[*(given.tags or ()), *kind.tags],
        metadata=others | {"event": type},
    )
