"""Runs the kernel, interpreted or compiled. The numbers are the same; only the wait differs."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from qcore import kernel
from qcore.kernel import Memory, Table

Engine = Literal["auto", "interpreted", "compiled"]

# About as many steps as the interpreter takes while Numba and its cache would load.
_WORTH_COMPILING = 100_000
_NEVER_WAITS = 1024
_PACKAGE_PARENT = Path(__file__).parent.parent


class Loops(NamedTuple):
    learn: Callable[..., None]
    learn_many: Callable[..., None]
    slice_steps: int  # per call, so that Ctrl-C and Cancel are noticed within a blink


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def new_memory(table: Table, recent_steps: int = 0, curve_points: int = 0) -> Memory:
    states = len(table.action_counts)
    shape = (states, len(table.chances) // states)
    return Memory(
        q=np.zeros(shape),
        visits=np.zeros(shape, np.int64),
        values=np.zeros(states),
        odds=np.zeros(shape),
        odds_totals=np.zeros(states),
        counts=np.zeros(kernel.COUNTS, np.int64),
        rewards=np.zeros(2),
        recent=np.zeros((recent_steps, kernel.STEP_COLUMNS)),
        curve=np.zeros((curve_points, kernel.TOTAL_COLUMNS)),
    )


def copy_memory(memory: Memory) -> Memory:
    return Memory._make(array.copy() for array in memory)


def as_memoryviews(value: Any) -> Any:
    """Memoryviews index several times faster than arrays, and yield plain Python numbers."""
    if isinstance(value, Table | Memory | kernel.Harvest):
        views: list[Any] = [part.data if isinstance(part, np.ndarray) else part for part in value]
        return type(value)(*views)
    return value


def _interpreted(loop: Callable[..., None]) -> Callable[..., None]:
    return lambda *arguments: loop(*map(as_memoryviews, arguments))


_INTERPRETED = Loops(_interpreted(kernel.learn), _interpreted(kernel.learn_many), 4096)
_loading = threading.Lock()
_compiled: Loops | None = None
_ready = threading.Event()
_interpreted_steps = 0


def _load_compiled() -> Loops:
    global _compiled
    with _loading:
        if _compiled is None:
            _compiled = Loops(*kernel.compile_loops(), 2_000_000)
        return _compiled


def loops_for(engine: Engine, expected_steps: float) -> Loops:
    """The quicker way to take about this many steps, loading time included."""
    global _interpreted_steps
    if engine != "auto":
        return _load_compiled() if engine == "compiled" else _INTERPRETED
    large = expected_steps > _NEVER_WAITS and _interpreted_steps + expected_steps > _WORTH_COMPILING
    if _ready.is_set() or large:
        return _load_compiled()
    _interpreted_steps += int(min(expected_steps, _INTERPRETED.slice_steps))
    return _INTERPRETED


def warm_up(job: Callable[[], object]) -> None:
    """Run a small compiled `job` in the background, after which all work is compiled.

    Another process fills Numba's cache first: compiling here would hold the interpreter lock for
    seconds, just when someone presses Step.
    """

    def compile_then_load() -> None:
        command = f"from {job.__module__} import {job.__name__} as job; job()"
        subprocess.run([sys.executable, "-c", command], cwd=_PACKAGE_PARENT, check=False)
        job()
        _ready.set()

    threading.Thread(target=compile_then_load, daemon=True).start()
