"""Chooses between the interpreter and machine code. The numbers are the same; only the wait differs."""

from collections import defaultdict
from collections.abc import Callable
from typing import Literal

from qcore.runtime.compiling import has_numba

type Engine = Literal["auto", "interpreted", "compiled"]

# In steps of Q-learning, for one call: short enough that Ctrl-C and Cancel are noticed within a blink.
INTERPRETED_SLICE, COMPILED_SLICE = 4096, 2_000_000
# About as many steps as the interpreter takes while Numba and its cache would load, doubled: estimates run high, since
# early epochs are the longest.
WORTH_COMPILING = 60_000
_NEVER_WAITS = 1024  # a job as small as a Step in the app, however many came before it

# For a host without threads, which can show progress only from inside the work. Each is told, after every call of the
# loop, the step that its learner has reached.
slice_watchers: list[Callable[[int], object]] = []

_loaded: set[str] = set()
_interpreted_work: defaultdict[str, float] = defaultdict(float)


def should_compile(engine: Engine, loop: str, expected_work: float) -> bool:
    """Whether machine code is the quicker way to do this much work in this kind of loop, loading included."""
    if engine == "interpreted" or not has_numba():
        return False
    if engine == "compiled" or loop in _loaded:
        return True
    return expected_work > _NEVER_WAITS and _interpreted_work[loop] + expected_work > WORTH_COMPILING


def note_interpreted(loop: str, work: float) -> None:
    _interpreted_work[loop] += work


def note_loaded(loop: str) -> None:
    _loaded.add(loop)
