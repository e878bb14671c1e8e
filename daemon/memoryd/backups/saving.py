"""Writes the backup that the owner asks for."""

import os
import tempfile
from pathlib import Path

from memoryd import system
from memoryd.core import Core
from memoryd.errors import BadParams, Conflict, Storage
from memoryd.store import partitions, snapshots
from memoryd.workspaces import locating, transferring


def save(core: Core, target: Path) -> int:
    """Write a consistent copy of the live store, whole or not at all, and return how many memories it holds."""
    if target.is_relative_to(core.home.path):
        raise BadParams("`path` lies inside the home, where a backup would be lost with the store")
    if target.exists():
        raise Conflict(f"{target} exists already")
    with core.store.read() as db:
        scopes = list(partitions.everything(db))
    paths = [file.path for scope in scopes for file in transferring.files_of(core, scope)]
    files = ((str(path.relative_to(locating.workspaces_folder(core))), path.read_bytes()) for path in paths)
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".memoryd-") as folder:
            draft = Path(folder, "backup")
            draft.touch(mode=0o600)
            with core.store.read() as db:
                count = snapshots.write(db, draft, files)
            os.replace(draft, target)
        system.sync_to_disk(target.parent)
    except OSError as error:
        raise Storage(f"cannot write {target}: {error.strerror}") from error
    return count
