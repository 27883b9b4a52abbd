"""Carries out an action that may take long. Until it is over, the workspace is the action's alone."""

import threading
import time
from typing import Any

from qcore.errors import InputError
from qcore.runtime.watching import OnProgress
from qcore.screens.base.jobs import Job
from qcore.screens.base.workspace import LongAction, Workspace
from qcore.screens.parts import controls
from qcore.text.markup import Markup, tag

CANCEL = "cancel-long-action"

_JOB = "long action"


class Underway:
    def __init__(self, workspace: Workspace, action: LongAction) -> None:
        self._workspace = workspace
        self._action = action
        self._job: Job[Any] | None = None
        self._is_cancelled = False
        self._at_work = threading.Lock()

    def cancel(self) -> None:
        self._is_cancelled = True
        self._workspace.jobs.cancel(_JOB)

    def carry_on(self) -> bool:
        """Starts the work, unless it is running. False once it has finished, or has given way to Cancel."""
        if self._job and self._at_work.locked():
            self._job.last_wanted = time.monotonic()
            return True
        if self._is_cancelled:
            return False
        self._job = self._workspace.jobs.want(_JOB, self, self._work)
        return not self._job.finished

    def conclude(self) -> None:
        self._workspace.jobs.cancel(_JOB)  # lets go of the result
        if not (self._job and self._job.finished):
            self._workspace.say(f"{self._action.label} was cancelled.")
            return
        try:
            self._action.then(self._job.result())
        except InputError as error:
            self._workspace.complain(str(error))

    def progress(self) -> Markup:
        assert self._job is not None
        label, act = ("Cancelling", None) if self._is_cancelled else (self._action.label, CANCEL)
        return tag("div.long-action", controls.progress(self._job, label, act), data_key="long action")

    def _work(self, progress: OnProgress) -> object:
        with self._at_work:
            progress(0)  # it may have been cancelled before it began
            return self._action.work(progress)
