"""Gives a folder its lasting project id, through its aliases: the origin's URL, the git folder and the real path."""

import hashlib
import os
import secrets
import subprocess
from pathlib import Path
from typing import NamedTuple

from memoryd.errors import BadParams, Storage
from memoryd.projects import checkout
from memoryd.store import projects
from memoryd.store.database import Db, Store

_GIT_SECONDS = 5


class Identified(NamedTuple):
    """The project's top folder, and all its ids. The user's home is no project, and has neither."""

    worktree: Path | None
    projects: tuple[str, ...]


class _Aliases(NamedTuple):
    top: Path
    origin: str | None
    local: list[str]

    @property
    def every(self) -> list[str]:
        return [self.origin, *self.local] if self.origin else self.local


def identify(store: Store, folder: Path) -> Identified:
    """This writes only the first time that it meets an alias."""
    if folder == checkout.user_home():
        return Identified(None, ())
    aliases = _aliases_of(folder)
    with store.read() as db:
        leads = [projects.follow(db, alias) for alias in aliases.every]
        families = _families([*leads, projects.follow(db, _path_alias(folder))])
        known = Identified(aliases.top, projects.family(db, families[0]) if families else (_new_id(aliases),))
    if all(leads) and len(families) == 1:
        return known
    try:
        with store.write(durable=False) as db:
            return Identified(aliases.top, projects.family(db, _record(db, folder, aliases)))
    except Storage:
        if store.is_writing():
            raise
        return known


def link(store: Store, folder: Path, project: str) -> str:
    """Make a folder part of a project, with whatever was already stored for it. Returns the id for new memories."""
    found = identify(store, folder).projects
    if not found:
        raise BadParams("`root` is the user's home folder, which is no project")
    with store.write() as db:
        projects.join(db, project, found[0])
        return projects.family(db, project)[0]


def _aliases_of(folder: Path) -> _Aliases:
    found = checkout.find(folder)
    if found is None:
        return _Aliases(folder, None, [_path_alias(folder)])
    origin = found.origin
    if origin:
        # A clone of a local folder meets that folder under its path.
        origin = _path_alias(Path(origin)) if origin.startswith("/") else f"origin:{_printable(origin)}"
    return _Aliases(found.top, origin, [f"git:{_printable(found.common)}", _path_alias(found.top)])


def _record(db: Db, folder: Path, aliases: _Aliases) -> str:
    by_origin = projects.follow(db, aliases.origin) if aliases.origin else None
    # A folder may have been a project of its own before a repository came to hold it.
    by_place = [projects.follow(db, alias) for alias in (*aliases.local, _path_alias(folder))]
    kept = [lead for lead in by_place if lead and not _is_replaced(aliases, lead)]
    project, *others = _families([by_origin, *kept]) or [_new_id(aliases)]
    for other in others:
        projects.join(db, project, other)
    if aliases.origin and not by_origin:
        projects.point(db, aliases.origin, project)
    witness = _git(aliases.top, "rev-parse", "--verify", "HEAD") if aliases.origin else None
    for alias in aliases.local:
        projects.point(db, alias, project, witness)
    if folder != aliases.top and by_place[-1]:
        projects.point(db, _path_alias(folder), project)
    return project


def _is_replaced(aliases: _Aliases, lead: projects.Lead) -> bool:
    """Whether another repository was cloned where this project used to be, as opposed to its remote changing."""
    return bool(aliases.origin and lead.witness and _git(aliases.top, "cat-file", "-e", lead.witness) is None)


def _families(leads: list[projects.Lead | None]) -> list[str]:
    return list(dict.fromkeys(lead.family for lead in leads if lead))


def _new_id(aliases: _Aliases) -> str:
    """Machines that have never met agree on the id of a repository with a remote."""
    if aliases.origin and aliases.origin.startswith("origin:"):
        return f"p_{hashlib.sha256(aliases.origin.encode()).hexdigest()[:16]}"
    return f"p_{secrets.token_hex(8)}"


def _path_alias(folder: Path) -> str:
    return f"path:{_printable(folder)}"


def _printable(name: str | Path) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


def _git(top: Path, *arguments: str) -> str | None:
    """Git's output, or None if it fails or is not installed."""
    # The daemon's own GIT_DIR and the like must not apply, and a partial clone must not fetch what it lacks.
    environment = {"PATH": os.environ.get("PATH", os.defpath), "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=top, env=environment, capture_output=True, timeout=_GIT_SECONDS, check=True
        )
    except OSError, subprocess.SubprocessError:
        return None
    return done.stdout.decode().strip()
