"""Writes the backup that the owner asks for."""

import os
from pathlib import Path

from memoryd import drafts
from memoryd.core import Core
from memoryd.errors import BadParams, Conflict
from memoryd.store import partitions, snapshots
from memoryd.workspaces import locating, transferring


def save(core: Core, target: Path) -> int:
    """Write a consistent copy of the live store, whole or not at all, and return how many memories it holds."""
    if target.is_relative_to(core.home.path):
        raise BadParams("`path` lies inside the home, where a backup would be lost with the store")
    if os.path.exists(target):
        raise Conflict(f"{target} exists already")
    with core.store.read() as db:
        scopes = list(partitions.everything(db))
    paths = [file.path for scope in scopes for file in transferring.files_of(core, scope)]
    files = ((str(path.relative_to(locating.workspaces_folder(core))), path.read_bytes()) for path in paths)
    with drafts.replacing(target) as draft, core.store.read() as db:
        return snapshots.write(db, draft, files)
