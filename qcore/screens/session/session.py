"""One visitor's conversation with the screens. docs/screens.md describes its messages and frames."""

import logging
from collections.abc import Callable

from qcore.screens.base.jobs import Job, Jobs, Starter
from qcore.screens.base.workspace import Workspace
from qcore.screens.session.visit import Frame, Message, Visit


def _log_fault(error: Exception) -> None:
    logging.getLogger("qstep").error("A screen failed.", exc_info=error)


class Session:
    """What a host holds for each browser tab. It outlives no restart; the browser's backup does."""

    def __init__(
        self,
        start_job: Starter = Job.run,
        on_fault: Callable[[Exception], object] = _log_fault,
        workspace: Workspace | None = None,
    ) -> None:
        """A host that has a run of its own gives its `workspace`. Otherwise each visit begins a new one."""
        self._workspace = workspace
        self.visit: Visit | None = None
        self._jobs = Jobs(start_job)
        self._on_fault = on_fault
        self._host_page = ""

    def answer(self, message: Message | None, page: str) -> Frame | None:
        """The next frame. If it names another page than the host's `page`, the host should go there."""
        if self.visit and page != self._host_page:
            self.visit.turn_to(page)
        self._host_page = page
        if message and (self.visit is None or self.visit.name != message["visit"]):
            if "opening" not in message:
                return {"visit": message["visit"], "unknown": True}
            self._jobs.cancel_all()
            self.visit = Visit(message["visit"], self._jobs, self._on_fault, self._workspace)
            self.visit.open(page, message["opening"])
        if self.visit is None:
            return None
        if message:
            self.visit.take(message)
        return self.visit.next_frame()
