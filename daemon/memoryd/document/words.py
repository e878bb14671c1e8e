"""The headings, column names and status words of each language, and how to recognise them as people type them."""

import re
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Literal, get_args

import msgspec

from memoryd.document.model import Kind, LanguageCode, Status

Column = Literal["step", "status", "time"]

# The first mark of each status is the one that is written.
_MARKS: dict[Status, tuple[str, ...]] = {
    "pending": ("⏳", "⬜", "⏸", "[ ]"),
    "in_progress": ("🔄", "🚧"),
    "completed": ("✅", "✔", "✓", "☑", "[x]"),
    "skipped": ("⏭️", "⏭"),
    "failed": ("❌", "✗", "✘"),
}
_DECORATION = re.compile(r"[^\w+#]|_")
_NUMBERING = re.compile(r"^\W{0,4}(?:\d[\d.]{0,8}|[一二三四五六七八九十]{1,3}、)")
_ASIDE = re.compile(r"[(（,，:：;；。<]| [-–—] ")
_EMPHASISED = re.compile(r"([*_`]{1,3})([^*_`]+)\1")
_HAN = re.compile("[\u3400-\u9fff]")
_WORD = re.compile("[A-Za-z]+")


class Language(msgspec.Struct, forbid_unknown_fields=True):
    snapshot: str
    protected: list[str]
    maybe_workflow: list[str]
    numbering: list[str]
    legend: list[str]
    dates: list[str]
    months: list[str]
    morning: list[str]
    afternoon: list[str]
    after_subject: str
    hypothetical: str
    limiting: str
    categories: list[str]
    headings: dict[Kind, list[str]]
    columns: dict[Column, list[str]]
    statuses: dict[Status, list[str]]


@cache
def languages() -> dict[LanguageCode, Language]:
    folder = files("memoryd.document") / "languages"
    return {
        code: msgspec.toml.decode((folder / f"{code}.toml").read_bytes(), type=Language)
        for code in get_args(LanguageCode)
    }


def language_of(prose: str) -> LanguageCode:
    # Chinese technical writing is full of English names, so it need not have the majority.
    return "zh" if 2 * len(_HAN.findall(prose)) > len(_WORD.findall(prose)) else "en"


def managed_headings(language: LanguageCode) -> dict[Kind, str]:
    """The heading of each managed section as it is written, in the order of a new file."""
    return {
        kind: names[0] + (" [protected]" if kind in ("preferences", "choices") else "")
        for kind, names in languages()[language].headings.items()
    }


def status_labels(language: LanguageCode) -> dict[Status, str]:
    return {status: f"{_MARKS[status][0]} {names[0]}" for status, names in languages()[language].statuses.items()}


def fold(name: str) -> str:
    """A name without its letter case, spacing, emphasis and emoji."""
    return _DECORATION.sub("", unicodedata.normalize("NFKC", name.replace("ℹ", "")).casefold()) or name


def plain(text: str) -> str:
    """A text without its letter case and spacing."""
    return " ".join(text.casefold().split())


def split_protected(heading: str) -> tuple[str, bool]:
    name, marks = _protected_mark().subn("", heading)
    return (name.strip() if marks else heading), bool(marks)


def heading_kind(name: str) -> tuple[Kind, LanguageCode] | None:
    return _kinds().get(fold(_NUMBERING.sub("", name)))


def is_listed(name: str, key: Literal["maybe_workflow", "numbering", "legend"]) -> bool:
    return fold(name) in {fold(each) for language in languages().values() for each in getattr(language, key)}


def is_placeholder(cell: str) -> bool:
    return not any(map(str.isalnum, cell)) or fold(cell) in ("na", "tbd")


def read_column(cell: str) -> Column | None:
    return _columns().get(fold(cell))


def read_status(cell: str) -> Status | None:
    """The word decides, and the emoji where there is no known word. A remark may follow either."""
    by_mark = (status for status, marks in _MARKS.items() if cell.lower().startswith(marks))
    return status_words().get(fold(_ASIDE.split(cell, 1)[0])) or next(by_mark, None)


def with_status(cell: str, label: str) -> str:
    """The cell with another status. Whatever else it says stays, as a remark."""
    if emphasis := _EMPHASISED.fullmatch(cell):
        return emphasis[1] + with_status(emphasis[2], label) + emphasis[1]
    mark = next((mark for marks in _MARKS.values() for mark in marks if cell.lower().startswith(mark)), "")
    rest = cell[len(mark) :].lstrip("\ufe0f")
    word = _ASIDE.split(rest, 1)[0].rstrip()
    if fold(word) in status_words() or is_placeholder(word):
        return label + rest[len(word) :]
    return f"{label} ({rest.strip()})"


@cache
def status_words() -> dict[str, Status]:
    return {
        fold(name): status for each in languages().values() for status, names in each.statuses.items() for name in names
    }


@cache
def _kinds() -> dict[str, tuple[Kind, LanguageCode]]:
    return {
        fold(name): (kind, code)
        for code, each in languages().items()
        for kind, names in each.headings.items()
        for name in names
    }


@cache
def _columns() -> dict[str, Column]:
    return {
        fold(name): column for each in languages().values() for column, names in each.columns.items() for name in names
    }


@cache
def _protected_mark() -> re.Pattern[str]:
    names = "|".join(name for each in languages().values() for name in each.protected)
    return re.compile(rf"\\?[\[【［(（] ?(?:{names}) ?\\?[\]】］)）]", re.IGNORECASE)
