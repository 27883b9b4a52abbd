"""Can these features express the optimal policy? That is: can any weights make every greedy action optimal?"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import NamedTuple

import numpy as np

from qcore.errors import InputError, listed
from qcore.exercises.inequalities import Demands, Search, UndecidedError
from qcore.learning.settings import Settings
from qcore.planning.solve import Solution, nearly_best, solve
from qcore.runs import given
from qcore.runs.assembly import feature_table
from qcore.runtime.arrays import Flags, Floats
from qcore.text.numerals import short
from qcore.worlds import load_world
from qcore.worlds.build import make_world
from qcore.worlds.transitions import TERMINAL
from qcore.worlds.world import Outcome, World

QUESTION = "Can these features express the optimal policy?"
_COUNTED = "This holds for the model that the episodes' counts make, among the actions that they try."
_LOOKING_AHEAD = "With features for V, an action is greedy if it looks best one step ahead."
_REWARD_COUNTS = -1  # the demand that goes with features for V
_MOST_NAMED = 4


class Words(NamedTuple):
    state: str = "state"
    take: str = "take"
    actions: Sequence[str] = ()  # in place of the world's names


@dataclass(frozen=True)
class Expressibility:
    representable: bool | None  # None if it could not be decided
    witness: tuple[float, ...] | None  # weights that do it
    conflict: tuple[int, ...]  # states that cannot all be served
    verdict: str


def can_express(
    world: World | str | PathLike[str],
    features: str | PathLike[str],
    *,
    gamma: float | None = None,
    p: float | None = None,
    learns: str = "Q",
) -> Expressibility:
    """`features` is as for a `Run`. A log is judged in its world, or else in the model that its counts make."""
    world = load_world(world)
    method = "td" if learns == "V" else "q-learning"
    options = given.with_files_read({"features": features, "gamma": gamma, "p": p, "method": method})
    settings = Settings.for_world(world, **options)
    return expressibility(given.world_for(world, settings), settings, p)


def expressibility(world: World, settings: Settings, p: float | None = None) -> Expressibility:
    if not settings.has_features:
        raise InputError("A table can express any policy. The question is one for features (--features).")
    if world.library is not None:
        raise InputError("A C library does not tell its rules, so its optimal policy is not known.")
    is_counted = not any(world.outcomes)
    learns_v = settings.learner.learns == "V"
    features = feature_table(world, settings)
    try:
        model = _counted_model(world) if is_counted else replace(world, script=None)
        p = Settings.for_world(model, p=p).p
        solution = solve(model, gamma=settings.gamma, p=p)
        if settings.features == "one-hot" and not (learns_v or is_counted):
            # No search is needed, however large the world: 1 for each optimal action does it.
            return _expressed(solution.optimal[model.legal].astype(float), Words())
        table = features.dense()
    except InputError as error:
        return _undecided(str(error).rstrip("."))
    table = _one_step_ahead(model, table[:, 0], settings.gamma, p) if learns_v else _in_columns_of(model, world, table)
    answer = decide(solution, table, settings.gamma, Words(), last_is_reward=learns_v)
    sentences = [answer.verdict, _LOOKING_AHEAD if learns_v else "", _COUNTED if is_counted else ""]
    return replace(answer, verdict=" ".join(filter(None, sentences)))


def decide(
    solution: Solution, table: Floats, gamma: float, words: Words, last_is_reward: bool = False
) -> Expressibility:
    """`table` is states by actions by features. The weight of a last column of rewards must be 1."""
    legal, count = solution.world.legal, table.shape[2]
    always: Demands = {_REWARD_COUNTS: [np.eye(1, count, count - 1)]} if last_is_reward else {}
    demands = {**demands_of(table, legal, solution.optimal), **always}
    # The closest calls make the most telling conflict.
    by_gap = sorted(set(demands) - {_REWARD_COUNTS}, key=lambda state: np.subtract(*_rivals(solution, state)))
    search = Search(count, {state: 1.0 + rank for rank, state in enumerate(by_gap)})
    try:
        found = search.decide(demands)
        if found.weights is not None:
            weights = found.weights[:-1] / found.weights[-1] if last_is_reward else found.weights
            return _expressed(weights, words)
        ties = nearly_best(solution.q, legal) | solution.optimal
        if gamma == 1 and (ties != solution.optimal).any():
            # Some policy may be optimal by ties that, taken in every state at once, would go round in circles.
            demands = {**demands_of(table, legal, ties), **always}
            found, solution = search.decide(demands), replace(solution, optimal=ties)
            if found.weights is not None:
                raise UndecidedError("at γ = 1 it turns on tied actions that may never reach an end")
    except UndecidedError as error:
        return _undecided(str(error))
    conflict = tuple(sorted(search.smallest_conflict(demands, found.conflict) - {_REWARD_COUNTS}))
    return Expressibility(False, None, conflict, f"No. {_conflict_sentence(solution, table, conflict, words)}")


def demands_of(table: Floats, legal: Flags, wanted: Flags) -> dict[int, list[Floats]]:
    """In each state, one of the wanted actions must lead all those that are not."""
    demands = {}
    for state in np.flatnonzero(wanted.any(axis=1) & (legal & ~wanted).any(axis=1)).tolist():
        others = table[state, legal[state] & ~wanted[state]]
        distinct = {own.tobytes(): own for own in table[state, wanted[state]]}
        demands[state] = [own - others for own in distinct.values()]
    return demands


def _expressed(weights: Floats, words: Words) -> Expressibility:
    verdict = f"Yes. With the weights shown, the greedy action is an optimal one in every {words.state}."
    return Expressibility(True, tuple(weights.tolist()), (), verdict)


def _undecided(reason: str) -> Expressibility:
    return Expressibility(None, None, (), f"Qstep could not decide: {reason}.")


def _counted_model(log: World) -> World:
    assert log.script is not None
    counts: dict[tuple[int, int], Counter[tuple[int, float, bool]]] = defaultdict(Counter)
    for state, action, landing, reward, ends in log.script[:, : TERMINAL + 1].tolist():
        counts[int(state), int(action)][int(landing), reward, ends > 0] += 1
    dynamics: dict[str, dict[str, list[Outcome]]] = {state: {} for state in log.states}
    for (state, action), seen in sorted(counts.items()):
        outcomes = [Outcome(*outcome, times / seen.total()) for outcome, times in seen.items()]
        dynamics[log.states[state]][log.actions[state][action]] = outcomes
    return make_world(log.name, dynamics, log.starts)


def _in_columns_of(model: World, world: World, table: Floats) -> Floats:
    """A counted model lacks the actions that were never tried."""
    moved = np.zeros((*model.legal.shape, table.shape[2]))
    for state, actions in enumerate(model.actions):
        moved[state, : len(actions)] = table[state, [world.actions[state].index(action) for action in actions]]
    return moved


def _one_step_ahead(model: World, of_states: Floats, gamma: float, p: float) -> Floats:
    """r + γ · V(s′) is linear in the weights too, with the mean reward as one more feature."""
    table = np.zeros((*model.legal.shape, of_states.shape[1] + 1))
    for state, action in np.argwhere(model.legal).tolist():
        for outcome in model.outcomes_under(p, state, action):
            ahead = (0 if outcome.terminal else gamma) * of_states[outcome.next_state]
            table[state, action] += outcome.probability * np.append(ahead, outcome.reward)
    return table


def _rivals(solution: Solution, state: int) -> tuple[float, float]:
    """The Q of the optimal actions, and the highest of the others."""
    q, optimal = solution.q[state], solution.optimal[state]
    return float(q[optimal].max()), float(q[solution.world.legal[state] & ~optimal].max())


def _conflict_sentence(solution: Solution, table: Floats, conflict: tuple[int, ...], words: Words) -> str:
    world, needs = solution.world, []
    for state in conflict[:_MOST_NAMED]:
        names = words.actions or world.actions[state]
        actions = " or ".join(names[action] for action in np.flatnonzero(solution.optimal[state]).tolist())
        best, second = map(short, _rivals(solution, state))
        needs.append(f"{words.state} {world.states[state]} should {words.take} {actions} ({best} against {second})")
    if rest := conflict[_MOST_NAMED:]:
        needs.append(f"{listed(world.states[state] for state in rest)} should act optimally too")
    first, last = conflict[0], conflict[-1]
    if len(conflict) == 1 and world.legal[first].sum() == 2 and (table[first, 0] == table[first, 1]).all():
        reason = "its two actions have the same features, so neither can be preferred"
    elif len(conflict) == 1:
        reason = "no weights put that above all of its other actions"
    elif len(conflict) == 2 and world.actions[first] == world.actions[last] and (table[first] == table[last]).all():
        reason = "the two have the same features, so any weights give them the same action"
    else:
        reason = "no weights do all of that at once"
    sentence = f"{' and '.join(needs)}, but {reason}."
    return sentence[0].upper() + sentence[1:]
