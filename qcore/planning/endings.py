"""Where actions can lead: to an end, round a loop, or into idleness. Undiscounted values depend on it."""

import numpy as np

from qcore.planning.dynamics import Dynamics
from qcore.runtime.arrays import Flags, Floats, Integers
from qcore.runtime.watching import Pulse, carry_on


def steps_to(dynamics: Dynamics, actions: Flags, goals: Flags) -> Floats:
    """The fewest of these actions that may take each state to a goal. Infinite where none can."""
    if goals.all() or not goals.any():
        return np.where(goals, 0, np.inf)
    states, _, landings, _ = dynamics.links(actions & ~goals[:, None])
    origins = _grouped(states, landings, len(goals))
    unreached = np.inf
    steps = np.where(goals, 0, unreached).tolist()
    queue = np.flatnonzero(goals).tolist()
    for state in queue:
        for origin in origins[state]:
            if steps[origin] == unreached:
                steps[origin] = steps[state] + 1
                queue.append(origin)
    return np.array(steps)


def can_reach(dynamics: Dynamics, actions: Flags, goals: Flags) -> Flags:
    return np.isfinite(steps_to(dynamics, actions, goals))


def ending_states(dynamics: Dynamics, actions: Flags) -> Flags:
    """The states in which one of these actions may end the epoch at once."""
    return np.asarray((actions & (dynamics.end_chances > 0)).any(axis=1))


def may_near(dynamics: Dynamics, steps: Floats) -> Flags:
    """The actions that may end the epoch, or land fewer steps from a goal."""
    nearer = steps[dynamics.next_states] < steps[:, None, None]
    return np.asarray((dynamics.end_chances > 0) | (nearer & (dynamics.onward_chances > 0)).any(axis=2))


def staying(dynamics: Dynamics, actions: Flags, havens: Flags | None = None) -> Flags:
    """Those of the actions after which, whatever happens, another can be taken, or a haven or an end is met."""
    size, width = actions.shape
    counts = actions.sum(axis=1) + ~dynamics.legal[:, 0] + (0 if havens is None else havens)
    dead_ends = np.flatnonzero(counts == 0).tolist()
    if not dead_ends:
        return actions
    states, chosen, landings, _ = dynamics.links(actions)
    arrivals = _grouped(states * width + chosen, landings, size)
    kept, remaining = actions.ravel().tolist(), counts.tolist()
    for dead_end in dead_ends:
        for row in arrivals[dead_end]:
            if kept[row]:
                kept[row] = False
                remaining[row // width] -= 1
                if remaining[row // width] == 0:
                    dead_ends.append(row // width)
    return np.array(kept).reshape(size, width)


def idle_actions(dynamics: Dynamics, actions: Flags) -> Flags:
    """Those of the actions by which the agent can be paid nothing from now on."""
    return staying(dynamics, actions & (dynamics.rewards == 0))


def standing_still(dynamics: Dynamics) -> Flags:
    """The actions that surely stay put, and do not end the epoch."""
    moves = dynamics.next_states != np.arange(len(dynamics.legal))[:, None, None]
    leaves = (moves & (dynamics.onward_chances > 0)).any(axis=2) | (dynamics.end_chances > 0)
    return np.asarray(dynamics.legal & ~leaves)


def looping(dynamics: Dynamics, actions: Flags, pulse: Pulse = carry_on) -> Flags:
    """Those of the actions that can be taken again and again, with no risk of an end."""
    still = actions & standing_still(dynamics)
    moving = actions & ~still & (dynamics.end_chances == 0)
    while True:
        pulse()
        moving = staying(dynamics, moving)
        states, chosen, landings, _ = dynamics.links(moving)
        parts = _strong_parts(_grouped(landings, states, len(actions)))
        leaves = parts[states] != parts[landings]
        if not leaves.any():
            return moving | still
        moving[states[leaves], chosen[leaves]] = False


def _grouped(items: Integers, keys: Integers, size: int) -> list[list[int]]:
    """For each key from 0 to size, its items."""
    ordered = items[np.argsort(keys)].tolist()
    ends = np.bincount(keys, minlength=size).cumsum().tolist()
    return [ordered[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _strong_parts(successors: list[list[int]]) -> Integers:
    """A label for each state, shared by states that can reach each other (Tarjan's method)."""
    size = len(successors)
    parts = [-1] * size
    lowest = [-1] * size  # the lowest place on the stack that a state is known to reach
    stack: list[int] = []
    for root in range(size):
        if lowest[root] >= 0:
            continue
        lowest[root] = 0
        stack.append(root)
        path = [(root, 0, iter(successors[root]))]
        while path:
            state, place, others = path[-1]
            for other in others:
                if lowest[other] < 0:
                    lowest[other] = len(stack)
                    path.append((other, len(stack), iter(successors[other])))
                    stack.append(other)
                    break
                if parts[other] < 0:
                    lowest[state] = min(lowest[state], lowest[other])
            else:
                path.pop()
                if lowest[state] == place:
                    while len(stack) > place:
                        parts[stack.pop()] = state
                else:
                    parent = path[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[state])
    return np.array(parts)
