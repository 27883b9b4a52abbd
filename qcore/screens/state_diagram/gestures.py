"""What dragging.js reports: a place in the picture's pixels, or an arrow key."""

from qcore.figures.network import SPACING
from qcore.screens.base.screen import Event
from qcore.screens.base.workspace import Workspace
from qcore.worlds.shapes import Point

ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}
_ANSWERED = "drags answered"


def point_of(event: Event) -> Point:
    return event.point(1 / SPACING, 1 / SPACING)


def note_answered(workspace: Workspace) -> None:
    workspace.scratch[_ANSWERED] = answered(workspace) + 1


def answered(workspace: Workspace) -> int:
    """The picture carries this count, so that it is sent again even if a drag snapped back to where it began."""
    return int(workspace.scratch.get(_ANSWERED, 0))
