"""Takes a run on until it has tried everything, knowing only what it has seen."""

import heapq
from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Protocol

from qcore import limits
from qcore.diagram.evidence import gaps_in, tries_needed
from qcore.diagram.experience import Experience, Move, Tally
from qcore.diagram.usual import Choice, sort_moves, tries_of
from qcore.runs.run import Run
from qcore.runtime.watching import OnProgress, carry_on

_MORE_TRIES = 4
_FIRST_STEPS, _MOST_STEPS = 5_000, 20_000_000


def wander(run: Run, progress: OnProgress | None = None) -> Experience:
    """Let a new run act by its own strategy, twice as long each time, until nothing is left to try."""
    tally = Tally(run)
    while True:
        run.train(limits.EPOCHS, last_step=min(_MOST_STEPS, 2 * run.steps or _FIRST_STEPS), on_steps=tally.add)
        if is_exhausted(experience := tally.experience()) or run.steps >= _MOST_STEPS:
            return experience
        if progress:
            progress(run.steps / _MOST_STEPS)


def is_exhausted(experience: Experience) -> bool:
    moves = sort_moves(experience.moves)
    return not (moves.doubtful or gaps_in(experience, moves).unfinished)


class Walker(Protocol):
    """What exploring needs of an agent. The benchmark steers a quicker one than a whole run."""

    @property
    def state(self) -> str: ...

    def actions(self, state: str) -> Sequence[str]:
        """Asked only of states that have been reached."""

    def take(self, action: str) -> Move: ...

    def experience(self) -> Experience: ...


class _RunWalker:
    def __init__(self, run: Run) -> None:
        self._run, self._tally = run, Tally(run)

    @property
    def state(self) -> str:
        return self._run.state

    def actions(self, state: str) -> Sequence[str]:
        return self._run.world.actions[self._run.world.state_number(state)]

    def take(self, action: str) -> Move:
        step = self._run.step(action)
        return Move(step.state, step.action, step.next_state, terminal=step.terminal)

    def experience(self) -> Experience:
        self._tally.catch_up(self._run)
        return self._tally.experience()


def explore(run: Run, progress: OnProgress = carry_on) -> bool:
    """Force actions until each one of every state seen has been tried; if outcomes vary, until the counts suffice.

    False if the limit on forced actions came first. The need is unknown, so progress is the share of that limit.
    """
    return steer(_RunWalker(run), limits.FORCED_ACTIONS - len(run.forced_before(run.steps)), progress)


def steer(walker: Walker, most_steps: int, progress: OnProgress = carry_on) -> bool:
    atlas, steps = _Atlas(walker), 0
    while True:
        while route := atlas.route():
            for state, action in route:
                if walker.state != state:
                    break
                if steps >= most_steps:
                    return False
                progress(steps / most_steps)
                steps += 1
                atlas.record(walker.take(action))
        wanted = _tries_wanted(walker.experience())
        # An action that is still short of the tries last wanted is out of reach.
        if all(atlas.is_short(*choice) for choice in wanted):
            return True
        atlas.wanted |= wanted


def _tries_wanted(experience: Experience) -> dict[Choice, int]:
    moves = sort_moves(experience.moves)
    in_doubt = gaps_in(experience, moves).unproven | moves.unsettled
    in_doubt |= {(move.state, move.action) for move in moves.doubtful}
    needed = tries_needed(moves)
    return {choice: max(needed, tries_of(moves.outcomes[choice]) + _MORE_TRIES) for choice in in_doubt}


class _Atlas:
    """Where each action has led so far, and how often it is to be tried."""

    def __init__(self, walker: Walker) -> None:
        seen = walker.experience()
        self.wanted: dict[Choice, int] = {}
        self._walker, self._start = walker, seen.starts[0]
        self._landings: dict[str, dict[str, Counter[str]]] = {}
        self._notice(self._start)
        for move in seen.moves:
            self.record(move)

    def record(self, move: Move) -> None:
        landing = self._start if move.terminal else move.next_state
        self._notice(move.state)
        self._notice(landing)
        self._landings[move.state][move.action][landing] += move.times

    def is_short(self, state: str, action: str) -> bool:
        return self._landings[state][action].total() < self.wanted.get((state, action), 1)

    def route(self) -> list[Choice]:
        """The surest short way to an action that needs trying. A move costs the tries that it is expected to take."""
        self._notice(here := self._walker.state)
        waiting: list[tuple[float, int, str, list[Choice]]] = [(0.0, 0, here, [])]
        reached, arrival = set(), count(1)
        while waiting:
            cost, _, state, way = heapq.heappop(waiting)
            if state in reached:
                continue
            reached.add(state)
            for action in self._landings[state]:
                if self.is_short(state, action):
                    return [*way, (state, action)]
            for action, landings in self._landings[state].items():
                tries = landings.total()
                for landing, times in landings.items():
                    if landing not in reached:
                        heapq.heappush(waiting, (cost + tries / times, next(arrival), landing, [*way, (state, action)]))
        return []

    def _notice(self, state: str) -> None:
        if state not in self._landings:
            self._landings[state] = {action: Counter() for action in self._walker.actions(state)}
