"""Watch Q-learning learn. docs/python.md is the guide to these names."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from qcore.errors import InputError
    from qcore.figures.saving import save_picture
    from qcore.learning.settings import Settings
    from qcore.planning.solve import Solution, UnboundedError, solve
    from qcore.runs.run import Run
    from qcore.runs.saved import load_run, save_run
    from qcore.runs.step import Step
    from qcore.worlds import load_log, load_world
    from qcore.worlds.world import World

__all__ = [
    "InputError",
    "Run",
    "Settings",
    "Solution",
    "Step",
    "UnboundedError",
    "World",
    "load_log",
    "load_run",
    "load_world",
    "save_picture",
    "save_run",
    "solve",
]

# Imported when first asked for, so that the plain command starts sooner.
_HOMES = {
    "InputError": "qcore.errors",
    "Settings": "qcore.learning.settings",
    "Run": "qcore.runs.run",
    "Step": "qcore.runs.step",
    "World": "qcore.worlds.world",
    "load_log": "qcore.worlds",
    "load_world": "qcore.worlds",
    "Solution": "qcore.planning.solve",
    "UnboundedError": "qcore.planning.solve",
    "solve": "qcore.planning.solve",
    "save_picture": "qcore.figures.saving",
    "load_run": "qcore.runs.saved",
    "save_run": "qcore.runs.saved",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'qcore' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
