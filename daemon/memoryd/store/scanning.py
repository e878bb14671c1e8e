"""Reads the columns that a partition's search index is built from."""

from typing import Any

import numpy as np

from memoryd.store.database import Db
from memoryd.store.vectors import Rows, as_array

FIELDS = ("row", "level", "project", "session", "state", "speaker", "worktree", "created", "terms")


def all_rows(db: Db, partition: int) -> Rows:
    found = db.value("SELECT group_concat(row) FROM memories WHERE partition = ?", partition)
    return np.sort(np.fromstring(found or "", np.int64, sep=","))


def columns(db: Db, partition: int, rows: Rows) -> dict[str, tuple[Any, ...]]:
    """Each of `FIELDS`, for those of the rows that are in the partition, in the order of their numbers."""
    sql = f"SELECT {', '.join(FIELDS)} FROM memories WHERE row IN carray(?) AND +partition = ? ORDER BY row"
    found = db.rows(sql, as_array(rows), partition)
    return dict(zip(FIELDS, zip(*found, strict=True), strict=True)) if found else dict.fromkeys(FIELDS, ())
