"""Gymnasium environments that have a transition table, as worlds."""

import ast
import gzip
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

from qcore.errors import InputError, quoted
from qcore.text.cells import split_list
from qcore.text.typed_numbers import is_number, parse_number
from qcore.worlds.build import make_world
from qcore.worlds.formats.whole_file import parse_whole_world
from qcore.worlds.world import GridMap, Outcome, World

DESCRIPTIONS = {
    "gym:FrozenLake-v1": "Gymnasium's slippery 4×4 lake.",
    "gym:FrozenLake8x8-v1": "Gymnasium's slippery 8×8 lake.",
    "gym:CliffWalking-v1": "Gymnasium's cliff walk.",
    "gym:Taxi-v4": "Gymnasium's taxi: 500 states, 300 of them starts.",
}
TITLES = dict(zip(DESCRIPTIONS, ("Frozen lake", "Large frozen lake", "Cliff walking", "Taxi"), strict=True))
NEEDS_GYMNASIUM = (
    'Gymnasium is not installed. Install it with: pip install gymnasium (or pip install ".[gym]" in the Qstep folder).'
)
_ACTION_NAMES = {
    "FrozenLakeEnv": ("left", "down", "right", "up"),
    "CliffWalkingEnv": ("up", "right", "down", "left"),
    "TaxiEnv": ("down", "up", "right", "left", "pickup", "dropoff"),
}


def frozen_world(name: str) -> World:
    """One of DESCRIPTIONS, from the table that ships with Qstep, so that no Gymnasium release changes a run."""
    path = Path(__file__).with_name("gym_tables") / f"{name.removeprefix('gym:')}.json.gz"
    world = parse_whole_world(gzip.decompress(path.read_bytes()).decode())
    return replace(world, title=TITLES[name], source="Gymnasium", description=DESCRIPTIONS[name])


def gym_world(name: str) -> World:
    """`gym:ID`, perhaps with options: `gym:FrozenLake-v1,is_slippery=false`."""
    identifier, _, written_options = name.removeprefix("gym:").partition(",")
    options = _options(written_options)
    try:
        import gymnasium
    except ImportError:
        raise InputError(NEEDS_GYMNASIUM) from None
    try:
        with warnings.catch_warnings(action="ignore"):
            env: Any = gymnasium.make(identifier.strip(), **options).unwrapped
    except Exception as error:  # an environment may meet a wrong option with any exception
        cause = str(error).partition(" was raised from")[0]
        raise InputError(f"Gymnasium cannot make {name}: {cause}") from None
    if getattr(env, "fickle_passenger", False):
        raise InputError(f"{name}: a fickle passenger is not in the transition table, so exact values would be wrong.")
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
    return replace(world, source="Gymnasium", grid=_grid_map(kind, env, world))


def _options(text: str) -> dict[str, Any]:
    options = {}
    for item in split_list(text + ","):
        key, equals, value = map(str.strip, item.partition("="))
        if not equals or not key.isidentifier() or key in options:
            raise InputError(f"Write each Gymnasium option once, as in is_slippery=false; not {quoted(item)}.")
        if key == "max_episode_steps":
            raise InputError("Gymnasium's time limits do not apply. Use --max-steps.")
        options[key] = _option_value(key, value)
    return options


def _option_value(key: str, text: str) -> object:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if key.startswith("is_") and text not in ("0", "1"):  # any other text would count as true
        raise InputError(f"{key} must be true or false, not {quoted(text)}.")
    if is_number(text) and not text.isdecimal():
        return parse_number(text, key)
    try:
        return ast.literal_eval(text)
    except ValueError, SyntaxError:
        return [row.strip() for row in text[1:-1].split(",")] if text.startswith("[") else text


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
