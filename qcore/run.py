"""A Run: one learner in one world, which can step, train, be steered and go back in time."""

import copy
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from os import PathLike
from typing import Any, NamedTuple, Self

import numpy as np

from qcore import engine as engines
from qcore import kernel, limits
from qcore.engine import Engine
from qcore.errors import InputError
from qcore.kernel import Floats, Integers, Memory, Stop
from qcore.numerals import counted, require_whole
from qcore.settings import DEFAULT_EPOCHS, Settings
from qcore.step import Option, Step, last_step, options_at
from qcore.timeline import Timeline
from qcore.worlds import load_world
from qcore.worlds.world import World

FOREVER = 2**62
RECENT_STEPS = 256
_CURVE_POINTS = 1024
_TRACE_STEPS = 16_384

Watcher = Callable[["Run"], object]


class Averages(NamedTuple):
    """Undiscounted. The first two are over finished epochs; None until there is something to divide by."""

    reward_per_epoch: float | None
    steps_per_epoch: float | None
    reward_per_step: float | None


class Curve(NamedTuple):
    """Each point averages the `stride` epochs that end at `epoch`. The stride is 1 up to 1,024 epochs."""

    epoch: Floats
    reward: Floats
    steps: Floats
    start_value: Floats
    stride: int


class Run:
    """A learner in a world. Keywords are the fields of `Settings`.

    >>> run = Run("mitchell", strategy="random", seed=1).train(100)
    >>> run.V["3"]
    81.0
    """

    def __init__(
        self,
        world: World | str | PathLike[str] = "mystery",
        settings: Settings | None = None,
        *,
        engine: Engine = "auto",
        **options: Any,
    ) -> None:
        if settings is not None and options:
            raise TypeError("Give either settings or keywords, not both.")
        self.world = load_world(world)
        self.settings = settings or Settings.for_world(self.world, **options)
        self.furthest = 0
        """The last step reached so far. Going back keeps it; forcing an action cuts it."""
        self.forced: dict[int, int] = {}
        """Actions chosen by hand, as positions in the state's actions, by the steps taken before them."""
        self.length = FOREVER if self.world.script is None else len(self.world.script)
        self._forced_steps: list[int] = []
        self._engine = engine
        self._table = self.world.table(float(self.settings.p))
        self._rules = self.settings.rules()
        self._memory = engines.new_memory(self._table, RECENT_STEPS, _CURVE_POINTS)
        self._learn(self._memory, Stop(0, 0, False), 0)
        self._timeline = Timeline(self._memory)

    def step(self, action: str | int | None = None) -> Step:
        """Take one step, with the named action if one is given, and return its record."""
        if self.steps >= self.length:
            raise InputError(f"The trajectory ends at step {self.length:,}.")
        if action is not None:
            self._force(self.world.action_number(self.position, action))
        self._advance(Stop(self.steps + 1, FOREVER, False))
        return self._last_step()

    def epoch(self) -> Self:
        """Finish the current epoch."""
        return self.train(1)

    def train(
        self,
        epochs: int = DEFAULT_EPOCHS,
        *,
        last_step: int = FOREVER,
        progress: Watcher | None = None,
        on_steps: Callable[[Floats], object] | None = None,
    ) -> Self:
        """Finish this many more epochs, but stop at `last_step`.

        `progress` is called with the run now and then; `on_steps` gets every step's row, in blocks.
        """
        require_whole("The number of epochs", epochs, 0, limits.EPOCHS)
        self._advance(Stop(last_step, self.epochs + int(epochs), False), progress, on_steps)
        return self

    def until_start_valued(self, most_steps: int = 1_000_000) -> bool:
        """Run until some Q value of the start is not zero. False if that did not happen in time."""
        self._advance(Stop(self.steps + most_steps, FOREVER, True))
        return self.start_valued is not None

    def seek(self, step: int, progress: Watcher | None = None) -> Self:
        """Stand exactly where the run is after this many steps, earlier or later."""
        require_whole("The step", step, 0, self.length)
        checkpoint = self._timeline.latest(step)
        if not checkpoint.counts[kernel.STEPS] <= self.steps <= step:
            if self.world.library is not None:
                raise InputError("A run against a C library cannot go back.")
            self._memory = engines.copy_memory(checkpoint)
        self._advance(Stop(int(step), FOREVER, False), progress)
        return self

    def back(self, steps: int = 1) -> Self:
        return self.seek(max(0, self.steps - steps))

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.forced, twin._forced_steps = dict(self.forced), list(self._forced_steps)
        twin._memory = engines.copy_memory(self._memory)
        twin._timeline = self._timeline.copy()
        return twin

    @property
    def steps(self) -> int:
        return int(self._memory.counts[kernel.STEPS])

    @property
    def epochs(self) -> int:
        """Finished epochs, truncated ones included."""
        return int(self._memory.counts[kernel.EPOCHS])

    @property
    def truncated_epochs(self) -> int:
        return int(self._memory.counts[kernel.TRUNCATED_EPOCHS])

    @property
    def position(self) -> int:
        """Where the next action will be taken, as a position in `world.states`."""
        return int(self._memory.counts[kernel.POSITION])

    @property
    def state(self) -> str:
        return self.world.states[self.position]

    @property
    def options(self) -> tuple[Option, ...]:
        """The actions on offer now, with their probabilities."""
        return options_at(self.world, self.settings, self._memory, self.position)

    @property
    def last(self) -> Step | None:
        return self._last_step() if self.steps else None

    @property
    def q(self) -> Floats:
        """A copy of the table, states by actions, padded with zeros. See `world.legal`."""
        return self._memory.q.copy()

    @property
    def visits(self) -> Integers:
        return self._memory.visits.copy()

    @property
    def Q(self) -> dict[str, dict[str, float]]:
        return self.world.named_q(self._memory.q)

    @property
    def V(self) -> dict[str, float]:
        return self.world.named_values(self._memory.values)

    @property
    def policy(self) -> dict[str, list[str]]:
        """Each state's greedy actions: all of them, where tied."""
        return {state: [a for a in q if q[a] == max(q.values())] for state, q in self.Q.items()}

    @property
    def start_valued(self) -> tuple[int, int] | None:
        """The step and the epoch in which a Q value of the start first left zero."""
        step, epoch = self._memory.counts[[kernel.START_VALUED_STEP, kernel.START_VALUED_EPOCH]].tolist()
        return (step, epoch) if step else None

    @property
    def averages(self) -> Averages:
        finished, current = self._memory.rewards.tolist()
        per_step = (finished + current) / self.steps if self.steps else None
        if not self.epochs:
            return Averages(None, None, per_step)
        return Averages(finished / self.epochs, int(self._memory.counts[kernel.EPOCH_START]) / self.epochs, per_step)

    @property
    def curve(self) -> Curve:
        stride = int(self._memory.counts[kernel.CURVE_STRIDE])
        totals = self._memory.curve[: self.epochs // stride].copy()
        means = np.diff(totals, axis=0, prepend=0) / stride
        return Curve(
            totals[:, kernel.TOTAL_EPOCHS],
            means[:, kernel.TOTAL_REWARD],
            means[:, kernel.TOTAL_STEPS],
            totals[:, kernel.START_VALUE],
            stride,
        )

    def forced_before(self, step: int) -> dict[int, int]:
        return {before: action for before, action in self.forced.items() if before < step}

    def recent(self, count: int = RECENT_STEPS) -> Floats:
        """The rows of the latest steps, oldest first. The columns are named in `kernel`."""
        return _rows(self._memory, max(0, self.steps - min(count, RECENT_STEPS)))

    def rows(self, first: int = 0) -> Iterator[Floats]:
        """The rows of all steps after the `first` ones, in blocks, found by replay."""
        if self.steps - first <= RECENT_STEPS:
            yield _rows(self._memory, first)
            return
        memory = engines.copy_memory(self._timeline.latest(first))
        memory = memory._replace(recent=np.empty((_TRACE_STEPS, kernel.STEP_COLUMNS)))
        while (before := int(memory.counts[kernel.STEPS])) < self.steps:
            self._learn(memory, Stop(min(self.steps, before + _TRACE_STEPS), FOREVER, False), self.steps - before)
            if memory.counts[kernel.STEPS] > first:
                yield _rows(memory, max(first, before))

    def __repr__(self) -> str:
        progress = f"{counted(self.steps, 'step')}, {counted(self.epochs, 'epoch')}"
        return f"<Run on {self.world.name}: {self.settings.exploration}, seed {self.settings.seed}, {progress}>"

    def _last_step(self) -> Step:
        return last_step(self.world, self.settings, self._memory, self.steps - 1 in self.forced)

    def _force(self, action: int) -> None:
        if self.world.script is not None:
            raise InputError("A replayed trajectory has its own actions; they cannot be chosen by hand.")
        if self.forced.get(self.steps) == action:
            return
        kept = bisect_left(self._forced_steps, self.steps)
        limits.at_most(kept + 1, limits.FORCED_ACTIONS, "actions chosen by hand")
        for step in self._forced_steps[kept:]:
            del self.forced[step]
        self._forced_steps[kept:] = [self.steps]
        self.forced[self.steps] = action
        self.furthest = self.steps
        self._timeline.forget_after(self.steps)

    def _advance(
        self, stop: Stop, progress: Watcher | None = None, on_steps: Callable[[Floats], object] | None = None
    ) -> None:
        last = min(stop.steps, self.length)
        while self.steps < last and self.epochs < stop.epochs and not (stop.start_valued and self.start_valued):
            before = self.steps
            pause = min(last, self._timeline.next_due, before + RECENT_STEPS if on_steps else FOREVER)
            # Judge the size of the job by the epochs so far, to decide whether compiling pays.
            expected = min(last - before, (stop.epochs - self.epochs) * (before + 1) / (self.epochs + 1))
            self._learn(self._memory, stop._replace(steps=pause), before if stop.start_valued else expected)
            self.furthest = max(self.furthest, self.steps)
            self._timeline.offer(self._memory)
            if on_steps:
                on_steps(_rows(self._memory, before))
            if progress:
                progress(self)

    def _learn(self, memory: Memory, stop: Stop, expected_steps: float) -> None:
        """One call of the loop, which ends early at a forced action or after a slice of time."""
        loops = engines.loops_for(self._engine, expected_steps)
        step = int(memory.counts[kernel.STEPS])
        if step in self.forced:
            memory.counts[kernel.PLANNED_ACTION] = self.forced[step]
        pause = min(stop.steps, step + loops.slice_steps)
        if (following := bisect_right(self._forced_steps, step)) < len(self._forced_steps):
            pause = min(pause, self._forced_steps[following])
        seed, library = int(self.settings.seed), self.settings.library_of(self.world)
        loops.learn(self._table, self._rules, memory, seed, stop._replace(steps=pause), library)


def _rows(memory: Memory, first: int) -> Floats:
    # Not mode="wrap", which wraps by repeated subtraction.
    return memory.recent.take(np.arange(first, memory.counts[kernel.STEPS]) % len(memory.recent), axis=0)
