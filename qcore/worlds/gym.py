"""Gymnasium environments that have a transition table, as worlds."""

import warnings
from dataclasses import replace
from typing import Any

from qcore.errors import InputError
from qcore.worlds.build import make_world
from qcore.worlds.world import GridMap, Outcome, World

DESCRIPTIONS = {
    "gym:FrozenLake-v1": "Gymnasium's slippery 4×4 lake.",
    "gym:FrozenLake8x8-v1": "Gymnasium's slippery 8×8 lake.",
    "gym:CliffWalking-v1": "Gymnasium's cliff walk.",
    "gym:Taxi-v4": "Gymnasium's taxi: 500 states, 300 of them starts.",
}
NEEDS_GYMNASIUM = (
    'Gymnasium is not installed. Install it with: pip install gymnasium (or pip install ".[gym]" in the Qstep folder).'
)
_ACTION_NAMES = {
    "FrozenLakeEnv": ("left", "down", "right", "up"),
    "CliffWalkingEnv": ("up", "right", "down", "left"),
    "TaxiEnv": ("down", "up", "right", "left", "pickup", "dropoff"),
}


def gym_world(name: str) -> World:
    try:
        import gymnasium
    except ImportError:
        raise InputError(NEEDS_GYMNASIUM) from None
    try:
        with warnings.catch_warnings(action="ignore"):
            env: Any = gymnasium.make(name.removeprefix("gym:")).unwrapped
    except (gymnasium.error.Error, ImportError, ValueError) as error:
        raise InputError(f"Gymnasium cannot make {name}: {error}") from None
    if not isinstance(getattr(env, "P", None), dict) or not hasattr(env, "initial_state_distrib"):
        raise InputError(
            f"{name} has no transition table (P and initial_state_distrib), which Qstep needs. "
            "FrozenLake, CliffWalking and Taxi have one."
        )
    kind = type(env).__name__
    dynamics = {
        str(state): {
            _ACTION_NAMES[kind][action] if kind in _ACTION_NAMES else str(action): [
                Outcome(int(landing), float(reward), bool(ended), float(chance))
                for chance, landing, reward, ended in outcomes
            ]
            for action, outcomes in env.P[state].items()
        }
        for state in range(len(env.P))
    }
    starts = [(state, float(chance)) for state, chance in enumerate(env.initial_state_distrib) if chance > 0]
    world = make_world(name, dynamics, starts)
    return replace(world, description=DESCRIPTIONS.get(name, ""), grid=_grid_map(kind, env, world))


def _grid_map(kind: str, env: Any, world: World) -> GridMap | None:
    if kind == "FrozenLakeEnv":
        rows, columns = env.desc.shape
        names = {b"H": "hole", b"G": "goal"}
        labels = {state: names[letter] for state, letter in enumerate(env.desc.flat) if letter in names}
        cliffs: frozenset[tuple[int, int]] = frozenset()
    elif kind == "CliffWalkingEnv":
        rows, columns = env.shape
        labels = {rows * columns - 1: "goal"}
        cliffs = frozenset((rows - 1, column) for column in range(1, columns - 1))
    else:
        return None
    cells = tuple(divmod(state, int(columns)) for state in range(rows * columns))
    return GridMap(int(rows), int(columns), cells, world.actions, cliffs, labels, frozenset(labels))
