"""Checks a table of outcomes, and makes a World of it."""

import math
from collections.abc import Mapping, Sequence

from qcore import limits
from qcore.errors import InputError, quoted
from qcore.worlds.world import Outcome, Outcomes, World

PROBABILITY_SLACK = 1e-5  # lets 0.333333 stand for a third


def make_world(
    name: str,
    dynamics: Mapping[str, Mapping[str, Sequence[Outcome]]],
    starts: Sequence[tuple[int, float]] = ((0, 1.0),),
) -> World:
    """Check and normalise {state: {action: outcomes}}. Absorbing states lose their actions."""
    limits.at_most(len(dynamics), limits.STATES, "states")
    limits.at_most(max(map(len, dynamics.values())), limits.ACTIONS, "actions in one state")
    table = [
        {action: _merged(outcomes, state, action) for action, outcomes in actions.items()}
        for state, actions in dynamics.items()
    ]
    absorbing = _absorbing_states(table, [state for state, _ in starts])
    table = [{} if state in absorbing else actions for state, actions in enumerate(table)]
    world = World(
        name=name,
        states=tuple(dynamics),
        actions=tuple(tuple(actions) for actions in table),
        outcomes=tuple(tuple(_ending_in(absorbing, each) for each in actions.values()) for actions in table),
        starts=tuple(starts),
    )
    for state, _ in starts:
        if state in absorbing:
            raise InputError(f"The start, state {world.states[state]}, has no action that leaves it.")
    if not _can_end(world):
        raise InputError("No epoch can ever end: no terminal or absorbing state can be reached from the start.")
    world.table()  # refuses an oversized one now rather than at the first step
    return world


def _merged(outcomes: Sequence[Outcome], state: str, action: str) -> Outcomes:
    where = f"state {quoted(state)}, action {quoted(action)}"
    chances: dict[tuple[int, float, bool], float] = {}
    for next_state, reward, terminal, probability, _ in outcomes:
        if not abs(reward) <= limits.MAGNITUDE:
            raise InputError(f"The reward of {where} is {reward:g}; the limit is ±{limits.MAGNITUDE:g}.")
        if not probability >= 0:
            raise InputError(f"A probability of {where} is {probability:g}; it must be from 0 to 1.")
        if probability > 0:
            key = (next_state, float(reward), bool(terminal))
            chances[key] = chances.get(key, 0.0) + probability
    total = math.fsum(chances.values())
    if abs(total - 1) > PROBABILITY_SLACK:
        raise InputError(f"The probabilities of {where} add up to {total:.7g}, not 1.")
    scale = 1.0 if abs(total - 1) < 1e-12 and len(chances) > 1 else total
    return tuple(Outcome(*key, chance / scale) for key, chance in chances.items())


def _absorbing_states(table: list[dict[str, Outcomes]], starts: list[int]) -> set[int]:
    """States that cannot be left. One that is entered alive and then exited is not absorbing."""
    exits = [[outcome for outcomes in actions.values() for outcome in outcomes] for actions in table]
    entered_alive = set(starts) | {o.next_state for outcomes in exits for o in outcomes if not o.terminal}
    return {
        state
        for state, outcomes in enumerate(exits)
        if all(outcome.next_state == state for outcome in outcomes)
        and not (state in entered_alive and any(outcome.terminal for outcome in outcomes))
    }


def _ending_in(absorbing: set[int], outcomes: Outcomes) -> Outcomes:
    return tuple(o._replace(terminal=True) if o.next_state in absorbing else o for o in outcomes)


def _can_end(world: World) -> bool:
    reached = [state for state, _ in world.starts]
    seen = set(reached)
    for state in reached:
        for outcomes in world.outcomes[state]:
            for outcome in outcomes:
                if outcome.terminal:
                    return True
                if outcome.next_state not in seen:
                    seen.add(outcome.next_state)
                    reached.append(outcome.next_state)
    return False
