"""Fixed policies, as each state's probability of each action: by name, from a sheet or a mapping, and back."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from qcore.errors import InputError, listed, quoted
from qcore.planning.dynamics import Dynamics, evenly
from qcore.planning.optimum import optimum
from qcore.planning.solution import Solution
from qcore.runtime.arrays import Flags, Floats
from qcore.runtime.watching import OnProgress, carry_on
from qcore.text.files import naming
from qcore.text.sheet import format_rows, read_sheet
from qcore.text.typed_numbers import require_number
from qcore.worlds.build import PROBABILITY_SLACK
from qcore.worlds.names import find_action, find_state
from qcore.worlds.world import World

POLICY_NAMES = ("random", "optimal")


class _Row(NamedTuple):
    where: str  # for messages
    state: str
    action: str
    probability: float | None


def policy_chances(world: World, policy: str, gamma: float, p: float, progress: OnProgress = carry_on) -> Floats:
    """States by actions, for `random`, `optimal`, or the text of a CSV file. No path is ever opened.

    A state that the policy cannot reach from the start needs no row, and then acts at random.
    """
    name = policy.strip().lower()
    if name == "random":
        return evenly(world.legal)
    if name == "optimal":
        best = Solution.of(world, optimum(Dynamics.of_world(world, gamma, p), progress), partial=True).optimal
        return evenly(np.where(best.any(axis=1, keepdims=True), best, world.legal))
    if len(name.splitlines()) < 2 and "action" not in name:
        raise InputError(
            f"There is no policy {quoted(policy.strip())}. "
            f"Choose {listed(POLICY_NAMES)}, or a CSV file with the columns state,action."
        )
    return sheet_chances(world, policy, p)


def sheet_chances(world: World, text: str, p: float) -> Floats:
    return _chances_from(world, _sheet_rows(text), p)


def mapping_chances(world: World, policy: Mapping[Any, Any], p: float) -> Floats:
    """The same for a mapping from each state to an action, several actions, or {action: probability}."""
    rows = []
    for state, choice in policy.items():
        where = f"policy[{quoted(state)}]"
        if isinstance(choice, Mapping):
            for action, probability in choice.items():
                require_number(f"{where}: probability", probability, 0, 1)
                rows.append(_Row(where, str(state), str(action), float(probability)))
        else:
            several = isinstance(choice, Iterable) and not isinstance(choice, str)
            actions = choice if several else [choice]
            rows += [_Row(where, str(state), str(action), None) for action in actions]
    return _chances_from(world, rows, p)


def format_policy(world: World, chances: Floats) -> str:
    """The CSV that `policy_chances` reads back. Probabilities are left out if every state shares evenly."""
    rows: list[tuple[object, ...]] = [("state", "action", "probability")]
    for state, action in np.argwhere(chances > 0):
        rows.append((world.states[state], world.actions[state][action], float(chances[state, action])))
    if np.array_equal(chances, evenly(chances > 0)):
        rows = [row[:2] for row in rows]
    return format_rows(rows)


def _sheet_rows(text: str) -> list[_Row]:
    sheet = read_sheet(text, ("state", "action"), ("probability",))
    probabilities = sheet.numbers("probability", math.nan, blank_allowed=True)
    cells = zip(sheet.lines, sheet.names("state"), sheet.names("action"), probabilities, strict=True)
    rows = []
    for line, state, action, probability in cells:
        given = not math.isnan(probability)
        if given:
            require_number(f"Line {line}: probability", probability, 0, 1)
        rows.append(_Row(f"Line {line}", state, action, probability if given else None))
    return rows


def _chances_from(world: World, rows: list[_Row], p: float) -> Floats:
    choices: dict[int, dict[int, _Row]] = {}
    for row in rows:
        with naming(row.where):
            state = find_state(world, row.state)
            action = find_action(world, state, row.action)
            if action in choices.setdefault(state, {}):
                raise InputError(f"State {quoted(row.state)} lists action {quoted(row.action)} twice.")
        choices[state][action] = row
    chances = evenly(world.legal)
    for state, actions in choices.items():
        chances[state] = 0
        chances[state, list(actions)] = _probabilities(list(actions.values()))
    unlisted = world.legal.sum(axis=1) > 1
    unlisted[list(choices)] = False
    if unlisted.any():
        _refuse_gaps(world, chances, unlisted, p)
    return chances


def _probabilities(rows: list[_Row]) -> list[float]:
    """Of one state's rows. Those without a probability share what the others leave."""
    given = [row.probability for row in rows if row.probability is not None]
    total = math.fsum(given)
    blanks = len(rows) - len(given)
    if total > 1 + PROBABILITY_SLACK or (not blanks and total < 1 - PROBABILITY_SLACK):
        hint = " Write a third as 1/3." if abs(total - 1) < 0.02 else ""
        raise InputError(
            f"{rows[0].where}: the probabilities of state {quoted(rows[0].state)} add up to {total:.7g}, not 1.{hint}"
        )
    share = max(0, 1 - total) / max(1, blanks)
    probabilities = [share if row.probability is None else row.probability for row in rows]
    total = math.fsum(probabilities)
    scale = 1 if abs(total - 1) < 1e-12 else total
    return [probability / scale for probability in probabilities]


def _refuse_gaps(world: World, chances: Floats, unlisted: Flags, p: float) -> None:
    """Without a table of transitions, any state may turn up."""
    gaps = unlisted
    if world.has_model:
        gaps = unlisted & _reached(world, (chances > 0) & ~unlisted[:, None], p)
    if gaps.any():
        names = listed((world.states[state] for state in np.flatnonzero(gaps)), most=8)
        raise InputError(f"The policy can reach state {names}, but gives no action there.")


def _reached(world: World, taken: Flags, p: float) -> Flags:
    reached = np.zeros(len(taken), bool)
    waiting = [state for state, _ in world.starts]
    while waiting:
        state = waiting.pop()
        if not reached[state]:
            reached[state] = True
            for action in np.flatnonzero(taken[state]):
                outcomes = world.outcomes_under(p, state, int(action))
                waiting += [outcome.next_state for outcome in outcomes if not outcome.terminal]
    return reached
