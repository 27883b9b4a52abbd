"""Checks a table of outcomes, and makes a World of it."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, islice

import numpy as np

from qcore import limits
from qcore.errors import InputError, quoted
from qcore.runtime.arrays import Flags, Floats, Integers
from qcore.runtime.grouping import groups_of
from qcore.worlds.outcomes import Outcome, OutcomeArrays, PackedOutcomes, as_arrays
from qcore.worlds.world import World

PROBABILITY_SLACK = 1e-5  # lets 0.333333 stand for a third

type Starts = Sequence[tuple[int, float]]


def make_world(
    name: str, dynamics: Mapping[str, Mapping[str, Sequence[Outcome]]], starts: Starts = ((0, 1.0),)
) -> World:
    """Check and normalise {state: {action: outcomes}}. Absorbing states lose their actions."""
    outcomes, lengths = as_arrays(chain.from_iterable(row.values() for row in dynamics.values()))
    actions = {state: tuple(row) for state, row in dynamics.items()}
    return world_of_outcomes(name, actions, outcomes, np.repeat(np.arange(len(lengths)), lengths), starts)


def world_of_outcomes(
    name: str, actions: Mapping[str, tuple[str, ...]], outcomes: OutcomeArrays, owners: Integers, starts: Starts
) -> World:
    """`owners` holds each outcome's action. The actions are numbered through all states, in order."""
    limits.at_most(len(actions), limits.STATES, "states")
    counts = np.fromiter(map(len, actions.values()), np.int64)
    limits.at_most(int(counts.max()), limits.ACTIONS, "actions in one state")

    def where(owner: int) -> str:
        pairs = ((state, action) for state, row in actions.items() for action in row)
        state, action = next(islice(pairs, owner, None))
        return f"state {quoted(state)}, action {quoted(action)}"

    _require_in_range(outcomes, owners, where)
    outcomes, owners = _merged(outcomes, owners)
    lengths = np.bincount(owners, minlength=counts.sum())
    outcomes = outcomes._replace(probabilities=_rescaled(outcomes.probabilities, lengths, where))
    state_of_action: Integers = np.repeat(np.arange(len(counts)), counts)
    origins = state_of_action[owners]
    absorbing = _absorbing_states(outcomes, origins, len(counts), starts)
    for start, _ in starts:
        if absorbing[start]:
            raise InputError(f"The start, state {list(actions)[start]}, has no action that leaves it.")
    cells = len(counts) * int(counts[~absorbing].max()) * int(lengths.max())
    limits.at_most(cells, limits.TABLE_CELLS, "states × actions × outcomes")
    outcomes = outcomes._replace(terminals=outcomes.terminals | absorbing[outcomes.next_states])
    if counts[absorbing].any():
        outcomes, lengths = outcomes.only(~absorbing[origins]), lengths[~absorbing[state_of_action]]
    return World(
        name=name,
        states=tuple(actions),
        actions=tuple(() if is_end else row for row, is_end in zip(actions.values(), absorbing, strict=True)),
        outcomes=PackedOutcomes(outcomes, lengths, np.where(absorbing, 0, counts)),
        starts=tuple(starts),
    )


def probability_totals(probabilities: Floats, lengths: Integers) -> Floats:
    """For each action. A sum that is not plainly 1 is taken without rounding on the way."""
    totals: Floats = np.bincount(np.repeat(np.arange(len(lengths)), lengths), probabilities, len(lengths))
    ends = np.cumsum(lengths)
    for owner in np.flatnonzero((totals != 1) & (lengths > 2)).tolist():
        totals[owner] = math.fsum(probabilities[ends[owner] - lengths[owner] : ends[owner]].tolist())
    return totals


def _require_in_range(outcomes: OutcomeArrays, owners: Integers, where: Callable[[int], str]) -> None:
    rewards, sds, chances, most = outcomes.rewards, outcomes.reward_sds, outcomes.probabilities, limits.MAGNITUDE
    for place in np.flatnonzero(~(np.abs(rewards) <= most))[:1]:
        raise InputError(f"The reward of {where(owners[place])} is {rewards[place]:g}; the limit is ±{most:g}.")
    for place in np.flatnonzero(~((sds >= 0) & (sds <= most)))[:1]:
        raise InputError(f"The reward_sd of {where(owners[place])} is {sds[place]:g}; it must be from 0 to {most:g}.")
    for place in np.flatnonzero(~(chances >= 0))[:1]:
        raise InputError(f"A probability of {where(owners[place])} is {chances[place]:g}; it must be from 0 to 1.")


def _merged(outcomes: OutcomeArrays, owners: Integers) -> tuple[OutcomeArrays, Integers]:
    """Without those that cannot happen, and with an action's like outcomes as one."""
    outcomes = outcomes._replace(slips=np.zeros(len(owners), bool))
    if not (is_possible := outcomes.probabilities > 0).all():
        outcomes, owners = outcomes.only(is_possible), owners[is_possible]
    if (owners[1:] != owners[:-1]).all():
        return outcomes, owners
    alike = groups_of(owners, outcomes.terminals, outcomes.next_states, outcomes.rewards, outcomes.reward_sds)
    chances = np.bincount(alike.of_row, outcomes.probabilities).astype(np.float64, copy=False)
    return outcomes.only(alike.first_rows)._replace(probabilities=chances), owners[alike.first_rows]


def _rescaled(probabilities: Floats, lengths: Integers, where: Callable[[int], str]) -> Floats:
    """Those that miss 1 by rounding alone stay as they were given."""
    totals = probability_totals(probabilities, lengths)
    misses = np.abs(totals - 1)
    for owner in np.flatnonzero(misses > PROBABILITY_SLACK)[:1]:
        raise InputError(f"The probabilities of {where(owner)} add up to {totals[owner]:.7g}, not 1.")
    totals[(misses < 1e-12) & (lengths > 1)] = 1
    return probabilities if (totals == 1).all() else probabilities / np.repeat(totals, lengths)


def _absorbing_states(outcomes: OutcomeArrays, origins: Integers, count: int, starts: Starts) -> Flags:
    """States where every action stays put and pays 0. One that is entered alive and then exited is not absorbing."""

    def among(states: Integers) -> Flags:
        found = np.zeros(count, bool)
        found[states] = True
        return found

    does_something = (outcomes.next_states != origins) | (outcomes.rewards != 0) | (outcomes.reward_sds != 0)
    entered_alive = among(outcomes.next_states[~outcomes.terminals]) | among(np.array([state for state, _ in starts]))
    return ~among(origins[does_something]) & ~(among(origins[outcomes.terminals]) & entered_alive)
