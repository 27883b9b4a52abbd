"""Exact values of a world, by policy iteration, and value iteration one sweep at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from qcore.endings import REST, can_finish, can_idle, on_endless_loops
from qcore.errors import InputError, listed
from qcore.kernel import Flags, Floats, Integers, Table
from qcore.settings import Settings
from qcore.worlds import load_world
from qcore.worlds.world import World

_DENSE_STATES = 400  # below this, a dense solve beats importing SciPy
_CELLS_AT_ONCE = 60_000
_SETTLED = 1e-9


class UnboundedError(InputError):
    """With gamma = 1, some state is worth plus or minus infinity, or has no total at all."""


@dataclass(frozen=True)
class Solution:
    world: World
    q: Floats
    values: Floats

    @property
    def Q(self) -> dict[str, dict[str, float]]:
        return self.world.named_q(self.q)

    @property
    def V(self) -> dict[str, float]:
        return self.world.named_values(self.values)

    @property
    def optimal(self) -> Flags:
        return nearly_best(self.q, self.world.legal)

    @property
    def policy(self) -> dict[str, list[str]]:
        rows = zip(self.world.states, self.world.actions, self.optimal, strict=True)
        return {state: [a for a, best in zip(names, row, strict=False) if best] for state, names, row in rows}

    @property
    def start_value(self) -> float:
        return float(sum(chance * self.values[state] for state, chance in self.world.starts))


def solve(
    world: World | str | PathLike[str] = "mystery",
    *,
    gamma: float | None = None,
    p: float | None = None,
    deterministic: bool | None = None,
) -> Solution:
    """The optimal Q and V. The keywords have the same defaults as for a `Run`."""
    world = load_world(world)
    settings = Settings.for_world(world, gamma=gamma, p=p, deterministic=deterministic)
    if not world.has_model:
        raise InputError(f"{world.name} has no table of transitions, so its exact values are not known.")
    table, legal, gamma = world.table(settings.p), world.legal, settings.gamma
    states = np.arange(len(legal))
    policy = _first_policy(world, table, gamma)
    visited: set[int] = set()
    while True:
        visited.add(hash(policy.tobytes()))
        chances = (np.arange(legal.shape[1]) == policy[:, None]).astype(float)
        if gamma == 1 and not (ends := can_finish(table, chances > 0, policy == REST)[0]).all():
            raise _unbounded(world, ~ends, "can collect reward for ever")
        values = policy_values(table, gamma, chances)
        q = backup(table, gamma, values)
        best = best_values(q, legal)
        # The margin covers the rounding of the solve, so that ties cannot swap for ever.
        better = best - values > 1e-12 * np.abs(best) + 1e-14 * np.abs(values).max()
        if not better.any():
            break
        ahead = _look_ahead(table, gamma, q, legal) if gamma < 1 else q
        greedy = np.where(legal, ahead, -np.inf).argmax(axis=1)
        policy = np.where(better if gamma == 1 else legal[states, 0], greedy, policy)
        if hash(policy.tobytes()) in visited:
            break
    solution = Solution(world, q, best)
    # A loop of best actions breaks even. Staying on it would beat a negative value, but has no total.
    losing = best < -1e-9 * np.abs(best).max()
    if gamma == 1 and losing.any() and (undecided := losing & on_endless_loops(table, solution.optimal)).any():
        raise _unbounded(world, undecided, "can go round for ever while gains and losses cancel", "undefined")
    return solution


def backup(table: Table, gamma: float, values: Floats) -> Floats:
    """Each action's expected reward plus the discounted value of where it leads."""
    targets = table.rewards + np.where(table.terminals, 0, gamma * values[table.next_states])
    q: Floats = (table.chances * targets).sum(axis=1).reshape(len(values), -1)
    return q


def best_values(q: Floats, legal: Flags) -> Floats:
    """The maximum over the legal actions, and 0 where there are none."""
    return np.where(legal[:, 0], np.where(legal, q, -np.inf).max(axis=-1), 0.0)


def nearly_best(q: Floats, legal: Flags) -> Flags:
    """The best actions of a computed table, in which true ties differ by rounding."""
    return legal & np.isclose(q, best_values(q, legal)[:, None], rtol=1e-9, atol=1e-13 * np.abs(q).max())


def policy_values(table: Table, gamma: float, chances: Floats) -> Floats:
    """Each state's worth under a policy given as states-by-actions probabilities."""
    size, width = chances.shape
    weights = chances.reshape(-1, 1) * table.chances
    rewards = (weights * table.rewards).reshape(size, -1).sum(axis=1)
    rows, slots = np.nonzero((weights > 0) & ~table.terminals)
    places, flow = (rows // width, table.next_states[rows, slots]), gamma * weights[rows, slots]
    if size <= _DENSE_STATES:
        matrix = np.eye(size)
        np.subtract.at(matrix, places, flow)
        return np.asarray(np.linalg.solve(matrix, rewards), np.float64)
    from scipy.sparse import csc_array, eye_array
    from scipy.sparse.linalg import spsolve

    return np.asarray(spsolve(eye_array(size, format="csc") - csc_array((flow, places), (size, size)), rewards))


def greedy_worth(table: Table, legal: Flags, gamma: float, qs: Floats) -> Floats:
    """The start's exact value under each Q table's greedy policy, which draws among ties.

    NaN where, undiscounted, that policy may go on paying or earning for ever.
    """
    greedy = legal & (qs == best_values(qs, legal)[..., None])
    _, firsts, which = np.unique(
        np.packbits(greedy.reshape(len(qs), -1), axis=1), axis=0, return_index=True, return_inverse=True
    )
    worths = []
    # Many policies are solved for at once, as one policy over as many separate copies of the world.
    for some in np.array_split(
        greedy[firsts], min(len(firsts), 1 + len(firsts) * table.chances.size // _CELLS_AT_ONCE)
    ):
        copies, allowed = _copies(table, len(some)), some.reshape(-1, legal.shape[1])
        endless = resting = np.zeros(len(allowed), bool)
        if gamma == 1:
            resting = can_idle(copies, allowed, every_action=True)
            endless = can_finish(copies, allowed, ~can_finish(copies, allowed, resting)[0], by_ending=False)[0]
        chances = allowed / np.maximum(1, allowed.sum(axis=1, keepdims=True)) * ~(resting | endless)[:, None]
        values = np.where(endless, np.nan, policy_values(copies, gamma, chances)).reshape(len(some), -1)
        worths.append(values[:, table.start_states] @ table.start_chances[0])
    return np.asarray(np.concatenate(worths)[which.ravel()])


def value_sweeps(table: Table, legal: Flags, gamma: float) -> Iterator[Floats]:
    """Value iteration from zero: Q after each sweep, until one changes no value in its first nine digits."""
    values = np.zeros(len(legal))
    while True:
        yield (q := backup(table, gamma, values))
        earlier, values = values, best_values(q, legal)
        if np.abs(values - earlier).max() <= _SETTLED * np.abs(values).max():
            return


def _copies(table: Table, count: int) -> Table:
    offsets = np.repeat(np.arange(count) * len(table.action_counts), len(table.chances))[:, None]
    tiled: dict[str, Any] = {
        name: np.tile(getattr(table, name), (count, 1)) for name in ("chances", "rewards", "terminals")
    }
    return table._replace(**tiled, next_states=np.tile(table.next_states, (count, 1)) + offsets)


def _look_ahead(table: Table, gamma: float, q: Floats, legal: Flags) -> Floats:
    """Sweeps are far cheaper than solves, and carry news across a large map sooner."""
    for _ in range(int(len(q) ** 0.5)):
        q = backup(table, gamma, best_values(q, legal))
    return q


def _first_policy(world: World, table: Table, gamma: float) -> Integers:
    """Undiscounted values can only be solved for under a policy that surely ends, or idles for free."""
    if gamma < 1:
        return np.where(world.legal[:, 0], 0, REST)
    ends, policy = can_finish(table, world.legal, can_idle(table, world.legal))
    if not ends.all():
        raise _unbounded(world, ~ends, "can never reach the end of an epoch, and the rewards never stop")
    return policy


def _unbounded(world: World, states: Flags, reason: str, fault: str = "unbounded") -> UnboundedError:
    names = listed((world.states[state] for state in np.flatnonzero(states)), most=5)
    return UnboundedError(
        f"With gamma = 1 the values are {fault}: from state {names} the agent {reason}. Use a gamma below 1."
    )
