"""A recorded trajectory, in a third of the memory that rows of floats would take."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qcore.runtime.arrays import Flags
from qcore.worlds.transitions import TRANSITION_COLUMNS

_COLUMN_TYPES = (np.int32, np.int8, np.int32, np.float64, np.bool_, np.bool_, np.int32)


class Script:
    """It is indexed as an array of rows is, by the names in `transitions`.

    One column, as in `script[:, STATE]`, comes in its own type. Several come as floats.
    """

    def __init__(self, columns: Iterable[ArrayLike]) -> None:
        self.columns: list[NDArray[Any]] = [
            np.ascontiguousarray(column, kind) for column, kind in zip(columns, _COLUMN_TYPES, strict=True)
        ]

    @classmethod
    def blank(cls, length: int) -> Self:
        return cls(np.zeros(length, kind) for kind in _COLUMN_TYPES)

    @classmethod
    def from_rows(cls, rows: ArrayLike) -> Self:
        return cls(np.array(rows, np.float64).reshape(-1, TRANSITION_COLUMNS).T)

    def __len__(self) -> int:
        return len(self.columns[0])

    def __getitem__(self, key: Any) -> Any:
        rows, wanted = key if isinstance(key, tuple) else (key, slice(None))
        if isinstance(wanted, int):
            return self.columns[wanted][rows]
        places = np.arange(TRANSITION_COLUMNS)[wanted]
        return np.stack([self.columns[place][rows] for place in places], axis=-1, dtype=np.float64)

    def __setitem__(self, key: tuple[Any, int], values: ArrayLike) -> None:
        rows, column = key
        self.columns[column][rows] = values

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Script) and all(map(np.array_equal, self.columns, other.columns, strict=True))

    def only(self, kept: Flags) -> Script:
        return self if kept.all() else Script(column[kept] for column in self.columns)

    def copy(self) -> Script:
        return Script(column.copy() for column in self.columns)
