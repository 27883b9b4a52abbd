"""The World type: states, actions and outcomes, and the kernel's table made from them."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from qcore import kernel, limits
from qcore.errors import InputError, listed, quoted
from qcore.kernel import Floats, Library, Table

_Value = TypeVar("_Value")

MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_MOST_DERIVED = 64


class Outcome(NamedTuple):
    next_state: int
    reward: float = 0.0
    terminal: bool = False
    probability: float = 1.0
    slipped: bool = False


Outcomes = tuple[Outcome, ...]


@dataclass(frozen=True)
class GridMap:
    """Where a world's states lie on a grid. Cells that hold no state are walls or cliffs."""

    rows: int
    columns: int
    cells: tuple[tuple[int, int], ...]  # (row, column) of each state
    directions: tuple[tuple[str, ...], ...]  # of each action: a key of MOVES, or "exit"
    cliffs: frozenset[tuple[int, int]] = frozenset()
    labels: Mapping[int, str] = field(default_factory=dict)  # of terminal states
    goals: frozenset[int] = frozenset()  # states that have moves, though no epoch goes on from them
    bump_reward: float = 0.0  # for slipping sideways into a wall


class WorldFile(NamedTuple):
    """The text that a world was read from, kept so that it can be saved and shared."""

    name: str
    text: str
    is_log: bool = False
    replayed_in: "WorldFile | str | None" = None  # the world that a log belongs to, or its name


@dataclass(frozen=True, eq=False, repr=False)
class World:
    """A finite world. States and actions are positions in `states` and `actions[state]`.

    `outcomes[state][action]` holds what happens without mismoves. Make one with `build.make_world`.
    """

    name: str
    states: tuple[str, ...]
    actions: tuple[tuple[str, ...], ...]
    outcomes: tuple[tuple[Outcomes, ...], ...]
    starts: tuple[tuple[int, float], ...] = ((0, 1.0),)
    description: str = ""
    gamma: float = 0.9
    p: float = 0.0  # above 0, the world is non-deterministic unless told otherwise
    slip: Literal["any", "sideways"] = "any"
    grid: GridMap | None = None
    positions: tuple[tuple[float, float], ...] | None = None  # a map that is not a grid
    hidden: bool = False  # the map is the answer to an exercise
    file: WorldFile | None = None
    script: Floats | None = None  # a recorded trajectory that replaces acting
    library: Callable[[bool, float], Library] | None = None  # native code, given (deterministic, p)

    def __repr__(self) -> str:
        return f"<World {self.name}: {len(self.states)} states>"

    @cached_property
    def is_random(self) -> bool:
        """Whether some action has several outcomes even without mismoves."""
        if self.script is not None:
            seen = set(map(tuple, self.script[:, : kernel.TERMINAL + 1].tolist()))
            if len(seen) > len({transition[: kernel.ACTION + 1] for transition in seen}):
                return True
        return any(len(outcomes) > 1 for row in self.outcomes for outcomes in row)

    @cached_property
    def has_model(self) -> bool:
        """Whether `outcomes` is the whole truth, so that exact values exist."""
        return self.script is None and self.library is None

    @cached_property
    def legal(self) -> kernel.Flags:
        """Which entries of a padded state-by-action array stand for real actions."""
        counts = np.array([len(actions) for actions in self.actions])
        return np.arange(max(counts)) < counts[:, None]

    @cached_property
    def _state_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.states)}

    @cached_property
    def _derived(self) -> dict[Hashable, Any]:
        return {}

    def state_number(self, name: str | int) -> int:
        if str(name) not in self._state_numbers:
            raise InputError(f"{self.name} has no state {quoted(name)}. It has {listed(self.states)}.")
        return self._state_numbers[str(name)]

    def action_number(self, state: int, name: str | int) -> int:
        if str(name) not in self.actions[state]:
            raise InputError(
                f"State {self.states[state]} has no action {quoted(name)}. "
                f"It has {listed(self.actions[state]) or 'none'}."
            )
        return self.actions[state].index(str(name))

    def named_values(self, values: Floats) -> dict[str, float]:
        return dict(zip(self.states, (values + 0.0).tolist(), strict=True))

    def named_q(self, q: Floats) -> dict[str, dict[str, float]]:
        rows = zip(self.states, self.actions, (q + 0.0).tolist(), strict=True)
        return {state: dict(zip(actions, row, strict=False)) for state, actions, row in rows}

    def outcomes_under(self, p: float, state: int, action: int) -> Outcomes:
        """What an action may lead to when it goes astray with probability p."""
        usual = self.outcomes[state][action]
        astray = [] if p == 0 or self.is_random else self._mismoves(state, action)
        if not astray:
            return usual
        mixed = [usual[0]._replace(probability=1 - p)]
        mixed += [outcome._replace(probability=outcome.probability * p, slipped=True) for outcome in astray]
        return tuple(outcome for outcome in mixed if outcome.probability > 0)

    def _mismoves(self, state: int, action: int) -> list[Outcome]:
        usual = [outcomes[0] for outcomes in self.outcomes[state]]
        if self.slip == "sideways" and self.grid:
            directions = self.grid.directions[state]
            if directions[action] not in MOVES:
                return []
            sides = ("left", "right") if directions[action] in ("up", "down") else ("up", "down")
            stay = Outcome(state, self.grid.bump_reward)
            slides = [usual[directions.index(side)] if side in directions else stay for side in sides]
            return [outcome._replace(probability=0.5) for outcome in slides]
        # Each other state is equally likely, however many actions lead to it.
        ways: dict[int, list[Outcome]] = {}
        for outcome in dict.fromkeys(usual):
            if outcome.next_state != usual[action].next_state:
                ways.setdefault(outcome.next_state, []).append(outcome)
        return [way._replace(probability=1 / len(ways) / len(same)) for same in ways.values() for way in same]

    def table(self, p: float = 0.0) -> Table:
        return self.derived(("table", p), lambda: self._build_table(p))

    def derived(self, key: Hashable, compute: Callable[[], _Value]) -> _Value:
        """Something worked out from this world, remembered for as long as the world itself is."""
        value: _Value | None = self._derived.get(key)
        if value is None:
            if len(self._derived) >= _MOST_DERIVED:
                self._derived.clear()
            value = self._derived[key] = compute()
        return value

    def _build_table(self, p: float) -> Table:
        width = self.legal.shape[1]
        rows = {
            state * width + action: self.outcomes_under(p, state, action)
            for state, row in enumerate(self.outcomes)
            for action in range(len(row))
        }
        depth = max(map(len, rows.values()), default=1)
        limits.at_most(self.legal.size * depth, limits.TABLE_CELLS, "states × actions × outcomes")
        padded = np.zeros((len(Outcome._fields), self.legal.size, depth))
        if rows:
            places = [(row, slot) for row, outcomes in rows.items() for slot in range(len(outcomes))]
            row_numbers, slots = np.array(places).T
            padded[:, row_numbers, slots] = np.array([o for outcomes in rows.values() for o in outcomes]).T
        next_states, rewards, terminals, chances, slips = padded
        start_states = np.array([state for state, _ in self.starts], np.int64)
        start_chances = np.array([[chance for _, chance in self.starts]], np.float64)
        return Table(
            action_counts=self.legal.sum(axis=1, dtype=np.int64),
            chances=chances,
            # Summed left to right, as the sampler does, so that no draw can fall past the end.
            chance_totals=np.cumsum(chances, axis=1)[:, -1].copy(),
            next_states=next_states.astype(np.int64),
            rewards=rewards,
            terminals=terminals > 0,
            slips=slips > 0,
            start_states=start_states,
            start_chances=start_chances,
            start_total=float(np.cumsum(start_chances)[-1]),
            is_start=np.isin(np.arange(len(self.states)), start_states, kind="table"),
            script=np.zeros((0, kernel.TRANSITION_COLUMNS)) if self.script is None else self.script,
        )
