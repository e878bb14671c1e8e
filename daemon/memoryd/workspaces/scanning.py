"""Walks a project for its nested memory files, leaving out what git ignores and the repositories inside it."""

import os
import subprocess
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

MOST_FOLDERS = 16_000
_MOST_FILES = 500
_GIT_SECONDS = 10
_NEVER = {".git", "node_modules", "__pycache__", "site-packages"}


class Scan(NamedTuple):
    """`folders` are those in which a memory file would count, from the top down."""

    files: list[Path]
    folders: list[str]


def scan(top: Path, name: str, skipped: Collection[str]) -> Scan:
    """`skipped` holds the daemon's own folders, which may well lie inside a project."""
    in_git = os.path.exists(top / ".git")
    folders: list[str] = []
    files: list[str] = []
    level = [str(top)]
    while level := level[: MOST_FOLDERS - len(folders)]:
        below = []
        for folder in level:
            entries = _entries(folder)
            if folder != str(top) and not entries.keys().isdisjoint((".git", "pyvenv.cfg")):
                continue
            folders.append(folder)
            if name in entries and folder != str(top):
                files.append(os.path.join(folder, name))
            below += [
                entry.path
                for entry in entries.values()
                if entry.is_dir(follow_symlinks=False) and _may_enter(entry.name, in_git) and entry.path not in skipped
            ]
        # Looking up the index for each folder would take seconds in a large repository.
        unwanted = ignored(top, below, "--no-index")
        level = [folder for folder in below if folder not in unwanted]
    unwanted = ignored(top, files)
    return Scan([Path(file) for file in files if file not in unwanted][:_MOST_FILES], folders)


def ignored(top: Path, paths: Iterable[str], *options: str) -> set[str]:
    """Those of the paths that git ignores. Without git, or outside a repository, there are none."""
    asked = b"\0".join(map(os.fsencode, paths))
    found = _git(top, "check-ignore", "--stdin", "-z", *options, given=asked) if asked else ""
    return set(found.split("\0"))


def tracked(top: Path) -> list[str]:
    """The relative paths of the files that git tracks."""
    return _git(top, "ls-files", "-z").split("\0")


def _git(top: Path, *arguments: str, given: bytes = b"") -> str:
    if not os.path.exists(top / ".git"):
        return ""
    # The daemon's own GIT_DIR must not apply, and a repository's config must neither start a program nor fetch.
    environment = {name: os.environ[name] for name in ("PATH", "HOME", "XDG_CONFIG_HOME") if name in os.environ}
    environment |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(command, input=given, cwd=top, env=environment, capture_output=True, timeout=_GIT_SECONDS)
    except OSError, subprocess.SubprocessError:
        return ""
    return os.fsdecode(done.stdout)


def _entries(folder: str) -> dict[str, os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        return {entry.name: entry for entry in entries}
    return {}


def _may_enter(name: str, in_git: bool) -> bool:
    """A name that is not UTF-8 could be neither stored nor sent."""
    is_text = name.encode(errors="replace").decode() == name
    return is_text and name not in _NEVER and (in_git or not name.startswith("."))
