"""What a replay had to assume because its log does not say, wherever that decides a number."""

import math

import numpy as np

from qcore.errors import InputError, listed
from qcore.learning.schedules import HOMEWORK_RATE, RUNNING_MEAN
from qcore.learning.settings import takes
from qcore.runs.run import Run
from qcore.text.numerals import counted, short
from qcore.worlds import with_actions
from qcore.worlds.environments import UNKNOWN_ACTION, next_actions_of
from qcore.worlds.transitions import ACTION, NEXT_STATE, REWARD, STATE, TERMINAL

_ANOTHER = "…"
_EXAMPLES = 3
_COMPARED_ROWS = 200_000


def assumptions(run: Run, rate_was_given: bool = False) -> list[str]:
    """Sentences, about the steps up to where the run stands."""
    if run.world.script is None:
        return []
    found = ["" if rate_was_given else _rate(run), _unknown_next_actions(run), _open_end(run), unseen_actions(run)]
    if not run.world.script[:, REWARD].any():
        found.append("every reward in this log is 0. Does it lack a column named reward?")
    return list(filter(None, found))


def unseen_actions(run: Run) -> str:
    """Exams differ on whether a state has the actions that the log shows only elsewhere."""
    log, settings = run.world, run.settings
    is_settled = log.script is None or log.file is None or log.file.actions or log.file.replayed_in
    if is_settled or run.method.learns == "V" or settings.has_features or settings.strategy == "policy":
        return ""
    if _never_below_zero(run):
        return ""
    everywhere, lacking = _lacking_actions(run)
    if not lacking:
        return ""
    advice = f"Give --actions {','.join(everywhere[:20])} if every state has them all."
    other = _replayed_with(run, lacking)
    if other is None:
        return f"each maximum is over the actions that the log shows in that state. {advice}"
    differences = [
        f"Q({state}, {action}) = {short(value, 6, '-')} or {short(other[state][action], 6, '-')}"
        for state, row in run.Q.items()
        for action, value in row.items()
        if not math.isclose(value, other[state][action], rel_tol=1e-9)
    ]
    if not differences:
        return ""
    first = short(settings.q0, minus="-") if isinstance(settings.q0, float) else "0"
    return (
        f"each maximum is over the actions that the log shows in that state. Counting unseen actions as {first} "
        f"would change {counted(len(differences), 'value')}: {listed(differences, _EXAMPLES)}. {advice}"
    )


def _replayed_with(run: Run, actions: dict[str, list[str]]) -> dict[str, dict[str, float]] | None:
    """Q if the states had these actions too. None if the log is too long to replay again, or cannot take them."""
    if run.steps > _COMPARED_ROWS:
        return None
    try:
        return Run(with_actions(run.world, actions), run.settings, change=run.course.changes).seek(run.steps).Q
    except InputError:
        return None


def _never_below_zero(run: Run) -> bool:
    """Then a further action that is worth 0 changes no maximum, and the log need not be replayed to see that."""
    settings, script = run.settings, run.world.script
    is_plain = settings.method == "q-learning" and not settings.lambda_ and not run.course.changes
    return is_plain and settings.q0 == 0 and script is not None and bool(script[:, REWARD].min() >= 0)


def _lacking_actions(run: Run) -> tuple[list[str], dict[str, list[str]]]:
    """All actions, and those that each state lacks. An exit is a state's only action, and no other's."""
    log = run.world
    assert log.script is not None
    goes_on, is_move = ~log.script[:, TERMINAL], np.zeros_like(log.legal)
    is_move[log.script[goes_on, STATE], log.script[goes_on, ACTION]] = True
    going_on = {log.actions[state][action] for state, action in np.argwhere(is_move).tolist()}
    everywhere = [
        name
        for name in dict.fromkeys(a for row in log.actions for a in row)
        if name.lower() != "exit" or name in going_on
    ]
    if len(everywhere) == 1:
        everywhere.append(_ANOTHER)  # where there is a choice at all, there are two
    lacking = {
        state: [name for name in everywhere if name not in actions]
        for state, actions in zip(log.states, log.actions, strict=True)
        if set(actions) & set(everywhere)
    }
    return everywhere, {state: names for state, names in lacking.items() if names}


def _rate(run: Run) -> str:
    settings = run.settings
    if settings.alpha is not None or not takes(run.method, "alpha"):
        return ""
    rules: dict[float | str, str] = {
        1.0: "equation 2",
        HOMEWORK_RATE: "equation 3 with α = 1/(1 + visits)",
        RUNNING_MEAN: "running means",
    }
    rule = rules.get(settings.rate) or f"α = {settings.rate}"
    return f"using {rule} and γ = {short(settings.gamma)}; -d, -n, --alpha and --gamma choose otherwise."


def _open_end(run: Run) -> str:
    """A log that just stops does not tell whether its last state is an end."""
    log = run.world
    if log.script is None or run.steps < len(log.script) or log.script[-1, TERMINAL]:
        return ""
    last = int(log.script[-1, NEXT_STATE])
    advice = "If it is an end, say so in a column named terminal."
    if not log.actions[last] and run.v[last] != 0 and isinstance(run.settings.q0, float):
        worth = short(run.v[last], minus="-")
        return f"the log stops in state {log.states[last]}, which counts as worth {worth}. {advice}"
    if log.actions[last] and run.method.waiting(1):
        return f"the last epoch does not reach an end, so its rewards are summed as far as state {log.states[last]}."
    return ""


def _unknown_next_actions(run: Run) -> str:
    log = run.world
    if run.settings.method != "sarsa" or run.settings.draws_in_logs or log.script is None:
        return ""
    looks_ahead = ~log.script[: run.steps, TERMINAL] & log.legal[log.script[: run.steps, NEXT_STATE], 0]
    steps = np.flatnonzero(looks_ahead & (next_actions_of(log)[: run.steps] == UNKNOWN_ACTION)) + 1
    if len(steps) == 0:
        return ""
    return (
        f"no row tells the next action after step {listed(steps.tolist(), 5)}, so SARSA makes no update there. "
        "A column named next_action would."
    )
