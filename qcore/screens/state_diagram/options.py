"""The State diagram screen's options."""

from typing import Any

from qcore import limits
from qcore.diagram.guesses import TITLES
from qcore.diagram.sketch import SNAPS, parse_sketch
from qcore.screens.base.options import Choice, Flag, Option, Text, Whole

PAGE = "state_diagram"
_FURTHEST_PAN = 10**8


class _Sketch(Text):
    def parse(self, text: str, called: str) -> str:
        parse_sketch(super().parse(text, called), called)
        return text


ARRANGED = Flag("d_arranged", "Arrange, and state the rule", False, about="world")
SHOW_TRUTH = Flag("d_truth", "Reveal the true world", False, about="world")
HINTS = Whole("d_hints", "Hints", 0, 0, 3, about="world")
GUESS = Choice("d_guess", "The shape", {"none": "Choose a shape"} | TITLES, about="world")
GUESS_ROWS = Whole("d_rows", "Rows", 0, 0, limits.STATES, about="world")
GUESS_COLUMNS = Whole("d_columns", "States in a row", 0, 0, limits.STATES, about="world")
ASIDE = Choice(
    "d_aside", "Beside the diagram", {"try": "Try it first", "coverage": "Coverage", "table": "Table"}, about="run"
)
COLOUR_BY_V = Flag("d_values", "Colour by V", True, about="run")
SHOW_POLICY = Flag("d_policy", "Policy", False, about="run")
SHOW_MISMOVES = Flag("d_mismoves", "Mismoves", False, about="run")
SKETCH = _Sketch("d_places", "The arrangement", "", about="world")
SNAP = Choice("d_snap", "Snapping", SNAPS, about="run")
MARKED = Flag("d_marked", "Mark it", False, about="world")
ZOOM = Whole("d_zoom", "Zoom", 0, 0, 12, about="world")
PAN = tuple(
    Whole(name, label, 0, -_FURTHEST_PAN, _FURTHEST_PAN, about="world")
    for name, label in (("d_right", "Right of the start"), ("d_down", "Below the start"))
)

_EXERCISE: tuple[Option[Any], ...] = (SKETCH, SNAP, MARKED, HINTS, GUESS, GUESS_ROWS, GUESS_COLUMNS)
ALL: tuple[Option[Any], ...] = (
    ARRANGED,
    SHOW_TRUTH,
    ASIDE,
    COLOUR_BY_V,
    SHOW_POLICY,
    SHOW_MISMOVES,
    ZOOM,
    *PAN,
    *_EXERCISE,
)
