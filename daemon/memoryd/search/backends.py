"""The two ways to compare a query with stored vectors exactly. Both read the same table, so switching loses nothing."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from memoryd import system
from memoryd.protocol.search import Backend
from memoryd.store import vectors
from memoryd.store.database import Db
from memoryd.store.vectors import Rows

Compare = Callable[[Db, Rows, NDArray[np.int8]], tuple[Rows, NDArray[np.float32]]]


def comparer(backend: Backend) -> Compare:
    """A function from rows and a query to the cosine of each of their chunks, and the row of each chunk."""
    return vectors.cosines if backend == "sqlite-vec" else _light


def sqlite_vec_problem(db: Db) -> str | None:
    """Why sqlite-vec cannot run here, if it cannot."""
    if system.sqlite_vec_would_crash():
        return "its build for this machine needs a CPU with AVX"
    return vectors.try_sqlite_vec(db)


def quantise(embedded: NDArray[np.float32]) -> NDArray[np.int8]:
    """Vectors as signed bytes. Each gets its own scale, which a cosine ignores."""
    scaled: NDArray[np.float32] = embedded * (127 / np.abs(embedded).max(axis=-1, keepdims=True))
    return np.rint(scaled).astype(np.int8)


def _light(db: Db, rows: Rows, query: NDArray[np.int8]) -> tuple[Rows, NDArray[np.float32]]:
    owners, found = vectors.read(db, rows)
    matrix, point = found.astype(np.float32).reshape(-1, len(query)), query.astype(np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix) * np.einsum("j,j", point, point))
    return owners, np.einsum("ij,j->i", matrix, point) / lengths
