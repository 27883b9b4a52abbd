"""A world in the terms of the homework's interface: numbered states, one start, and ends that absorb."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from qcore import limits
from qcore.errors import InputError
from qcore.worlds.world import Outcome, World

_ADDED_STATES = 2


class Row(NamedTuple):
    """What one action does. Next states are the library's numbers."""

    usual: Outcome
    by_chance: list[Outcome]  # its mismoves, or the world's own outcomes


@dataclass(frozen=True)
class Numbered:
    numbers: list[int]  # of each of the world's states
    end: int | None  # an added absorbing state, for moves that end an epoch in a state that has actions
    entrance: int | None  # an added start, whose one action leads to one of several starts
    initial: int
    action_counts: list[int]  # by number
    phases: list[tuple[int, list[Row]]]  # from this many steps on, the rows of all states' actions in order
    has_own_odds: bool


def numbered(world: World) -> Numbered:
    phases = [(0, world), *world.changes]
    _require_expressible(world)
    numbers = _state_numbers(world.states)
    counts = [0] * (max(numbers) + 1)
    for number, actions in zip(numbers, world.actions, strict=True):
        counts[number] = len(actions)
    end = entrance = None
    if any(_ends_beside_actions(each) for _, each in phases):
        end = len(counts)
        counts.append(0)
    if any(len(each.starts) > 1 or each.starts != world.starts for _, each in phases):
        entrance = len(counts)
        counts.append(1)
    initial = numbers[world.starts[0][0]] if entrance is None else entrance
    tables = [(step, _rows(each, numbers, end, entrance is not None)) for step, each in phases]
    return Numbered(numbers, end, entrance, initial, counts, tables, world.is_random)


def _require_expressible(world: World) -> None:
    if world.script is not None:
        raise InputError(f"{world.name} is a log, which does not tell what other actions would have done.")
    if world.library is not None:
        raise InputError(f"{world.name} is a C library already.")
    if any(later.is_random != world.is_random for _, later in world.changes):
        raise InputError(f"{world.name} changes between mismoves and odds of its own, and one mode cannot mean both.")


def _state_numbers(names: tuple[str, ...]) -> list[int]:
    """States that are named by numbers keep them, so that output and logs read the same as the world's own."""
    if all(re.fullmatch(r"0|[1-9][0-9]{0,5}", name) for name in names):
        own = [int(name) for name in names]
        if max(own) < max(len(names), limits.STATES - _ADDED_STATES):
            return own
    return list(range(len(names)))


def _ends_beside_actions(world: World) -> bool:
    outcomes = (outcome for row in world.outcomes for outcomes in row for outcome in outcomes)
    return any(outcome.terminal and world.actions[outcome.next_state] for outcome in outcomes)


def _rows(world: World, numbers: list[int], end: int | None, has_entrance: bool) -> list[Row]:
    def renumbered(outcome: Outcome) -> Outcome:
        if end is not None and outcome.terminal and world.actions[outcome.next_state]:
            return outcome._replace(next_state=end)
        return outcome._replace(next_state=numbers[outcome.next_state])

    rows, size = [], 0
    for state in sorted(range(len(numbers)), key=numbers.__getitem__):
        for action, outcomes in enumerate(world.outcomes[state]):
            likeliest = max(outcomes, key=lambda outcome: outcome.probability)
            # At p = 1 only the mismoves are left, each with its share; a world's own odds stay as they are.
            by_chance = [renumbered(outcome) for outcome in world.outcomes_under(1.0, state, action)]
            rows.append(Row(renumbered(likeliest._replace(reward_sd=0.0)), by_chance))
            size += len(by_chance)
        limits.at_most(size, limits.TABLE_CELLS, "outcomes and mismoves")
    if has_entrance:
        starts = [Outcome(numbers[state], probability=chance) for state, chance in world.starts]
        rows.append(Row(starts[0], starts))
    return rows
