"""Arrays that grow at their end without being copied each time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

_UNKNOWN = -1


class Column[T: np.generic]:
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


class Labels(Column[np.int32]):
    """A column of strings, as small numbers. None is 0."""

    def __init__(self) -> None:
        super().__init__(np.int32)
        self.codes: dict[str | None, int] = {None: 0}

    def assign(self, slots: NDArray[np.intp], names: Sequence[str | None]) -> None:
        for name in dict.fromkeys(names):
            self.codes.setdefault(name, len(self.codes))
        self.values[slots] = np.fromiter(map(self.codes.__getitem__, names), np.int32, len(names))

    def equals(self, name: str | None) -> NDArray[np.bool_]:
        matching: NDArray[np.bool_] = self.values == self.codes.get(name, _UNKNOWN)
        return matching
