"""The workspace of a notebook's stepper, which follows a Run that belongs to the user."""

import copy

from qcore.runs.course import Course
from qcore.runs.run import Run
from qcore.screens.base.jobs import Job, Jobs, Starter
from qcore.screens.base.options import options_about
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts.run_player import HELD_BACK, SHOWN_UPDATES

PAGE = "step_through"


class NotebookWorkspace(Workspace):
    """Its `run` is another name for the user's. So Undo can keep that when the user's becomes a new one."""

    def __init__(self, users_run: Run) -> None:
        super().__init__(copy.copy(users_run), Jobs(lambda job: self.start_job(job)))
        self.start_job: Starter = Job.run  # the view that is being answered puts its own here
        self.page = PAGE
        self._users_run = users_run
        self._agreed = _standing(users_run)

    def follow_python(self) -> bool:
        """Take up what a cell, or another stepper, has done to the run. False if that was nothing."""
        if _standing(self._users_run) == self._agreed:
            return False
        is_same_world = self._users_run.course.world is self._agreed[0].world
        self.clear([HELD_BACK, SHOWN_UPDATES] if is_same_world else options_about("world"))
        self._switch_to(copy.copy(self._users_run))
        self.notice = None
        self._agreed = _standing(self._users_run)
        return True

    def lead_python(self) -> None:
        """Call this after events, which may have replaced the run."""
        self._users_run.become(self.run)
        self._agreed = _standing(self._users_run)

    def run_parameters(self) -> dict[str, str]:
        """A notebook has no link and no backup, and a rule of the user's own would fit in neither."""
        return {"world": self.run.world.name}

    def go_to(self, page: str) -> None:
        if page != PAGE:
            self.say("A notebook shows only Step through. The command qlearn app has the other pages.")


def _standing(run: Run) -> tuple[Course, int, int]:
    return run.course, run.steps, run.furthest
