"""The World type: states, actions and outcomes, and the padded table made from them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np

from qcore import limits
from qcore.errors import InputError, listed, quoted
from qcore.runtime.arrays import Flags, Floats, Integers
from qcore.worlds.library_calls import Library
from qcore.worlds.outcomes import Outcome, OutcomeArrays, Outcomes, PackedOutcomes, as_arrays
from qcore.worlds.script import Script
from qcore.worlds.table import Table
from qcore.worlds.transitions import ACTION, NEXT_STATE, REWARD, STATE, TERMINAL

__all__ = ["LONG_STEP_CAP", "MOVES", "GridMap", "LoggedValue", "Outcome", "Outcomes", "World", "WorldFile"]


MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
LONG_STEP_CAP = 1_000_000
_MOST_DERIVED = 64
_UNKNOWN: Any = object()  # None is a result too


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
    payments: Mapping[int, str] = field(default_factory=dict)  # labels of states that pay without ending
    jumps: Mapping[int, int] = field(default_factory=dict)  # where every action of a state leads
    wind: tuple[int, ...] = ()  # cells pushed up, by column
    walls: frozenset[int] = frozenset()  # states that can be left but not entered; see `aligned`


class WorldFile(NamedTuple):
    """The text that a world was read from, kept so that it can be saved and shared."""

    name: str
    text: str
    is_log: bool = False
    replayed_in: WorldFile | str | None = None  # the world that a log belongs to, or its name
    columns: str | None = None  # of a log, in order: "s,a,s',r"
    actions: tuple[str, ...] | None = None  # that every state of a log has
    added: tuple[tuple[str, tuple[str, ...]], ...] = ()  # further actions of single states; see `with_actions`


class LoggedValue(NamedTuple):
    """A cell of a log's `q` column."""

    text: str
    value: float | None  # None if the cell is blank or not a number
    line: int


@dataclass(frozen=True, eq=False, repr=False)
class World:
    """A finite world. States and actions are positions in `states` and `actions[state]`.

    `outcomes[state][action]` holds what happens without mismoves. Make one with `build.make_world`.
    """

    name: str
    states: tuple[str, ...]
    actions: tuple[tuple[str, ...], ...]
    outcomes: Sequence[tuple[Outcomes, ...]]
    starts: tuple[tuple[int, float], ...] = ((0, 1.0),)
    description: str = ""
    gamma: float = 0.9
    p: float = 0.0  # above 0, the world is non-deterministic unless told otherwise
    slip: Literal["any", "sideways"] = "any"
    grid: GridMap | None = None
    positions: tuple[tuple[float, float], ...] | None = None  # a map that is not a grid
    hidden: bool = False  # the map is the answer to an exercise
    file: WorldFile | None = None
    script: Script | None = None  # a recorded trajectory that replaces acting
    library: Callable[[bool, float], Library] | None = None  # native code, given (deterministic, p)
    title: str = ""
    source: str = ""  # the book or course that it comes from
    fixed_cap: int | None = None  # replaces the rule of `step_cap`
    changes: tuple[tuple[int, World], ...] = ()  # (steps taken, the world from then on), same states and actions
    suggested: Mapping[str, str] = field(default_factory=dict)  # defaults of settings, as they would be typed
    next_actions: Integers | None = None  # of each row of `script`, if the log gives them; -1 for none
    logged_q: tuple[LoggedValue, ...] | None = None  # of each row of `script`, if the log has a `q` column
    names_actions: bool = True  # false for a log without an action column, whose actions are stand-ins
    remarks: tuple[str, ...] = ()  # on how its file was read; see `describe`

    def __repr__(self) -> str:
        return f"<World {self.name}: {len(self.states)} states>"

    @staticmethod
    def from_arrays(
        P: Any,
        R: Any,
        *,
        name: str = "arrays",
        gamma: float = 0.9,
        start: str | int | None = None,
        states: Sequence[str] | None = None,
        actions: Sequence[str] | None = None,
    ) -> World:
        """From pymdptoolbox's `P[a, s, s']` and `R[s]`, `R[s, a]` or `R[a, s, s']`.

        States and actions are numbered unless named. The start is the first state that is not absorbing.
        """
        from qcore.worlds.formats.arrays import array_world

        return array_world(P, R, name, gamma, start, states, actions)

    @cached_property
    def is_random(self) -> bool:
        """Whether some action has several outcomes, or a noisy reward, even without mismoves."""
        if self.script is not None:
            pairs = self.script[:, STATE] * self.legal.shape[1] + self.script[:, ACTION]
            last_rows = np.zeros(self.legal.size, np.int32)
            last_rows[pairs] = np.arange(len(pairs), dtype=np.int32)
            for column in (NEXT_STATE, REWARD, TERMINAL):
                if (self.script[last_rows, column][pairs] != self.script[:, column]).any():
                    return True
        if self.has_model:
            return self.table().chances.shape[1] > 1 or len(self.table().reward_sds) > 0
        return any(len(outcomes) > 1 or outcomes[0].reward_sd > 0 for row in self.outcomes for outcomes in row)

    @cached_property
    def can_go_on_forever(self) -> bool:
        """Whether the agent can get to a state from which no end can be reached."""
        if not self.has_model:
            return False
        table, count = self.table(), len(self.states)
        landings = table.next_states.reshape(count, -1)
        terminals, possible = table.terminals.reshape(count, -1), table.chances.reshape(count, -1) > 0
        origins, targets = _arrows(possible & ~terminals, landings)
        reachable = _reached(table.is_start, origins, targets)
        can_end = _reached(np.asarray((possible & terminals).any(axis=1)), targets, origins)
        return bool((reachable & ~can_end).any())

    @cached_property
    def step_cap(self) -> int:
        """The default cap on an epoch's steps. It is short where an epoch may have no other way to end."""
        if self.fixed_cap is not None:
            return self.fixed_cap
        if self.can_go_on_forever or any(later.can_go_on_forever for _, later in self.changes):
            return max(100, 10 * len(self.states))
        return LONG_STEP_CAP

    def behaves_like(self, other: World) -> bool:
        """Whether every run gives the same numbers in both, under the same names."""
        plain = ("states", "actions", "outcomes", "starts", "gamma", "p", "slip", "step_cap", "script")
        return (
            all(getattr(self, name) == getattr(other, name) for name in plain)
            and np.array_equal(self.next_actions, other.next_actions)  # type: ignore[arg-type]
            and [step for step, _ in self.changes] == [step for step, _ in other.changes]
            and all(a.behaves_like(b) for (_, a), (_, b) in zip(self.changes, other.changes, strict=True))
        )

    @cached_property
    def has_model(self) -> bool:
        """Whether `outcomes` is the whole truth, so that exact values exist."""
        return self.script is None and self.library is None

    @cached_property
    def legal(self) -> Flags:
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

    def derived[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Something worked out from this world, remembered for as long as the world itself is."""
        value: Value = self._derived.get(key, _UNKNOWN)
        if value is _UNKNOWN:
            if len(self._derived) >= _MOST_DERIVED:
                self._derived.clear()
            value = self._derived[key] = compute()
        return value

    def _build_table(self, p: float) -> Table:
        next_states, rewards, terminals, chances, slips, reward_sds = _padded(*self._arrays(p), self.legal.ravel())
        start_states = np.array([state for state, _ in self.starts], np.int64)
        start_chances = np.array([[chance for _, chance in self.starts]], np.float64)
        return Table(
            action_counts=self.legal.sum(axis=1, dtype=np.int64),
            chances=chances,
            # Summed left to right, as the sampler does, so that no draw can fall past the end.
            chance_totals=np.cumsum(chances, axis=1)[:, -1].copy() if chances.shape[1] > 1 else chances[:, 0],
            next_states=next_states,
            rewards=rewards,
            terminals=terminals,
            slips=slips,
            start_states=start_states,
            start_chances=start_chances,
            start_total=float(np.cumsum(start_chances)[-1]),
            is_start=np.isin(np.arange(len(self.states)), start_states, kind="table"),
            reward_sds=reward_sds if reward_sds.any() else np.zeros((0, chances.shape[1])),
        )

    def _arrays(self, p: float) -> tuple[OutcomeArrays, Integers]:
        if p > 0 and not self.is_random:
            pairs = ((state, action) for state, row in enumerate(self.outcomes) for action in range(len(row)))
            return as_arrays(self.outcomes_under(p, *pair) for pair in pairs)
        if isinstance(self.outcomes, PackedOutcomes):
            return self.outcomes.arrays, self.outcomes.lengths
        return as_arrays(chain.from_iterable(self.outcomes))


def _padded(outcomes: OutcomeArrays, lengths: Integers, legal: Flags) -> list[Any]:
    """An array for each field of Outcome, with a row for each action in the legal places."""
    depth = int(lengths.max(initial=1))
    limits.at_most(len(legal) * depth, limits.TABLE_CELLS, "states × actions × outcomes")
    filled = np.zeros((len(legal), depth), bool)
    if len(lengths):  # a log has actions, but no outcomes
        filled[legal] = np.arange(depth) < lengths[:, None]
    arrays = [np.zeros(filled.shape, values.dtype) for values in outcomes]
    for array, values in zip(arrays, outcomes, strict=True):
        if values.view(np.uint8).any():  # memory that is never written to costs nothing
            array[filled] = values
    return arrays


def _arrows(is_taken: Flags, landings: Integers) -> tuple[Any, Any]:
    """Their origins and targets, in the narrowest type: NumPy sorts 16-bit numbers in linear time."""
    kind = np.min_scalar_type(len(landings))
    return np.repeat(np.arange(len(landings), dtype=kind), is_taken.sum(axis=1)), landings.astype(kind)[is_taken]


def _reached(first: Flags, origins: Integers, targets: Integers) -> Flags:
    """The states that these arrows lead to from the first ones, in any number of steps."""
    ordered = targets[np.argsort(origins, kind="stable")]
    ends = [0, *np.cumsum(np.bincount(origins, minlength=len(first))).tolist()]
    reached, waiting = first.copy(), np.flatnonzero(first).tolist()
    while waiting:
        state = waiting.pop()
        neighbours = ordered[ends[state] : ends[state + 1]]
        fresh = neighbours[~reached[neighbours]]
        reached[fresh] = True
        waiting += set(fresh.tolist())
    return reached
