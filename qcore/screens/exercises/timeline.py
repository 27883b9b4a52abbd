"""An exercise update by update."""

from typing import NamedTuple

from qcore.figures.heatmaps import Scene
from qcore.figures.scenes import run_scene
from qcore.learning.update import Update
from qcore.runs.step import Step
from qcore.screens.base.workspace import Workspace
from qcore.screens.exercises import options, question
from qcore.screens.parts.moments import Moments
from qcore.text.markup import tag


class Moment(NamedTuple):
    step: Step | None  # None: before the first
    place: int = 0  # among the step's updates

    @property
    def update(self) -> Update | None:
        return self.step.updates[self.place] if self.step and self.step.updates else None


def goes_one_by_one(step: Step) -> bool:
    """Weights are known only after a whole step, and so is a table if not all of the step's updates are listed."""
    return not step.settings.has_features and 0 < step.update_count == len(step.updates)


class ExerciseTimeline(Moments[Moment]):
    def __init__(self, workspace: Workspace) -> None:
        self.exercise = question.exercise_of(workspace)
        super().__init__(workspace, options.MOMENT, workspace.memo("exercise moments", self.exercise, self._moments))

    def readout(self) -> object:
        step = self.now.step
        episode, number = self.exercise.task.place_of(step.number) if step else (1, 0)
        return ["Episode ", tag("b", episode), " · step ", tag("b", number)]

    def scene(self) -> Scene:
        step, place = self.now
        run = self.workspace.memo("exercise run", self.exercise, self.exercise.run).seek(step.number if step else 0)
        return run_scene(run, run, "values", shown=place + 1)

    def _moments(self) -> list[Moment]:
        moments = [Moment(None)]
        for step in self.exercise.steps:
            count = len(step.updates) if goes_one_by_one(step) else 1
            moments += [Moment(step, place) for place in range(count)]
        return moments
