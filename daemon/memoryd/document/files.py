"""Reads the file, and replaces it without losing what someone else saved meanwhile."""

import fcntl
import hashlib
import os
import re
import shutil
import stat
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from memoryd import drafts
from memoryd.document.model import Change
from memoryd.document.times import to_wire
from memoryd.errors import Conflict, Forbidden, Limit, Storage

MAX_BYTES = 8 * 1024 * 1024

_ATTEMPTS = 8
_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7})(?: |\r?$)", re.MULTILINE)


class File(msgspec.Struct, frozen=True):
    """A file at one moment. A missing one has no text and no `updated_at`."""

    target: Path
    """The path with its symlinks followed."""
    text: str
    revision: str
    updated_at: str | None
    has_bom: bool = False
    problem: str | None = None
    """Why the file must not be written to."""

    @property
    def exists(self) -> bool:
        return self.updated_at is not None


def resolve(path: Path, *, within: Path | None) -> Path:
    """Follows symlinks, which must stay `within` the project. None is for an owner who allows them to leave."""
    target = Path(os.path.realpath(path))
    if within is not None:
        root = Path(os.path.realpath(within))
        if not target.is_relative_to(root):
            raise Forbidden(f"{path} leads out of the project, so it is neither read nor written")
        if ".git" in (name.lower() for name in target.relative_to(root).parts):
            raise Forbidden(f"{path} leads into git's own folder, so it is neither read nor written")
    return target


def read(path: Path, *, within: Path | None) -> File:
    target = resolve(path, within=within)
    with _reporting("read", path):
        try:
            # Opening a named pipe would otherwise wait for a writer.
            with open(target, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as stream:
                status = os.fstat(stream.fileno())
                if not stat.S_ISREG(status.st_mode):
                    raise Storage(f"{path} is not a regular file")
                data = stream.read(MAX_BYTES + 1)
        except FileNotFoundError:
            return missing(target)
    if len(data) > MAX_BYTES:
        raise Limit(f"{path} is larger than 8 MiB")
    text = data.decode("utf-8-sig", "replace")
    updated_at = to_wire(datetime.fromtimestamp(status.st_mtime, UTC))
    return File(target, text, _revision(data), updated_at, data.startswith(BOM_UTF8), _problem(data, text))


def missing(target: Path) -> File:
    return File(target, "", _revision(b""), None)


def edit(
    path: Path, change: Callable[[str], Change], *, within: Path | None, revision: str | None = None
) -> tuple[Change, str]:
    """Applies `change` to the file's text, and returns its outcome and the new revision once they are on disk.

    If the file is saved meanwhile, `change` runs again on the new text. With a `revision`, that is a conflict.
    The file's folder must exist.
    """
    for _ in range(_ATTEMPTS):
        with _reporting("write", path), _locked(resolve(path, within=within).parent) as folder:
            before = read(path, within=within)
            if before.problem:
                raise Conflict(f"{path} is left as it is: {before.problem}")
            if revision not in (None, before.revision):
                raise Conflict(f"{path} has changed since revision {revision}; read it again")
            outcome = change(before.text)
            if outcome.text == before.text:
                return outcome, before.revision
            data = outcome.text.encode("utf-8-sig" if before.has_bom else "utf-8")
            if len(data) > MAX_BYTES:
                raise Limit(f"{path} would grow past 8 MiB")
            with _staged(before, data) as staged:
                if read(path, within=within) == before:
                    staged.replace(before.target)
                    os.fsync(folder)
                    return outcome, _revision(data)
    raise Conflict(f"{path} keeps changing while it is being written; try again")


def _revision(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _problem(data: bytes, text: str) -> str | None:
    try:
        data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        return f"it is not UTF-8 (line {line}); save it as UTF-8"
    if "\0" in text:
        return "it has NUL bytes, so it is not UTF-8 text; save it as UTF-8"
    if marker := _CONFLICT_MARKER.search(text):
        line = text.count("\n", 0, marker.start()) + 1
        return (
            f"it has a merge-conflict marker on line {line}; finish the merge, or indent the line if it is an example"
        )
    return None


@contextmanager
def _reporting(action: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Storage(f"cannot {action} {path}: {error.strerror}") from error


@contextmanager
def _locked(folder: Path) -> Iterator[int]:
    """Makes memoryd's own writers take turns, with no lock file in the user's project."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        # Some network file systems cannot lock a folder; the check before the rename still holds there.
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def _staged(before: File, data: bytes) -> Iterator[Path]:
    """The new content on disk beside the file, with the file's owner, permissions and extended attributes."""
    mode = 0o600 if before.exists else 0o666
    with drafts.beside(before.target) as staged:
        with open(staged, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            # The file may be missing by now, which the check before the rename notices.
            with suppress(FileNotFoundError):
                status = before.target.stat()
                if not os.access(before.target, os.W_OK):
                    raise Storage(f"{before.target} is read-only")
                with suppress(PermissionError):
                    os.chown(staged, status.st_uid, status.st_gid)
                shutil.copystat(before.target, staged)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        yield staged
