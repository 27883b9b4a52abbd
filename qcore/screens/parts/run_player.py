"""The shared run as a timeline: its speed, its epochs, Predict, and steering by hand."""

from collections.abc import Callable
from itertools import groupby

from qcore.errors import InputError
from qcore.runs.course import describe
from qcore.runs.recording import LISTED_UPDATES
from qcore.runs.run import Run
from qcore.runtime.watching import OnProgress
from qcore.screens.base.options import Choice, Flag, Whole
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls, notices, player
from qcore.screens.parts.controls import button
from qcore.text.markup import Markup, tag
from qcore.text.numerals import counted

_RATES = {str(rate): f"{rate:,} / s" for rate in (1, 2, 5, 10, 30, 100, 1000)}
_SHORTEST_TICK_MS = 100
QUICK_STEPS = 20_000  # take the interpreter a moment

SPEED = Choice("speed", "Steps per second", _RATES, "5", about="run")
MANY_EPOCHS = Whole("epochs", "Number of episodes", 10, 1, 10_000_000, about="run")
PREDICT = Flag("predict", "Predict", False, about="run")
HELD_BACK = Whole("held", "The step whose result is not yet revealed", 0, 0, 2**62, about="world")
SHOWN_UPDATES = Whole("update", "The updates shown of the last step", 0, 0, LISTED_UPDATES, about="world")  # 0: all
OPTIONS = (SPEED, MANY_EPOCHS, PREDICT, HELD_BACK, SHOWN_UPDATES)


class RunTimeline(player.Timeline):
    @property
    def at(self) -> int:
        return self.workspace.run.steps

    @property
    def end(self) -> int:
        return self.workspace.run.last_in_app

    @property
    def slider_end(self) -> int:
        run = self.workspace.run
        return run.furthest if run.world.script is None else run.length

    @property
    def pace_ms(self) -> int:
        return max(_SHORTEST_TICK_MS, 1000 // int(self.workspace.get(SPEED)))

    @property
    def is_over(self) -> bool:
        return self.at >= self.end and not is_holding_back(self.workspace)

    @property
    def step_label(self) -> str:
        return "Reveal" if is_holding_back(self.workspace) else "Step"

    def seek(self, position: int) -> None:
        run = self.workspace.run
        if position - run.furthest <= QUICK_STEPS:
            self.move(lambda run: run.seek(position))
        else:
            self.learn(lambda progress: run.seek(position, lambda _: progress(run.steps / position)))

    def step(self) -> None:
        self._advance(1)

    def tick(self) -> None:
        # Predict asks about every step, however fast the run is played.
        per_tick = int(self.workspace.get(SPEED)) * _SHORTEST_TICK_MS // 1000
        self._advance(1 if self.workspace.get(PREDICT) else max(1, per_tick))

    def reset(self) -> None:
        run = self.workspace.run
        if run.forced:
            news = f"The run started afresh, without the {counted(len(run.forced), 'move')} chosen by hand."
            self.workspace.replace_run(Run(run.course.world, run.settings, change=run.course.changes), news)
        self.workspace.clear([HELD_BACK])
        self.seek(0)

    def move(self, change: Callable[[Run], object], ask: bool = False) -> None:
        """Every quick move comes through here. With `ask`, Predict holds back the result of the last step."""
        before = self.at
        change(self.workspace.run)
        if self.at != before:
            self.workspace.clear([SHOWN_UPDATES])
            self.workspace.set(HELD_BACK, self.at if ask and self.workspace.get(PREDICT) else 0)
        self._complain_at_limit()

    def learn(self, work: Callable[[OnProgress], object], then: Callable[[], object] = lambda: None) -> None:
        """A move that may take long. Cancel leaves the run as far as it has come."""

        def conclude(_: object) -> None:
            self._complain_at_limit()
            then()

        self.workspace.clear([SHOWN_UPDATES, HELD_BACK])
        self.workspace.take_time("Learning", work, conclude)

    def steer(self, change: Callable[[Run], object], ask: bool = False) -> None:
        run = self.workspace.run
        if run.furthest == run.steps:
            self.move(change, ask)
            return
        steered = run.copy()
        change(steered)
        self.adopt(steered, ask)

    def adopt(self, steered: Run, ask: bool = False) -> None:
        """Go on as this copy of the run. If it has replaced the run's future, Undo can bring that back."""
        run = self.workspace.run
        if run.furthest > run.steps and steered.course.events != run.course.events:
            lost = counted(run.furthest - run.steps, "step")
            self.workspace.replace_run(run.copy(), f"Your choice replaced the {lost} that came next.")
        self.move(lambda run: run.become(steered), ask)

    def readout(self) -> object:
        step = self.workspace.run.last
        epoch = step.epoch if step else 1
        return ["Step ", tag("b.step-count", f"{self.at:,}"), " · episode ", tag("b", f"{epoch:,}")]

    def marks(self) -> dict[int, str]:
        course = self.workspace.run.course
        marks = {stage.before: ["the world changes"] for stage in course.stages[1:]}
        for step, changes in groupby(course.changes, lambda change: change.before):
            marks[step] = list(map(describe, changes))
        return {step: f"From step {step + 1:,} on: {', '.join(words)}" for step, words in marks.items()}

    def longer_steps(self) -> object:
        at_end = self.at >= self.end
        count = controls.option_box(self.workspace, MANY_EPOCHS, inputmode="numeric", data_enter="epochs")
        return [
            button("Episode", "epoch", "E", off=at_end),
            tag("span.joined", count, button("episodes", "epochs", "N", off=at_end)),
        ]

    def speed_control(self) -> Markup:
        return controls.option_select(self.workspace, SPEED)

    def _complain_at_limit(self) -> None:
        if self.end <= self.at < self.workspace.run.length:
            raise InputError(f"In the app, this run ends at {self.end:,} steps. The qlearn command has no such limit.")

    def _advance(self, steps: int) -> None:
        if is_holding_back(self.workspace):
            self.workspace.clear([HELD_BACK])
        else:
            self.move(lambda run: run.seek(min(self.end, run.steps + steps)), ask=True)


def is_holding_back(workspace: Workspace) -> bool:
    return workspace.get(PREDICT) and 0 < workspace.run.steps == workspace.get(HELD_BACK)


def revealed_run(workspace: Workspace) -> Run:
    """The run whose values may be shown: one step behind, while Predict holds an update back."""
    return workspace.run.copy().back() if is_holding_back(workspace) else workspace.run


def warnings(workspace: Workspace) -> list[Markup]:
    """Why the values on screen cannot be taken at their word."""
    run = workspace.run
    return [notices.problem(text) for text in (run.warning, *run.notes) if text]


def _one_epoch(workspace: Workspace, _: Event) -> None:
    player.pause(workspace)
    timeline = RunTimeline(workspace)
    timeline.move(lambda run: run.train(1, last_step=timeline.end))


def _many_epochs(workspace: Workspace, _: Event) -> None:
    workspace.require_no_refusals()
    player.pause(workspace)
    timeline, run, count = RunTimeline(workspace), workspace.run, workspace.get(MANY_EPOCHS)
    first_epoch, first_step, last_step = run.epochs, run.steps, timeline.end

    def train(progress: OnProgress) -> None:
        def report(_: Run) -> None:
            progress(max((run.epochs - first_epoch) / count, (run.steps - first_step) / (last_step - first_step)))

        run.train(first_epoch + count - run.epochs, last_step=last_step, progress=report)

    timeline.learn(train)


ACTIONS: dict[str, Action] = player.actions(RunTimeline) | {"epoch": _one_epoch, "epochs": _many_epochs}
