"""The version of each workspace file that sync last saw. The text itself is in the file alone."""

from typing import NamedTuple

import msgspec

from memoryd.store.database import Db


class FileVersion(NamedTuple):
    """`digest` is None once the file is erased. `added` has the version that added each entry, by the entry's id."""

    life: int
    version: str
    ancestors: str
    digest: int | None
    added: dict[str, str]


def of_partition(db: Db, partition: int) -> dict[str, FileVersion]:
    """By project."""
    sql = "SELECT project, life, version, ancestors, digest, added FROM file_versions WHERE partition = ?"
    return {
        project: FileVersion(life, version, ancestors, digest, msgspec.json.decode(added))
        for project, life, version, ancestors, digest, added in db.rows(sql, partition)
    }


def swap(db: Db, partition: int, project: str, before: FileVersion | None, after: FileVersion) -> None:
    """Set a file's version, unless it is no longer `before` because the partition was cleared meanwhile."""
    if of_partition(db, partition).get(project) == before:
        values = *after[:-1], msgspec.json.encode(after.added).decode()
        db.run("INSERT OR REPLACE INTO file_versions VALUES (?, ?, ?, ?, ?, ?, ?)", partition, project, *values)


def bury(db: Db, partition: int) -> None:
    """Note that all workspace files of a partition were erased."""
    db.run(
        """UPDATE file_versions SET version = lower(hex(randomblob(12))), ancestors = '', digest = NULL, added = '{}'
           WHERE partition = ? AND digest IS NOT NULL""",
        partition,
    )
