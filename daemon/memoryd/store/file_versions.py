"""The version of each workspace file that sync last saw. The text itself is in the file alone."""

from typing import NamedTuple

from memoryd.store.database import Db


class FileVersion(NamedTuple):
    """`digest` is None once the file is erased."""

    life: int
    version: str
    ancestors: str
    digest: int | None


def of_partition(db: Db, partition: int) -> dict[str, FileVersion]:
    """By project."""
    rows = db.rows("SELECT project, life, version, ancestors, digest FROM file_versions WHERE partition = ?", partition)
    return {project: FileVersion(*rest) for project, *rest in rows}


def swap(db: Db, partition: int, project: str, before: FileVersion | None, after: FileVersion) -> None:
    """Set a file's version, unless it is no longer `before` because the partition was cleared meanwhile."""
    if of_partition(db, partition).get(project) == before:
        db.run("INSERT OR REPLACE INTO file_versions VALUES (?, ?, ?, ?, ?, ?)", partition, project, *after)


def bury(db: Db, partition: int) -> None:
    """Note that all workspace files of a partition were erased."""
    db.run(
        """UPDATE file_versions SET version = lower(hex(randomblob(12))), ancestors = '', digest = NULL
           WHERE partition = ? AND digest IS NOT NULL""",
        partition,
    )
