"""Turns the loop into machine code with Numba, if it is installed. The numbers stay the same to the bit.

Code marked `compilable` is plain Python over numbers, arrays, records and NamedTuples with methods. It may
index from the front, but never slice or allocate. Numba makes one loop for each combination of NamedTuple classes.
"""

import contextlib
import ctypes
import functools
import hashlib
import importlib.util
import inspect
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from qcore.runtime.arrays import ForwardArray
from qcore.runtime.memory import release_freed_memory
from qcore.runtime.records import as_array

# Nothing allocates, so reference counting can go; it would cost more than the learning.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}

_unregistered: list[Any] = []
_stand_ins: dict[Any, Any] = {}
_lock = threading.Lock()


def compilable[Marked](function_or_class: Marked) -> Marked:
    _unregistered.append(function_or_class)
    return function_or_class


def compiled_as[Marked](stand_in: Callable[..., Any]) -> Callable[[Marked], Marked]:
    """For a function that machine code does another way."""

    def mark(function: Marked) -> Marked:
        _stand_ins[function] = stand_in
        return compilable(function)

    return mark


@compiled_as(lambda number: np.int64(number))
def widened(number: int) -> int:
    """For one from an array of narrow integers: in machine code, all whole numbers must be of one type."""
    return int(number)


@functools.cache
def has_numba() -> bool:
    return importlib.util.find_spec("numba") is not None


def for_interpreter(part: Any) -> Any:
    """Memoryviews index several times quicker than arrays, and give plain Python numbers."""
    if isinstance(part, tuple):
        return part._make(map(for_interpreter, part))  # type: ignore[attr-defined]
    return part.data if isinstance(part, np.ndarray) else part


def for_compiler(part: Any) -> Any:
    if isinstance(part, tuple):
        return part._make(map(for_compiler, part))  # type: ignore[attr-defined]
    if isinstance(part, ctypes.Structure):
        return as_array(part)[0]
    if isinstance(part, ctypes.Array):
        part = as_array(part)
    return np.ascontiguousarray(part).view(ForwardArray) if isinstance(part, np.ndarray) else part


def compiled(function: Callable[..., None], variant: str) -> Callable[..., None]:
    """Each `variant` of the arguments' types has cache files of its own, so that two processes cannot mix them up."""
    with _lock:
        if "numba" not in sys.modules:
            release_freed_memory()  # to make room for it
        while _unregistered:
            _register(_unregistered.pop())
        return _entry_point(function, variant)


@functools.cache
def _entry_point(function: Callable[..., None], variant: str) -> Callable[..., None]:
    import numba

    # Numba's cache notices edits to the function's own file only. Its entries are named after the function,
    # so a twin that is named after all the sources gets fresh ones whenever any of them changes.
    entry = FunctionType(function.__code__, function.__globals__)
    entry.__qualname__ = f"{variant}_{_digest_of_sources()}"
    try:
        dispatcher: Callable[..., None] = numba.njit(cache=True, nogil=True, **_OPTIONS)(entry)
    except RuntimeError:  # no folder can hold the cache, as in a read-only install
        dispatcher = numba.njit(nogil=True, **_OPTIONS)(entry)
    else:
        _keep_going_if_unwritable(dispatcher)
        _load_without_the_compiler(dispatcher)
    return dispatcher


def _load_without_the_compiler(dispatcher: Any) -> None:
    """Numba would first import all that it can compile, SciPy's BLAS included: 0.3 s and 50 MB that no loop uses."""
    cache = dispatcher._cache

    def load(signature: Any, context: Any) -> Any:
        with cache._guard_against_spurious_io_errors():
            return cache._load_overload(signature, context)

    cache.load_overload = load


def _keep_going_if_unwritable(dispatcher: Any) -> None:
    """A full disk must cost the cache, not the run."""
    save = dispatcher._cache.save_overload

    def save_if_possible(*arguments: Any) -> None:
        with contextlib.suppress(OSError):
            save(*arguments)

    dispatcher._cache.save_overload = save_if_possible


@functools.cache
def _digest_of_sources() -> str:
    package = Path(__file__).parent.parent
    paths = [*package.glob("learning/**/*.py"), *package.glob("runtime/*.py")]
    paths += [
        package / "worlds" / name for name in ("environments.py", "table.py", "transitions.py", "library_calls.py")
    ]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths)))
    return digest.hexdigest()[:12]


def _register(marked: Any) -> None:
    from numba.extending import overload, register_jitable

    from qcore.runtime.numba_extensions import register_method

    if marked in _stand_ins:
        overload(marked, jit_options=_INLINED, strict=False)(lambda *types: _stand_ins[marked])
    elif inspect.isfunction(marked):
        register_jitable(**_INLINED)(marked)
    else:
        for name, member in vars(marked).items():
            if inspect.isfunction(member) and member.__module__ == marked.__module__:
                _register(member)
                register_method(marked, name)
