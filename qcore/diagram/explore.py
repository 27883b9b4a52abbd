"""Takes a run on until it has tried everything, knowing only what it has seen."""

from collections import Counter, defaultdict
from collections.abc import Callable

from qcore import limits
from qcore.diagram.experience import Experience, Tally
from qcore.diagram.infer import is_exhausted
from qcore.diagram.usual import sort_moves
from qcore.run import Run

Wanted = dict[tuple[str, str], int]  # how often to try each state and action

_NOISY_TRIES = 8
_FIRST_STEPS, _MOST_STEPS = 5_000, 20_000_000


def wander(run: Run, progress: Callable[[float], object] | None = None) -> Experience:
    """Let a new run act by its own strategy, twice as long each time, until nothing is left to try."""
    tally = Tally(run)
    while True:
        run.train(limits.EPOCHS, last_step=min(_MOST_STEPS, 2 * run.steps or _FIRST_STEPS), on_steps=tally.add)
        if is_exhausted(experience := tally.experience()) or run.steps >= _MOST_STEPS:
            return experience
        if progress:
            progress(run.steps / _MOST_STEPS)


def explore(run: Run) -> bool:
    """Force actions until each one of every state seen has been tried; if outcomes vary, until they settle.

    False if the limit on forced actions came first.
    """
    tally, least = Tally(run), 1 if run.settings.deterministic else _NOISY_TRIES
    wanted: Wanted = defaultdict(lambda: least)
    tally.catch_up(run)
    while _try_all(run, tally.experience(), wanted):
        tally.catch_up(run)
        moves = tally.experience().moves
        if not (unsettled := sort_moves(moves).unsettled):
            return True
        for key in unsettled:
            wanted[key] = _NOISY_TRIES + sum(move.times for move in moves if move[:2] == key)
    return False


def _try_all(run: Run, seen: Experience, wanted: Wanted) -> bool:
    outcomes: dict[str, dict[str, Counter[str | None]]] = {}  # None: the epoch ended

    def notice(state: str) -> None:
        if state not in outcomes:
            outcomes[state] = {action: Counter() for action in run.world.actions[run.world.state_number(state)]}

    def record(state: str, action: str, landing: str, terminal: bool, times: int) -> None:
        notice(state)
        outcomes[state][action][None if terminal else landing] += times
        if not terminal:
            notice(landing)

    notice(seen.starts[0])
    for move in seen.moves:
        record(move.state, move.action, move.next_state, move.terminal, move.times)
    room = limits.FORCED_ACTIONS - len(run.forced_before(run.steps))
    while True:
        notice(run.state)
        route = _route(run.state, seen.starts[0], outcomes, wanted)
        if not route:
            return True
        for state, action in route:
            if run.state != state:
                break
            if room == 0:
                return False
            room -= 1
            step = run.step(action)
            record(step.state, step.action, step.next_state, step.terminal, 1)


def _route(
    here: str, start: str, outcomes: dict[str, dict[str, Counter[str | None]]], wanted: Wanted
) -> list[tuple[str, str]]:
    """The shortest known way to an action that needs trying, as (state, action) pairs."""
    ways: dict[str, list[tuple[str, str]]] = {here: []}
    for state in (queue := [here]):
        for action, landings in outcomes[state].items():
            if landings.total() < wanted[state, action]:
                return [*ways[state], (state, action)]
        for action, landings in outcomes[state].items():
            for landing, times in landings.items():
                if (after := landing or start) not in ways and 4 * times >= max(landings.values()):
                    ways[after] = [*ways[state], (state, action)]
                    queue.append(after)
    return []
