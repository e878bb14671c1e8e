"""Puts another database in the place of a home's own: a repaired one, or a backup. No daemon may be running."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from memoryd import config, drafts, system
from memoryd.errors import BadParams, Storage
from memoryd.home import Home
from memoryd.store import journal, migrations, project_files, salvage, snapshots
from memoryd.store.database import DAMAGE, Damaged


class Replaced(NamedTuple):
    """`kept` is the folder that now holds the earlier database, if that may have something which the new one lacks."""

    memories: int
    kept: Path | None


def repair(home: Home) -> Replaced:
    """Rebuild the database from what can be read of it and from the rolling backup."""
    with _draft(home) as draft:
        salvaged = _salvage(home, draft)
        return Replaced(salvaged.memories, _swap(home, draft, keep=not salvaged.is_whole))


def heal(home: Home) -> bool:
    """Repair the database if that loses nothing, and say whether it did."""
    with _draft(home) as draft:
        is_whole = _salvage(home, draft).is_whole
        if is_whole:
            _swap(home, draft, keep=False)
        return is_whole


def restore(home: Home, backup: Path) -> Replaced:
    """Go back to a backup that `memoryd backup` wrote."""
    if not (system.exists(backup) and backup.is_file()):
        raise BadParams(f"there is no file {backup}")
    if not os.access(backup, os.R_OK):
        raise Storage(f"cannot read {backup}: Permission denied")
    folder = home.path / Path(config.load(home.config).projects.workspaces).expanduser()
    with _draft(home) as draft:
        shutil.copyfile(backup, draft)
        draft.chmod(0o600)
        count, files = snapshots.unpack(draft, backup)
        if any(os.path.isabs(name) or ".." in Path(name).parts for name, _ in files):
            raise BadParams(f"the backup {backup} names a file outside the workspaces")
        kept = _swap(home, draft, keep=True)
        for old in list(folder.glob(project_files.WORKSPACE_GLOB)) if kept and folder.is_relative_to(home.path) else ():
            shutil.move(old, str(kept))
        for name, content in files:
            path = folder / name
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if kept and system.exists(path):
                (kept / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(path, kept / name)
            path.touch(mode=0o600)
            path.write_bytes(content)
        return Replaced(count, kept)


def require_present(home: Home) -> None:
    """An empty store must not take the place of a lost one, and so overwrite its backup."""
    if _size(home.backup) and not _size(home.database):
        raise Damaged(home.database, f"is missing or empty, though {home.backup.name} is there")


def set_aside(home: Home) -> list[Path]:
    """The folders that hold earlier databases."""
    return sorted(home.path.glob("replaced-*"))


def _size(path: Path) -> int:
    return path.stat().st_size if system.exists(path) else 0


def _salvage(home: Home, draft: Path) -> salvage.Salvaged:
    with suppress(*DAMAGE):
        migrations.refuse_newer(home.database if system.exists(home.database) else None)
    return salvage.rebuild(home.database, home.backup, draft)


@contextmanager
def _draft(home: Home) -> Iterator[Path]:
    try:
        with drafts.beside(home.database) as draft, journal.reporting():
            yield draft
    except (OSError, journal.Unusable) as error:
        raise Storage(f"cannot write a new database in {home.path}: {error}") from error


def _swap(home: Home, draft: Path, *, keep: bool) -> Path | None:
    """The database goes before its WAL, so a crash in between leaves no database, which stops the daemon, and never
    one with another's WAL."""
    system.sync_to_disk(draft)
    old = [path for suffix in ("", "-wal", "-shm") if system.exists(path := Path(f"{home.database}{suffix}"))]
    kept = home.path / f"replaced-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}"
    kept.mkdir(mode=0o700)
    for path in old:
        path.rename(kept / path.name)
    draft.rename(home.database)
    system.sync_to_disk(home.path)
    journal.remove(home.backup)
    home.damage_mark.unlink(missing_ok=True)
    if keep and old:
        return kept
    shutil.rmtree(kept)
    return None
