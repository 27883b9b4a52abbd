"""Value iteration, policy evaluation and policy iteration as a row of frames that can be visited in any order."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from qcore.errors import InputError, listed, quoted
from qcore.planning.dynamics import Dynamics, evenly
from qcore.planning.evaluation import evaluate, resting_states
from qcore.planning.optimum import optimum
from qcore.planning.policy_iteration import improved
from qcore.planning.solution import Solution
from qcore.planning.ties import best_in_sweep
from qcore.planning.unbounded import UnboundedError
from qcore.planning.value_iteration import gap_warning, has_settled, sweep
from qcore.runtime.arrays import Flags, Floats
from qcore.runtime.watching import OnProgress, carry_on
from qcore.text.typed_numbers import require_whole
from qcore.worlds.world import Outcome, World

METHODS = ("value-iteration", "policy-evaluation", "policy-iteration")
_MOST_BOOKMARKS = 128
_BOOKMARKED_VALUES = 2_000_000


@dataclass(frozen=True, eq=False)
class Frame:
    """The tables after one sweep or improvement. An improvement holds the exact values of the policy before it."""

    dynamics: Dynamics
    index: int
    kind: Literal["start", "sweep", "improvement"]
    improvements: int  # so far
    sweeps: int  # since the start or the last improvement
    earlier: Floats  # the V from which this Q was computed
    q: Floats
    values: Floats
    policy: Floats | None  # followed from now on; None in value iteration
    switched: Flags  # the states whose policy this frame changed
    exact_ties: Flags | None = None

    @cached_property
    def greedy(self) -> Flags:
        """The best actions by this Q."""
        return best_in_sweep(self.dynamics, self.q) if self.exact_ties is None else self.exact_ties

    @property
    def changes(self) -> Floats:
        return self.values - self.earlier


class Term(NamedTuple):
    outcome: Outcome  # its probability, reward, next state, and whether it ends
    next_value: float  # 0 after an end


class ActionSum(NamedTuple):
    """q = Σ probability · (reward + γ · next_value). A sweep's V is Σ chance · q, or without a policy the best q."""

    action: int
    terms: tuple[Term, ...]
    q: float
    chance: float | None
    greedy: bool


class Planner:
    """`planner[i]` is frame i, and frame 0 has every value at 0. Only a bounded number of frames is kept.

    `policy` is the one to evaluate or to start from, by default the random one. Policy iteration improves once the
    sweeps have settled, or after `sweeps_per_policy` of them. There are at most `most` frames after the first.
    """

    def __init__(
        self,
        world: World,
        method: str,
        gamma: float,
        p: float,
        policy: Floats | None = None,
        *,
        most: int = 10_000,
        sweeps_per_policy: int = 1_000,
        progress: OnProgress = carry_on,
    ) -> None:
        if method not in METHODS:
            raise InputError(f"There is no planning method {quoted(method)}. There are {listed(METHODS)}.")
        if method == "value-iteration" and policy is not None:
            raise InputError("value-iteration follows no policy.")
        if method != "value-iteration" and policy is None:
            policy = evenly(world.legal)
        require_whole("sweeps_per_policy", sweeps_per_policy, 1, 1_000_000)
        self.world, self.method, self.gamma, self.p = world, method, gamma, p
        self.settled = False  # whether the last frame is the method's own end
        self.improvements: list[int] = []  # the frames that are improvement steps
        self._sweeps_per_policy = sweeps_per_policy
        self._dynamics = Dynamics.of_world(world, gamma, p)
        self._stopped = ""
        zeros, q = np.zeros(len(world.states)), np.zeros(world.legal.shape)
        self._current = Frame(self._dynamics, 0, "start", 0, 0, zeros, q, zeros, policy, zeros > 0, world.legal)
        self._bookmarks = [self._current]  # every `_stride` frames
        self._stride = 1
        self._solved: dict[int, Frame] = {}  # the first improvements, which cost far more than sweeps
        self._last = self._run_through(most, progress)

    def __len__(self) -> int:
        return self._last.index + 1

    def __getitem__(self, index: int) -> Frame:
        index = range(len(self))[index]
        nearby = (self._bookmarks[index // self._stride], self._current, self._last, *self._solved.values())
        frame = max((each for each in nearby if each.index <= index), key=lambda each: each.index)
        while frame.index < index:
            frame = self._after(frame)
        self._current = frame
        return frame

    def sums(self, index: int, state: int) -> list[ActionSum]:
        """How frame `index` came by each Q of one state. The first frame has no sums."""
        frame = self[index]
        if frame.kind == "start":
            return []
        sums = []
        for action in range(len(self.world.actions[state])):
            terms = []
            for outcome in self.world.outcomes_under(self.p, state, action):
                terms.append(Term(outcome, 0.0 if outcome.terminal else float(frame.earlier[outcome.next_state])))
            chance = None if frame.policy is None else float(frame.policy[state, action])
            q, greedy = float(frame.q[state, action]), bool(frame.greedy[state, action])
            sums.append(ActionSum(action, tuple(terms), q, chance, greedy))
        return sums

    @cached_property
    def exact(self) -> Floats | str:
        """The values that the method is after, or the reason why there are none. This solves the world."""
        if self._stopped:
            return self._stopped
        if self.method == "policy-iteration" and self.settled:
            return self._last.values
        policy = self._last.policy if self.method == "policy-evaluation" else None
        try:
            values = optimum(self._dynamics) if policy is None else evaluate(self._dynamics, policy)
            return Solution.of(self.world, values).values
        except InputError as error:
            return str(error)

    @cached_property
    def warning(self) -> str:
        """Why the last frame does not hold the exact values, or nothing if it does."""
        if isinstance(self.exact, str):
            return self.exact
        if not self.settled:
            return f"The values have not settled after {self._last.index:,} steps."
        return gap_warning(self._last.values, self.exact)

    def _run_through(self, most: int, progress: OnProgress) -> Frame:
        room = min(_MOST_BOOKMARKS, 4 + _BOOKMARKED_VALUES // self.world.legal.size)
        frame = self._current
        while frame.index < most and not self.settled:
            progress(frame.index / most)
            try:
                frame = self._after(frame)
            except UnboundedError as error:
                self._stopped = str(error)
                break
            if frame.kind == "improvement":
                self.improvements.append(frame.index)
                if len(self._solved) < room:
                    self._solved[frame.index] = frame
                self.settled = not frame.switched.any()
            elif self.method != "policy-iteration":
                self.settled = has_settled(frame.earlier, frame.values)
            if frame.index % self._stride == 0:
                self._bookmarks.append(frame)
            if len(self._bookmarks) > room:
                self._bookmarks = self._bookmarks[::2]
                self._stride *= 2
        return frame

    def _after(self, frame: Frame) -> Frame:
        if self.method == "policy-iteration" and frame.kind == "sweep":
            evaluated = frame.sweeps == self._sweeps_per_policy or has_settled(frame.earlier, frame.values)
            if evaluated:
                return self._improvement(frame)
        earlier = frame.values
        if self.gamma == 1 and frame.kind == "improvement" and frame.policy is not None:
            # Sweeps would pass an old value round an idle loop for ever.
            earlier = np.where(resting_states(self._dynamics, frame.policy > 0), 0.0, earlier)
        q, values = sweep(self._dynamics, earlier, frame.policy)
        return replace(
            frame,
            index=frame.index + 1,
            kind="sweep",
            sweeps=frame.sweeps + 1,
            earlier=earlier,
            q=q,
            values=values,
            switched=np.zeros_like(frame.switched),
            exact_ties=None,
        )

    def _improvement(self, frame: Frame) -> Frame:
        assert frame.policy is not None
        values = evaluate(self._dynamics, frame.policy)
        exact = Solution.of(self.world, values)
        policy = improved(self._dynamics, frame.policy, values)
        ties = exact.optimal
        if self.gamma == 1:
            ties = (ties & best_in_sweep(self._dynamics, exact.q)) | (policy > 0)
        return replace(
            frame,
            index=frame.index + 1,
            kind="improvement",
            improvements=frame.improvements + 1,
            sweeps=0,
            earlier=exact.values,
            q=exact.q,
            values=exact.values,
            policy=policy,
            switched=(policy != frame.policy).any(axis=1),
            exact_ties=ties,
        )
