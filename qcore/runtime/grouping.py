"""Finds the rows of some columns that are alike."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qcore.runtime.arrays import Integers


class Groups(NamedTuple):
    """They are numbered in the order of their first rows."""

    first_rows: Integers
    of_row: NDArray[np.int32]


def groups_of(*columns: NDArray[Any]) -> Groups:
    """Columns of small whole numbers need no sorting, which makes this several times quicker than `np.unique`."""
    rows = len(columns[0])
    keys, key_count = np.zeros(rows, np.int64), 1
    for column in columns:
        codes, code_count = _codes(column)
        keys *= code_count
        keys += codes
        key_count *= code_count
        if key_count > 4 * rows:
            keys, key_count = _ranks(keys)
    first_of_key = np.full(key_count, rows, np.int32)
    np.minimum.at(first_of_key, keys, np.arange(rows, dtype=np.int32))
    first_rows = np.sort(first_of_key[first_of_key < rows]).astype(np.int64)
    group_of_key = np.zeros(key_count, np.int32)
    group_of_key[keys[first_rows]] = np.arange(len(first_rows))
    return Groups(first_rows, group_of_key[keys])


def _codes(column: NDArray[Any]) -> tuple[NDArray[Any], int]:
    """A number from 0 up for each row, and how many such numbers there may be."""
    if column.dtype.kind in "bi" and column.min(initial=0) >= 0 and (top := int(column.max(initial=0))) < 2**31:
        return column, top + 1
    return _ranks(column)


def _ranks(column: NDArray[Any]) -> tuple[Integers, int]:
    values, ranks = np.unique(column, return_inverse=True)
    return ranks.astype(np.int64, copy=False), len(values)
