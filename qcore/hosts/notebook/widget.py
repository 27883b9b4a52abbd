"""The Python half of widget.js."""

import functools
import gzip
import traceback
from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from traitlets import Unicode

from qcore.figures.export import plotly_folder
from qcore.figures.raster import font_files
from qcore.hosts.notebook.still import Still
from qcore.hosts.notebook.turns import Claim, kernel_turns
from qcore.hosts.notebook.workspace import PAGE, NotebookWorkspace
from qcore.runs.run import Run
from qcore.screens.session.session import Session
from qcore.screens.session.visit import Message

_HERE = Path(__file__).parent
_MODULES = _HERE.parent / "browser"


class Stepper(AnyWidget):  # type: ignore[misc]
    """Step through, for one run. All travels in messages, so a saved notebook holds none of it."""

    _esm = (_HERE / "widget.js").read_text(encoding="utf-8")
    still_name = Unicode().tag(sync=True)  # the class of the picture that stands in for it

    def __init__(self, run: Run, still: Still) -> None:
        super().__init__(still_name=still.name)
        self._run, self._still = run, still
        self._workspace = NotebookWorkspace(run)
        self._sessions: dict[str, Session] = {}  # one for each view of this widget
        self._is_behind = False
        self.on_msg(self._on_message)
        kernel_turns().when_free.append(self._catch_up)

    def __repr__(self) -> str:
        return "Qstep's stepper needs a running kernel. These are its heatmaps:"

    def _on_message(self, _: object, content: dict[str, Any], buffers: object) -> None:
        if "message" in content:
            self._answer(content["message"])
        elif content.get("wants") == "still":
            with kernel_turns().attempt(Claim(self._run, "still")) as is_free:
                if is_free:
                    self._still.draw()
                self._is_behind |= not is_free
        elif content.get("wants") == "modules":
            self.send({"has": "modules", "modules": _modules(), "style": (_HERE / "host.css").read_text("utf-8")})
        elif content.get("wants") == "fonts":
            fonts = font_files()
            self.send({"has": "fonts", "weights": list(fonts)}, [path.read_bytes() for path in fonts.values()])
        elif content.get("wants") == "plotly":
            self.send({"has": "plotly"}, [_packed_plotly()])

    def _answer(self, message: Message) -> None:
        turns, workspace, claim = kernel_turns(), self._workspace, Claim(self._run, message["visit"])
        with turns.attempt(claim) as is_free:
            if not is_free:
                self._is_behind = True  # the stage repeats all that is unanswered, when it is asked to
                return
            if claim.visit not in self._sessions:
                self._sessions[claim.visit] = Session(on_fault=self._show_fault, workspace=workspace)
            workspace.start_job = functools.partial(turns.start_job, claim, workspace.lead_python)
            has_moved = not turns.has_job(self._run) and workspace.follow_python()
            frame = self._sessions[claim.visit].answer(message, PAGE)
            workspace.lead_python()
            self.send({"frame": frame})
            if (has_moved or message["events"]) and len(self._sessions) > 1:
                self.send({"resend": True, "except": claim.visit})

    def _catch_up(self) -> None:
        """Only the views that are still on a page will ask for a frame."""
        if not kernel_turns().has_job(self._run) and (self._workspace.follow_python() or self._is_behind):
            self._is_behind = False
            self.send({"resend": True})

    def _show_fault(self, error: Exception) -> None:
        """It is most likely in the user's own rule, and a notebook has no log in view."""
        self.send({"fault": "".join(traceback.format_exception(error, limit=-3))})


def _modules() -> dict[str, str]:
    paths = sorted(_MODULES.rglob("*.js"))
    return {path.relative_to(_MODULES).as_posix(): path.read_text(encoding="utf-8") for path in paths}


@functools.cache
def _packed_plotly() -> bytes:
    return gzip.compress((plotly_folder() / "plotly.min.js").read_bytes(), compresslevel=1)
