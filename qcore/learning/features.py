"""Features for any world: a few ready sets, or a table of the user's. Nothing that a user types is run."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from qcore import limits
from qcore.errors import InputError, quoted
from qcore.runtime.arrays import Flags, Floats, Integers
from qcore.text.sheet import format_rows
from qcore.worlds.transitions import ACTION, NEXT_STATE, REWARD, STATE, TERMINAL
from qcore.worlds.world import World


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """Only what is not 0 is listed. The features of a state and column are from `firsts` up to `ends`."""

    names: tuple[str, ...]
    firsts: Integers
    ends: Integers
    features: Integers
    amounts: Floats

    def active(self, state: int, column: int) -> list[tuple[int, float]]:
        span = slice(self.firsts[state, column], self.ends[state, column])
        return list(zip(self.features[span].tolist(), self.amounts[span].tolist(), strict=True))

    def values(self, weights: Floats) -> Floats:
        """States by columns, summed in the loop's order."""
        sums = np.bincount(self._entries(), weights[self.features] * self.amounts, self.firsts.size)
        return np.asarray(sums, float).reshape(self.firsts.shape)

    def dense(self) -> Floats:
        """States by columns by features."""
        limits.at_most(self.firsts.size * len(self.names), limits.TABLE_CELLS, "states × actions × features")
        table = np.zeros((self.firsts.size, len(self.names)))
        table[self._entries(), self.features] = self.amounts
        return table.reshape(*self.firsts.shape, -1)

    def _entries(self) -> Integers:
        return np.repeat(np.arange(self.firsts.size), (self.ends - self.firsts).ravel())


def from_dense(names: Sequence[str], table: Floats) -> FeatureTable:
    """`table` is states by columns by features."""
    counts = (table != 0).sum(axis=2)
    ends = counts.cumsum().reshape(counts.shape)
    features = np.ascontiguousarray(np.nonzero(table)[2], np.int64)
    return FeatureTable(tuple(names), ends - counts, ends, features, table[table != 0])


def format_features(world: World, names: Sequence[str], table: Floats, learns: str = "Q") -> str:
    """The CSV that the setting `features` takes."""
    if learns == "V":
        return format_rows(
            [("state", *names), *((s, *row[0]) for s, row in zip(world.states, table.tolist(), strict=True))]
        )
    rows = [
        (state, action, *amounts)
        for state, actions, row in zip(world.states, world.actions, table.tolist(), strict=True)
        for action, amounts in zip(actions, row, strict=False)
    ]
    return format_rows([("state", "action", *names), *rows])


def columns_of(world: World, learns: str) -> Flags:
    """Which entries of the array of values stand for something."""
    return world.legal if learns == "Q" else ~ends_of(world)[:, None]


def ends_of(world: World) -> Flags:
    """The states that are worth 0 for certain. In a log, a state without actions may just be where it breaks off."""
    ends: Flags = ~world.legal[:, 0]
    if world.script is not None:
        broken_off = world.script[world.script[:, TERMINAL] == 0, NEXT_STATE]
        ends[broken_off.astype(np.int64)] = False
    return ends


def features_of(world: World, choice: str, learns: str) -> FeatureTable:
    """`choice` is the name of a ready set, or the text of a table."""

    def build() -> FeatureTable:
        if choice == "one-hot":
            return _one_hot(world, learns)
        if choice in _READY_SETS:
            names, table = _READY_SETS[choice](world, learns)
            table = table * columns_of(world, learns)[..., None]
            is_used = np.asarray(table.any(axis=(0, 1)))  # not every action exists in every region
            return from_dense(list(compress(names, is_used)), table[..., is_used])
        from qcore.learning.sheets import read_features

        return from_dense(*read_features(choice, world, learns))

    return world.derived(("features", choice, learns), build)


def _one_hot(world: World, learns: str) -> FeatureTable:
    """A weight for every entry, which makes the learner a tabular one."""
    used = columns_of(world, learns)
    names = [
        world.states[state] if learns == "V" else f"{world.states[state]}, {world.actions[state][column]}"
        for state, column in np.argwhere(used).tolist()
    ]
    ends = used.cumsum().reshape(used.shape)
    return FeatureTable(tuple(names), ends - used, ends, np.arange(len(names)), np.ones(len(names)))


class _Named(NamedTuple):
    names: list[str]
    table: Floats


def _coordinates(world: World, learns: str) -> _Named:
    """For each action: a bias, and how far across and up the state lies, from 0 to 1."""
    across, up = _places(world)
    axes = {name: axis for name, axis in (("x", across), ("y", up)) if axis.any()}
    return _for_each_action(world, learns, {"bias": np.ones(len(across))} | axes)


def _regions(world: World, learns: str) -> _Named:
    """A bias, and for each action a feature for each quarter of the map. In a corridor these are the worksheet's."""
    across, up = _places(world)
    sides = {"left": across < 0.5, "right": across >= 0.5} if across.any() else {"": across == 0}
    levels = {"top": up >= 0.5, "bottom": up < 0.5} if up.any() else {"": up == 0}
    suffix = "" if len(sides) == len(levels) else "half"
    regions = {
        " ".join(filter(None, (level, side, suffix))) or "everywhere": (in_level & in_side).astype(float)
        for level, in_level in levels.items()
        for side, in_side in sides.items()
    }
    names, table = _for_each_action(world, learns, regions)
    return _Named(["bias", *names], np.concatenate([np.ones((*table.shape[:2], 1)), table], axis=2))


def _distance(world: World, learns: str) -> _Named:
    """A bias, and the moves that are left to the best end, as a share of the most that any state needs."""
    moves = _usual_moves(world)
    ending = moves[moves[:, TERMINAL] > 0]
    if len(ending) == 0:
        raise InputError(f"{world.name} has no end, so there is no distance to a goal. Choose other features.")
    goals = ending[ending[:, REWARD] == ending[:, REWARD].max()]
    onward = moves[moves[:, TERMINAL] == 0][:, [STATE, ACTION, NEXT_STATE]].astype(np.int64)
    left = np.full(world.legal.shape, np.inf)
    left[goals[:, STATE].astype(np.int64), goals[:, ACTION].astype(np.int64)] = 0
    for distance in range(1, len(world.states) + 1):
        fresh = onward[left.min(axis=1)[onward[:, 2]] == distance - 1]
        if len(fresh) == 0:
            break
        np.minimum.at(left, (fresh[:, 0], fresh[:, 1]), distance)
    left = left if learns == "Q" else left.min(axis=1, keepdims=True)
    share = np.minimum(1.0, left / (1 + left[np.isfinite(left)].max()))
    return _Named(["bias", "distance to the goal"], np.stack([np.ones_like(share), share], axis=2))


def _usual_moves(world: World) -> Floats:
    """Rows of transition columns: a log's own, or each action's likeliest outcome."""
    if world.script is not None:
        return np.unique(world.script[:, : TERMINAL + 1], axis=0)
    if not world.has_model:
        raise InputError(f"{world.name} does not tell where its goal is. Choose other features.")
    rows = []
    for state, actions in enumerate(world.outcomes):
        for action, outcomes in enumerate(actions):
            highest = max(outcome.probability for outcome in outcomes)
            likeliest = [outcome for outcome in outcomes if outcome.probability >= 0.999 * highest]
            rows += [(state, action, each.next_state, each.reward, each.terminal) for each in likeliest]
    return np.array(rows, float)


def _places(world: World) -> tuple[Floats, Floats]:
    """Each state's x and y, from 0 to 1. Without a map, or with a hidden one, states lie in a row in their order."""
    if world.hidden or not (world.grid or world.positions):
        points = np.array([(number, 0) for number in range(len(world.states))], float)
    elif world.grid:
        points = np.array([(column, -row) for row, column in world.grid.cells], float)
    else:
        points = np.array(world.positions) * (1, -1)
    spans = np.ptp(points, axis=0)
    across, up = ((points - points.min(axis=0)) / np.where(spans > 0, spans, 1)).T
    return across, up


def _for_each_action(world: World, learns: str, of_states: dict[str, Floats]) -> _Named:
    amounts = np.column_stack(list(of_states.values()))
    if learns == "V":
        return _Named(list(of_states), amounts[:, None, :])
    actions = list(dict.fromkeys(name for names in world.actions for name in names))
    size = world.legal.size * len(actions) * len(of_states)
    limits.at_most(size, 4 * limits.TABLE_CELLS, f"states × actions × features for {quoted(world.name)}")
    is_action = np.zeros((*world.legal.shape, len(actions)))
    for state, names in enumerate(world.actions):
        is_action[state, range(len(names)), list(map(actions.index, names))] = 1
    table = amounts[:, None, :, None] * is_action[:, :, None, :]
    return _Named(
        [f"{name}, {action}" for name in of_states for action in actions], table.reshape(*is_action.shape[:2], -1)
    )


_READY_SETS = {"coordinates": _coordinates, "regions": _regions, "distance": _distance}
