"""Changes another program's config file safely: whole or not at all, through its symlink, and in its own form."""

import difflib
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from memoryd import drafts, redaction
from memoryd.errors import BadParams, Conflict, Storage

_BOM = "\ufeff"


class Change(NamedTuple):
    path: Path
    before: str
    after: str

    def diff(self) -> str:
        """The changed lines only, without any secret of the user's that shares one."""
        old, new = self.before.splitlines(), self.after.splitlines()
        lines = difflib.unified_diff(old, new, str(self.path), str(self.path), n=0, lineterm="")
        return redaction.redact("\n".join(lines))[0]


def plan(path: Path, edit: Callable[[str], str]) -> Change | None:
    """What the edit would make of the file, or None if it is as it should be. The edit sees plain line ends."""
    try:
        before = _read(path)
        is_crlf = 0 < before.count("\n") == before.count("\r\n")
        plain = before.removeprefix(_BOM).replace("\r\n", "\n" if is_crlf else "\r\n")
        edited = edit(plain)
    except (ValueError, RecursionError) as error:
        raise BadParams(f"cannot edit {path}, so nothing was changed: {error}") from None
    if edited == plain:
        return None
    return Change(path, before, _BOM * before.startswith(_BOM) + edited.replace("\n", "\r\n" if is_crlf else "\n"))


def apply(change: Change) -> None:
    """A file that is left empty is deleted."""
    target = Path(os.path.realpath(change.path))
    if _read(target) != change.before:
        raise Conflict(f"another program changed {change.path} meanwhile; run this again")
    if target.exists() and not os.access(target, os.W_OK):
        raise Storage(f"cannot write {change.path}: it is read-only")
    try:
        # A symlink, and the file behind it, are the user's own work.
        if change.after.strip() in ("", "{}") and not change.path.is_symlink():
            target.unlink()
            return
        with drafts.replacing(target) as draft:
            draft.write_bytes(change.after.encode())
            if target.exists():
                shutil.copymode(target, draft)
    except OSError as error:
        raise Storage(f"cannot write {change.path}: {error.strerror}") from error


def _read(path: Path) -> str:
    try:
        return path.read_bytes().decode()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise Storage(f"cannot read {path}: {error.strerror}") from error
