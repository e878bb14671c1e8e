"""The version of each workspace file that sync last saw. The text itself is in the file alone."""

from typing import NamedTuple

import msgspec

from memoryd.store.database import Db


class FileVersion(NamedTuple):
    """`digest` is None once the file is erased. `added` has the version that added each piece, by the piece's id.
    `ended` lists the versions that were erased, and `heir` is the partition that took their text, if one did."""

    life: int
    version: str
    ancestors: str
    digest: int | None
    added: dict[str, str]
    ended: str = ""
    heir: int | None = None

    @property
    def lineage(self) -> set[str]:
        return {self.version, *self.ancestors.split()}


def of_partition(db: Db, partition: int) -> dict[str, FileVersion]:
    """By project."""
    sql = f"SELECT project, {', '.join(FileVersion._fields)} FROM file_versions WHERE partition = ?"
    return {
        project: FileVersion(life, version, ancestors, digest, msgspec.json.decode(added), ended, heir)
        for project, life, version, ancestors, digest, added, ended, heir in db.rows(sql, partition)
    }


def swap(db: Db, partition: int, project: str, before: FileVersion | None, after: FileVersion | None) -> None:
    """Set a file's version or drop it, unless it is no longer `before` because the partition was cleared meanwhile."""
    if of_partition(db, partition).get(project) == before:
        db.run("DELETE FROM file_versions WHERE partition = ? AND project = ?", partition, project)
        if after:
            values = after._asdict() | {"added": msgspec.json.encode(after.added).decode()}
            db.run("INSERT INTO file_versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", partition, project, *values.values())


def disown(db: Db, partition: int, project: str) -> None:
    """Note that a file went missing. One that is made in its place is no edit of it, so sync merges the two."""
    db.run("DELETE FROM file_versions WHERE partition = ? AND project = ? AND digest IS NOT NULL", partition, project)


def bury(db: Db, partition: int, heir: int | None = None) -> None:
    """Note that all workspace files of a partition were erased, or moved."""
    db.run(
        """UPDATE file_versions SET version = lower(hex(randomblob(12))), ancestors = '', digest = NULL,
               added = iif(?1 IS NULL, '{}', added), heir = ?1,
               ended = trim(ended || ' ' || ancestors || ' ' || version)
           WHERE partition = ?2 AND digest IS NOT NULL""",
        *(heir, partition),
    )
