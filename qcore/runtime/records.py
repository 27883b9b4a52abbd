"""Named numbers that the loop can change in place, both interpreted and compiled."""

import ctypes
import functools
from collections.abc import Sequence
from typing import Any, ClassVar, NewType, cast, get_type_hints

import numpy as np

Bits = NewType("Bits", int)  # 64 of them, without a sign
_C_TYPES: dict[object, Any] = {int: ctypes.c_int64, float: ctypes.c_double, Bits: ctypes.c_uint64}


class Record:
    """A subclass lists its fields as a dataclass does: each an int, a float or Bits. All start at 0."""

    structure: ClassVar[Any]
    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls)
        members = [(name, _C_TYPES[hints[name]]) for name in cls.__annotations__]
        cls.dtype = np.dtype(members, align=True)
        # The interpreter reads a C structure many times quicker than one of NumPy's records.
        cls.structure = type(cls.__name__, (ctypes.Structure,), {"_fields_": members, "dtype": cls.dtype})


def records_in[Kind: Record](array: np.ndarray[Any, Any], kind: type[Kind]) -> Sequence[Kind]:
    """Records that share the array's memory."""
    return cast("Sequence[Kind]", _row_of(kind.structure, len(array)).from_buffer(array))


def new_records[Kind: Record](kind: type[Kind], count: int) -> Sequence[Kind]:
    return records_in(np.zeros(count, kind.dtype), kind)


def as_array(records: Any) -> np.ndarray[Any, Any]:
    """The other way round: NumPy's view of one record or a row of them."""
    dtype = records.dtype if isinstance(records, ctypes.Structure) else records._type_.dtype
    return np.frombuffer(records, dtype)


@functools.cache
def _row_of(structure: Any, count: int) -> Any:
    return structure * count
