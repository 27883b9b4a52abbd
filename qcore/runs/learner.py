"""A learner's memory, and the calls of the loop that carry it along a course."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from qcore.learning.ledger import Ledger, new_ledger
from qcore.learning.loop import begin
from qcore.learning.method import Setup
from qcore.learning.progress import Progress, Stop
from qcore.learning.repeating import Results, new_results, repeat
from qcore.runs.assembly import DIVERGED, Parts, assemble, feature_table, setup_of
from qcore.runs.course import Course, Stage
from qcore.runtime import engine as engines
from qcore.runtime.arrays import Floats
from qcore.runtime.compiling import compiled, for_compiler, for_interpreter
from qcore.runtime.engine import Engine
from qcore.runtime.memory import Memory

CURVE_POINTS = 1024


@functools.cache
def _no_results(convert: Callable[[Results], Results]) -> Results:
    return convert(new_results())


class _Assembled:
    """The parts for one stage, in the form that each engine takes."""

    def __init__(self, stage: Stage, parts: Parts) -> None:
        self.stage, self.parts = stage, parts
        self.method = stage.settings.learner
        self.work = self.method.work(stage.world, stage.settings)
        # That leaves out what the values cost to read: here, a table with four actions counts as 1.
        self.full_work = self.work * (6 + stage.world.legal.shape[1]) / 10 * (2 if stage.settings.has_features else 1)
        base = getattr(parts.rule, "base", None)
        kinds = (parts.environment, parts.agent.values, parts.rule, base)
        self.loop = "_".join(type(part).__name__ for part in kinds if part is not None)
        self._forms: dict[bool, Parts] = {}

    def form(self, is_compiled: bool) -> Parts:
        if is_compiled not in self._forms:
            self._forms[is_compiled] = (for_compiler if is_compiled else for_interpreter)(self.parts)
        return self._forms[is_compiled]


class Learner:
    def __init__(
        self,
        course: Course,
        engine: Engine,
        memory: Memory | None = None,
        curve_points: int = CURVE_POINTS,
        bound: float = DIVERGED,
        seed: int | None = None,
    ) -> None:
        """Without a memory, it stands at the start."""
        self.course, self.engine = course, engine
        self._sizes = curve_points, bound
        self.use(memory or Memory())
        if memory is None:
            parts = self._assembled().parts
            begin(parts.environment, parts.agent, course.settings.seed if seed is None else seed)

    def use(self, memory: Memory) -> None:
        """Call it again whenever the memory's arrays have moved."""
        self.memory = memory
        self.progress = memory.record("progress", Progress)
        self._by_stage: dict[int, _Assembled] = {}

    def over(self, memory: Memory) -> Learner:
        """The same learner, standing where a copy of this memory does."""
        return Learner(self.course, self.engine, memory.copy(), *self._sizes)

    @property
    def stage(self) -> Stage:
        return self.course.stage_at(self.progress.steps)

    @property
    def work(self) -> float:
        return self._assembled().work

    @property
    def values(self) -> Floats:
        """States by columns. Those that stand for nothing are 0."""
        _, world, settings, _ = self.stage
        if settings.has_features:
            return feature_table(world, settings).values(self.memory.arrays["weights"])
        values = self.memory.arrays["values"]
        return np.where(np.isneginf(values), 0.0, values)

    @property
    def weights(self) -> tuple[float, ...]:
        weights = self.memory.arrays.get("weights")
        return () if weights is None else tuple(weights.tolist())

    def setup(self, stage: Stage | None = None) -> Setup:
        _, world, settings, _ = stage or self.stage
        return setup_of(world, settings, self.memory)

    def note_options(self) -> Ledger:
        """A ledger that holds the chances where the learner stands."""
        learner = self.over(self.memory) if self.stage.before == self.progress.steps else self
        learner._follow_events(with_action=False)
        agent, ledger = learner._assembled().form(False).agent, new_ledger(actions=self.stage.world.legal.shape[1])
        ledger.note_options(agent, self.progress.state, 0)
        return ledger

    def needs_room(self) -> bool:
        parts = self._assembled().parts
        return not parts.rule.has_room(parts.agent)

    def advance(
        self, stop: Stop, expected_steps: float, ledger: Ledger | None = None, results: Results | None = None
    ) -> None:
        """One call of the loop, which ends early at an event, or after a slice of time."""
        if self.needs_room():
            self.memory.grow()
            self.use(self.memory)
        self._follow_events()
        assembled = self._assembled()
        engine = self.engine if assembled.method.is_compilable else "interpreted"
        is_compiled = engines.should_compile(engine, assembled.loop, expected_steps * assembled.full_work)
        convert: Any = for_compiler if is_compiled else for_interpreter
        environment, agent, rule, scores = assembled.form(is_compiled)
        if ledger is not None:
            agent = agent._replace(ledger=convert(ledger))
        budget = max(
            1, int((engines.COMPILED_SLICE if is_compiled else engines.INTERPRETED_SLICE) / assembled.full_work)
        )
        counter = results.cursor if results else self.progress
        before = counter.steps
        stop = stop._replace(steps=min(stop.steps, self.course.next_pause(self.progress.steps)))
        loop = compiled(repeat, assembled.loop) if is_compiled else repeat
        loop(environment, agent, rule, scores, stop, convert(results) if results else _no_results(convert), budget)
        if is_compiled:
            engines.note_loaded(assembled.loop)
        else:
            engines.note_interpreted(assembled.loop, (counter.steps - before) * assembled.full_work)
        for watch in engines.slice_watchers:
            watch(self.progress.steps)

    def _follow_events(self, with_action: bool = True) -> None:
        """Doing this twice before the same step does no harm."""
        progress, stage = self.progress, self.stage
        if with_action and (action := self.course.forced_at(progress.steps)) is not None:
            progress.planned_action = action
        if stage.before == progress.steps and stage.changed:
            self.memory.arrays["odds are current"][:] = False
            if "alpha" in stage.changed:
                progress.alpha_factor = 1.0
            if "epsilon" in stage.changed:
                progress.epsilon_factor = 1.0

    def _assembled(self) -> _Assembled:
        stage = self.stage
        known = self._by_stage.get(stage.before)
        if known is None or known.stage is not stage:
            parts = assemble(stage.world, stage.settings, self.memory, *self._sizes)
            known = self._by_stage[stage.before] = _Assembled(stage, parts)
        return known
