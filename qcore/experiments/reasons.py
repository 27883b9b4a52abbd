"""Explanations of findings. Each is given only where its premises hold in the world at hand."""

from collections.abc import Callable

import numpy as np

from qcore.planning.solve import UnboundedError, solve
from qcore.text.numerals import counted, short
from qcore.worlds.world import Outcome, World


def pays_only_at_the_end(world: World) -> bool:
    """Deterministic and discounted, with no reward but prizes on ending an epoch, and none of them negative."""
    if not world.has_model or world.is_random or not 0 < world.gamma < 1:
        return False
    table = world.table()
    return bool(table.rewards.min() >= 0 < table.rewards.max() and not table.rewards[~table.terminals].any())


def fewest_steps(world: World, is_wanted: Callable[[Outcome], bool] = lambda outcome: outcome.terminal) -> int:
    """From the start of a deterministic world to the end of an epoch, or to another outcome. 0 if there is no way."""
    distances = dict.fromkeys((state for state, _ in world.starts), 1)
    queue = list(distances)
    for state in queue:
        for (outcome,) in world.outcomes[state]:
            if is_wanted(outcome):
                return distances[state]
            if outcome.next_state not in distances and not outcome.terminal:
                distances[outcome.next_state] = distances[state] + 1
                queue.append(outcome.next_state)
    return 0


def why_the_start_waits(world: World) -> str:
    if world.has_model and all(o.reward for state, _ in world.starts for each in world.outcomes[state] for o in each):
        return "Every move from the start has a reward or a cost of its own, so the very first step gives it a value."
    if not pays_only_at_the_end(world):
        return ""
    if not (moves := fewest_steps(world, lambda outcome: outcome.reward != 0)):
        return ""
    return (
        "Only the last move of an epoch is paid, and max-first never turns back from a state with a value. "
        "So each epoch gives a value to at most one more entry, one step further back. "
        f"The nearest prize is {counted(moves, 'move')} from the start, so the start needs at least that many epochs."
    )


def why_greed_learns_less(world: World) -> str:
    if not pays_only_at_the_end(world):
        return ""
    return (
        "Untried actions are worth 0 here and any route to a prize is worth more, so the greedier the learner, "
        "the sooner it settles on the first route that it finds. That makes its epochs short, but it stops "
        "learning about everything else."
    )


def why_short_epochs_pay(world: World) -> str:
    if not pays_only_at_the_end(world):
        return ""
    return (
        "Reward comes only at the end of an epoch here, so reward per step favours short epochs. A strategy that "
        "uses its Q values shortens them as it learns; the random one never uses what it has learned."
    )


def why_reward_peaks(world: World) -> str:
    if not pays_only_at_the_end(world) or len(prizes := sorted(set(world.table().rewards.ravel().tolist()) - {0})) < 2:
        return ""
    return (
        f"The prizes run from {short(prizes[0])} to {short(prizes[-1])}: "
        "a learner that is too greedy keeps to whichever it met first."
    )


def why_random_ignores_p(world: World, p: float) -> str:
    """Holds if choosing at random leads everywhere with the same odds, mismoves or not."""

    def odds(p: float, state: int) -> dict[tuple[int, float, bool], float]:
        found: dict[tuple[int, float, bool], float] = {}
        for action in range(len(world.actions[state])):
            for outcome in world.outcomes_under(p, state, action):
                found[outcome[:3]] = found.get(outcome[:3], 0) + outcome.probability
        return found

    if not world.has_model:
        return ""
    for state in range(len(world.states)):
        without, with_mismoves = odds(0, state), odds(p, state)
        if without.keys() != with_mismoves.keys() or not np.allclose(
            [with_mismoves[key] for key in without], list(without.values())
        ):
            return ""
    return "Here a mismove only swaps one random neighbour for another, so p cannot matter to the random strategy."


def how_p_changes_the_optimum(world: World, low: float, high: float) -> str:
    if not world.has_model:
        return ""
    try:
        before, after = (solve(world, p=p).start_value for p in (low, high))
    except UnboundedError:
        return ""
    if np.isclose(before, after):
        return ""
    return (
        "Mismoves change the task itself: "
        f"the best possible value of the start {'falls' if after < before else 'rises'} "
        f"from {short(before, 3)} at p = {short(low)} to {short(after, 3)} at p = {short(high)}."
    )
