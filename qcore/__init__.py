"""Watch Q-learning learn. docs/python.md is the guide to these names."""

from qcore.errors import InputError
from qcore.run import Run
from qcore.saved import load_run, save_run
from qcore.settings import Settings
from qcore.solve import Solution, UnboundedError, solve
from qcore.step import Step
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
    "save_run",
    "solve",
]
