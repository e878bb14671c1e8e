"""A file's next content is written beside it and then renamed, so that it is whole or not there.

A draft's name holds its writer's process id, which tells the drafts that a killed writer left.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from memoryd import system
from memoryd.errors import Storage

# SQLite adds a suffix for the files that it keeps beside a database.
_DRAFT = re.compile(r"\.memoryd-([0-9]+)-[0-9a-f]{12}\.tmp(?:-\w+)?")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """An empty file that only its owner can read. It takes the path's place, durably, when the block ends well."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        sweep(path.parent)
        with beside(path) as draft:
            draft.touch(0o600, exist_ok=False)
            yield draft
            system.sync_to_disk(draft)
            draft.replace(path)
        system.sync_to_disk(path.parent)
    except OSError as error:
        raise Storage(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def beside(path: Path) -> Iterator[Path]:
    """A free name in the path's folder. A file that still has it when the block ends is removed."""
    draft = path.with_name(f".memoryd-{os.getpid()}-{os.urandom(6).hex()}.tmp")
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def sweep(folder: Path) -> None:
    """Remove the drafts of processes that are gone."""
    with suppress(OSError):
        for name in os.listdir(folder):
            if (found := _DRAFT.fullmatch(name)) and not system.is_alive(int(found[1])):
                (folder / name).unlink(missing_ok=True)
