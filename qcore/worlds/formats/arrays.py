"""Transition and reward arrays, in pymdptoolbox's shapes, as a world."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from qcore import limits
from qcore.errors import InputError, quoted
from qcore.runtime.arrays import Floats
from qcore.text.sheet import clean_name
from qcore.text.typed_numbers import require_number
from qcore.worlds.build import make_world
from qcore.worlds.world import Outcome, World


def array_world(
    transitions: Any,
    rewards: Any,
    name: str,
    gamma: float,
    start: str | int | None,
    states: Sequence[str] | None,
    actions: Sequence[str] | None,
) -> World:
    require_number("gamma", gamma, 0, 1)
    chances, paid = _dense(transitions, "P"), _dense(rewards, "R")
    if chances.ndim != 3 or chances.shape[1] != chances.shape[2] or not chances.size:
        raise InputError(f"P must have the shape (actions, states, states), not {chances.shape}.")
    width, count, _ = chances.shape
    limits.at_most(int(np.count_nonzero(chances)), limits.TABLE_CELLS, "states × actions × outcomes")
    if paid.shape == (count,):
        paid = paid[None, :, None]
    elif paid.shape == (count, width):
        paid = paid.T[:, :, None]
    elif paid.shape != chances.shape:
        raise InputError(f"R must have the shape {(count,)}, {(count, width)} or {chances.shape}, not {paid.shape}.")
    paid = np.broadcast_to(paid, chances.shape)
    state_names, action_names = _names(states, count, "state"), _names(actions, width, "action")
    dynamics: dict[str, dict[str, list[Outcome]]] = {s: {a: [] for a in action_names} for s in state_names}
    live = set()
    for action, state, landing in np.argwhere(chances != 0).tolist():
        place = action, state, landing
        outcome = Outcome(landing, float(paid[place]), probability=float(chances[place]))
        dynamics[state_names[state]][action_names[action]].append(outcome)
        if landing != state or outcome.reward:
            live.add(state)
    if start is not None and str(start) not in state_names:
        raise InputError(f"The start, {quoted(start)}, is not the name of a state.")
    first = min(live, default=0) if start is None else state_names.index(str(start))
    return replace(make_world(name, dynamics, [(first, 1.0)]), gamma=float(gamma))


def _dense(values: Any, what: str) -> Floats:
    """pymdptoolbox also takes a sparse matrix, or a list with one for each action."""
    try:
        if hasattr(values, "toarray"):
            values = values.toarray()
        return np.array([part.toarray() if hasattr(part, "toarray") else part for part in values], np.float64)
    except TypeError, ValueError:
        raise InputError(f"{what} must be an array of numbers, with rows of equal length.") from None


def _names(given: Sequence[str] | None, count: int, what: str) -> list[str]:
    names = [clean_name(str(name), f"The name of a {what}") for name in (range(count) if given is None else given)]
    if not len(names) == len(set(names)) == count:
        raise InputError(f"The arrays have {count} {what}s, so they need {count} different names.")
    return names
