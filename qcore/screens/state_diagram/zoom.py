"""A closer look at a large diagram. Only what is in view is sent."""

from typing import NamedTuple

from qcore.figures.diagram_svg import View, view_around
from qcore.figures.network import SPACING
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls
from qcore.screens.state_diagram import gestures, options
from qcore.worlds.shapes import Point

_CLOSEST = 1400  # pixels across; names are readable in a view of this size
_SHAPE = 1.6  # of a closer view: its width over its height
_DRAWN = "the diagram as last drawn"


class _Drawn(NamedTuple):
    whole: View
    start: Point


def view_of(workspace: Workspace, whole: View, start: Point) -> View:
    """A closer view begins at the start, and is dragged from there."""
    workspace.scratch[_DRAWN] = drawn = _Drawn(whole, start)
    return _view(workspace, drawn)


def buttons(workspace: Workspace, whole: View) -> object:
    level, closest = _level(workspace, whole), _levels(whole)
    return closest > 0 and [
        level > 0 and any(map(workspace.get, options.PAN)) and controls.button("To the start", "to-start"),
        controls.button("Zoom in", "zoom", "+ =", "in", off=level == closest),
        controls.button("Zoom out", "zoom", "-", "out", off=level == 0),
    ]


def _view(workspace: Workspace, drawn: _Drawn) -> View:
    whole, level = drawn.whole, _level(workspace, drawn.whole)
    if level == 0:
        return whole
    width = _width(whole) / 2**level
    centre = []
    for axis, spare in enumerate((whole.width - width, whole.height - width / _SHAPE)):
        reach = max(0, spare / 2)  # any further, and the view would leave the picture
        wanted = drawn.start[axis] + workspace.get(options.PAN[axis]) - whole.centre[axis]
        centre.append(whole.centre[axis] + max(-reach, min(reach, wanted)))
    return view_around((centre[0], centre[1]), width, width / _SHAPE)


def _width(whole: View) -> float:
    return max(whole.width, _SHAPE * whole.height)


def _levels(whole: View) -> int:
    if _width(whole) < 1.5 * _CLOSEST:
        return 0
    return min(options.ZOOM.high, int(_width(whole) / _CLOSEST).bit_length())


def _level(workspace: Workspace, whole: View) -> int:
    return min(workspace.get(options.ZOOM), _levels(whole))


def _zoom(workspace: Workspace, event: Event) -> None:
    if drawn := workspace.scratch.get(_DRAWN):
        level = _level(workspace, drawn.whole) + (1 if event.value == "in" else -1)
        workspace.set(options.ZOOM, max(0, min(_levels(drawn.whole), level)))


def _pan(workspace: Workspace, event: Event) -> None:
    gestures.note_answered(workspace)
    drawn = workspace.scratch.get(_DRAWN)
    if drawn is None:
        return
    view = _view(workspace, drawn)
    if event.value in gestures.ARROWS:
        shift = [sign * view.height / 3 for sign in gestures.ARROWS[event.value]]
    else:
        shift = [-SPACING * part for part in gestures.point_of(event)]
    for axis, option in enumerate(options.PAN):
        workspace.set(option, round(view.centre[axis] + shift[axis] - drawn.start[axis]))


ACTIONS: dict[str, Action] = {
    "zoom": _zoom,
    "pan": _pan,
    "to-start": lambda workspace, _: workspace.clear(options.PAN),
}
