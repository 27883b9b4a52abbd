"""Compiles the loops in the background, so that the app's first long run does not wait for them."""

import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from qcore.learning.methods import METHODS
from qcore.runs.run import Run
from qcore.runtime.compiling import has_numba
from qcore.runtime.workers import lower_priority

_PACKAGE_PARENT = Path(__file__).parents[2]
# The settings of each loop that a table of moves can call for, the commonest first.
_LOOPS: list[dict[str, Any]] = [
    *({"method": name} for name in METHODS),
    *({"method": name, "lambda_": 0.5} for name, method in METHODS.items() if "lambda_" in method.parameters),
    *({"method": name, "n_step": 2} for name, method in METHODS.items() if "n_step" in method.parameters),
    {"features": "one-hot"},
]


def load_loops(first: int = 0, end: int = 1) -> None:
    """Compile some of the loops, or load them from Numba's cache."""
    for settings in _LOOPS[first:end]:
        Run("mitchell", engine="compiled", **settings).seek(2)


def fill_cache(first: int, end: int) -> None:
    """For a process of its own, which ends at once if the one that started it does, and so closes its input."""

    def end_with_parent() -> None:
        os.read(0, 1)
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    load_loops(first, end)


def warm_up() -> None:
    """Another process fills Numba's cache first: compiling here would hold up whoever presses Step."""

    def compile_elsewhere(first: int, end: int) -> None:
        command = [sys.executable, "-c", f"from {__name__} import fill_cache; fill_cache({first}, {end})"]
        with subprocess.Popen(command, cwd=_PACKAGE_PARENT, stdin=subprocess.PIPE) as helper:
            helper.wait()

    def work() -> None:
        compile_elsewhere(0, 1)
        load_loops()
        lower_priority()
        compile_elsewhere(1, len(_LOOPS))  # each is loaded when a run is long enough to need it

    if has_numba():
        threading.Thread(target=work, daemon=True).start()
