"""Names and prose, as every generated file needs them."""

import json
import re
import textwrap
from pathlib import Path
from string import Template

import msgspec

NOTICE = "Written by scripts/generate. Change its sources, not this file."
WIDTH = 120


def opening(name: str, **values: object) -> str:
    """The part of a page that does not come from the code."""
    text = (Path(__file__).parent / "openings" / name).read_text(encoding="utf-8")
    return f"<!-- {NOTICE} -->\n\n{Template(text).safe_substitute(values).strip()}"


def page(blocks: list[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def one_line(doc: str | None) -> str:
    """Python versions differ in how they indent a docstring, so none of its layout is kept."""
    return " ".join((doc or "").split())


def wrapped(text: str, first: str = "", later: str | None = None) -> list[str]:
    return textwrap.wrap(
        text,
        WIDTH,
        initial_indent=first,
        subsequent_indent=first if later is None else later,
        break_long_words=False,
        break_on_hyphens=False,
    )


def pascal(name: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", name))


def snake(name: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()))


def as_json(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value, order="deterministic"), ensure_ascii=False)
