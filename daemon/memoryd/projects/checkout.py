"""What a folder's git checkout says about it. Hooks send a folder with every call, so this reads files, not git."""

import os
import re
from pathlib import Path
from typing import NamedTuple

_LONGEST_URL = 2048
_ORIGIN = re.compile(r'^[ \t]*\[remote "origin"\][^\[]*?^[ \t]*url[ \t]*=[ \t]*"?([^"\r\n]+)', re.MULTILINE | re.I)
# Only a URL with a scheme has a port, or a password, in which people leave a slash unescaped.
_URL = re.compile(
    r"([a-z+]+://)?(?:(?(1)[^/:@]*:(?!\d+/).*|(?!))@|[^/]*@)?(?P<host>[^/:]+)(?(1)(?::\d+(?=/))?)[:/]+(?P<path>[^?#]+)",
    re.IGNORECASE,
)


class Checkout(NamedTuple):
    """`common` is the git folder that all worktrees of the repository share."""

    top: Path
    common: Path
    origin: str | None


def find(folder: Path) -> Checkout | None:
    """The checkout that holds a folder. A repository of dotfiles in the user's home does not count."""
    home = user_home()
    for top in (folder, *folder.parents):
        if top == home:
            break
        if os.path.exists(top / ".git") and (common := _common_folder(top / ".git")):
            found = _ORIGIN.search(_read(common / "config"))
            return Checkout(top, common, normalise(found[1].strip(), top) if found else None)
    return None


def normalise(url: str, top: Path) -> str:
    """One spelling for all ways to reach a repository, without credentials. A local one is its absolute path."""
    url = url[:_LONGEST_URL]
    if url.startswith(("/", ".", "file://")) or not (found := _URL.match(url)):
        return os.path.realpath(top / url.removeprefix("file://")).removesuffix("/.git")
    return f"{found['host']}/{found['path'].strip('/').removesuffix('.git')}".lower()


def user_home() -> Path:
    return Path(os.path.realpath(os.path.expanduser("~")))


def _common_folder(marker: Path) -> Path | None:
    """In a linked worktree or a submodule, `.git` is a file that points at the git folder."""
    own = marker if os.path.isdir(marker) else marker.parent / _read(marker).removeprefix("gitdir:").strip()
    if not os.path.exists(own / "HEAD"):
        return None
    return Path(os.path.realpath(own / _read(own / "commondir").strip()))


def _read(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes()).replace("\0", "")
    except OSError:
        return ""
