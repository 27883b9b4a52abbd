"""All that a learner carries from one step to the next, as arrays by name."""

import ctypes
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from qcore.runtime.arrays import Floats, Integers
from qcore.runtime.records import Record, records_in

type _Shape = int | tuple[int, ...]

_FIRST_ROOM = 256
_LARGE = 2**20  # bytes


class Memory:
    """Asking for an array makes it the first time, and finds it afterwards.

    So a learner's parts can be put together again at any time, with other settings or over a copy.
    """

    def __init__(self) -> None:
        self.arrays: dict[str, np.ndarray[Any, Any]] = {}
        self._growing: set[str] = set()

    def floats(self, name: str, shape: _Shape, first: ArrayLike = 0.0) -> Floats:
        return self._array(name, shape, np.float64, first)

    def integers(self, name: str, shape: _Shape, first: ArrayLike = 0) -> Integers:
        return self._array(name, shape, np.int64, first)

    def record[Kind: Record](self, name: str, kind: type[Kind]) -> Kind:
        return self.records(name, kind, 1)[0]

    def records[Kind: Record](self, name: str, kind: type[Kind], count: int | None = None) -> Sequence[Kind]:
        """Without a count, there is room for twice as many after each `grow`."""
        if count is None:
            self._growing.add(name)
        return records_in(self._array(name, _FIRST_ROOM if count is None else count, kind.dtype, 0), kind)

    def grow(self) -> None:
        for name in self._growing:
            self.arrays[name] = np.concatenate([self.arrays[name], np.zeros_like(self.arrays[name])])

    def copy(self) -> Memory:
        twin = Memory()
        twin.arrays = {name: _copied(array) for name, array in self.arrays.items()}
        twin._growing = set(self._growing)
        return twin

    def gather(self) -> Integers:
        """Move every array into one block, so that compiled code can restore them all with one loop."""
        block = np.concatenate([array.reshape(-1).view(np.int64) for array in self.arrays.values()])
        start = 0
        for name, array in self.arrays.items():
            end = start + array.nbytes // block.itemsize
            self.arrays[name] = block[start:end].view(array.dtype).reshape(array.shape)
            start = end
        return block

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(array.nbytes for array in self.arrays.values())

    def _array(self, name: str, shape: _Shape, dtype: Any, first: ArrayLike) -> np.ndarray[Any, Any]:
        if name not in self.arrays:
            self.arrays[name] = np.zeros(shape, dtype)
            if np.count_nonzero(first):
                self.arrays[name][...] = first
        return self.arrays[name]


def _copied(array: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """Fresh zeros take no memory until they are written to, and a run's first checkpoint is mostly zeros."""
    is_blank = array.nbytes > _LARGE and not array.reshape(-1).view(np.int64).any()
    return np.zeros(array.shape, array.dtype) if is_blank else array.copy()


def release_freed_memory() -> None:
    """GNU's C library keeps what was freed, which after a large file is as much again as is still in use."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
