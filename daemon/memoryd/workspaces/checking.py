"""All that may be wrong in a memory file: the document's own checks, its secrets, and the paths that it names."""

import os
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from memoryd import document, redaction
from memoryd.document import Diagnostic, Fix, Layout, Span, TextEdit
from memoryd.workspaces import scanning


class ProjectPaths:
    """Tells whether a path that a file names is there. It asks git about each missing path once."""

    def __init__(self, folder: Path, top: Path) -> None:
        self._top = top
        self._bases = [base for base in (folder, *folder.parents) if base.is_relative_to(top)]
        self._excused: dict[str, bool] = {}

    def exists(self, path: str) -> bool:
        """A path may be meant from a package's folder. What git ignores is made by a build or a set-up, so a healthy
        checkout may lack it."""
        candidates = [str(base / path) for base in self._bases]
        if any(map(os.path.lexists, candidates)):
            return True
        if path not in self._excused:
            asked = [candidate + end for candidate in candidates for end in ("", "/")]
            is_deeper = f"/{path}/" in self._tracked
            self._excused[path] = is_deeper or not scanning.ignored(self._top, asked, "--no-index").isdisjoint(asked)
        return self._excused[path]

    @cached_property
    def _tracked(self) -> str:
        return "".join(f"{path}/\0" for path in scanning.tracked(self._top))


def check(layout: Layout, paths: ProjectPaths | None) -> list[Diagnostic]:
    found = [*document.diagnose(layout, paths.exists if paths else None), *_secrets(layout)]
    return sorted(found, key=lambda each: each.span)


def _secrets(layout: Layout) -> Iterator[Diagnostic]:
    starts = [0, *accumulate(map(len, layout.raw_lines))][:-1]

    def place(offset: int) -> tuple[int, int]:
        line = bisect_right(starts, offset)
        return line, offset - starts[line - 1]

    for secret in redaction.find(layout.text):
        span = Span(*place(secret.start), *place(secret.end))
        message = f"This looks like a secret ({secret.kind}). Every agent that reads the file would be sent it."
        yield Diagnostic("secret", message, span, [Fix("Redact the secret", [TextEdit(span, redaction.MARK)])])
