"""An array that grows at its end without being copied each time."""

from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

T = TypeVar("T", bound=np.generic)


class Column(Generic[T]):
    def __init__(self, dtype: type[T]) -> None:
        self._room: NDArray[T] = np.zeros(0, dtype)
        self.values: NDArray[T] = self._room

    def __len__(self) -> int:
        return len(self.values)

    def extend(self, values: ArrayLike) -> None:
        start = len(self)
        self.grow(start + np.size(values))
        self.values[start:] = values

    def grow(self, size: int) -> None:
        """Fill with zeros up to `size`."""
        if size > len(self._room):
            self._room = np.zeros(size + size // 4, self._room.dtype)
            self._room[: len(self)] = self.values
        self.values = self._room[:size]
