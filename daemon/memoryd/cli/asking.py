"""Turns a command line into a request: its place, its text, and the user's consent."""

import os
import sys
from pathlib import Path
from typing import Any

from memoryd.cli.parsing import Arguments
from memoryd.client import Client
from memoryd.errors import BadParams
from memoryd.projects import checkout


def call(method: str, **params: Any) -> Any:
    """Run one command as the owner. Params that are None are left out."""
    with Client() as client:
        return client.call(method, given(**params))


def given(**params: Any) -> dict[str, Any]:
    return {name: value for name, value in params.items() if value is not None}


def place(arguments: Arguments) -> dict[str, Any]:
    """Inside a repository a command means that project, unless it is told otherwise."""
    root = os.path.abspath(arguments.root) if arguments.root else None
    if not (root or arguments.project or arguments.everywhere) and checkout.find(Path.cwd()):
        root = os.getcwd()
    return given(memoryScope=arguments.scope, root=root, projectId=arguments.project, sessionId=arguments.session)


def text(words: list[str]) -> str:
    """The words of the command line, or standard input if there are none or they are `-`."""
    try:
        if words and words != ["-"]:
            return " ".join(words).encode(errors="surrogateescape").decode()
        if sys.stdin.isatty():
            print("Type the text, then press Ctrl-D.", file=sys.stderr)
        return sys.stdin.buffer.read().decode("utf-8-sig").replace("\r\n", "\n").strip("\n")
    except UnicodeDecodeError as error:
        raise BadParams(f"the text is not UTF-8: {error}") from None


def agrees(question: str) -> bool:
    """Ask on the terminal. With no answer, as from an empty pipe, that is a no."""
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline().strip().lower()
    if not sys.stdin.isatty():
        print(file=sys.stderr)
    return answer in ("y", "yes")
