"""The part of a heatmap that a page enlarges, where the whole would be too small to read."""

import numpy as np
from numpy.typing import ArrayLike

from qcore.figures import drawing as draw
from qcore.figures.board import Panel
from qcore.figures.drawing import Figure, Part, Point
from qcore.figures.svg import Focus, smallest_type
from qcore.runtime.arrays import Flags

# In ems. Large type is 1/45 of a screen's height, so no screen that is up to 2.4 times as wide as high shows more.
_REACH = np.array([108, 40])
# These vanish where they are too small, rather than make the picture larger.
_DISPENSABLE = ("state names", "cell notes", "end values")


class CloseUp:
    """With `trims`, texts that are out of reach are left out, since a large world has tens of thousands."""

    def __init__(self, panel: Panel, focus: Point, trims: bool) -> None:
        self._panel, self._focus, self._trims = panel, focus, trims
        size = _REACH * panel.font
        last = np.maximum(0, (panel.width, panel.height) - size)
        self._low = np.clip(self._focus - size / 2, 0, last)
        self._high = self._low + size

    def tiles_in_reach(self) -> Flags | bool:
        return self._in_reach(self._panel.anchors) if self._trims else True

    def figure(self, shapes: list[Part], traces: list[Part]) -> Figure:
        needed = [smallest_type(each) for each in traces if each["text"] and each["name"] not in _DISPENSABLE]
        if self._trims:
            traces = list(map(self._trimmed, traces))
        figure = draw.picture(self._panel.width, self._panel.height, shapes, traces)
        if self._panel.numbered:
            figure["layout"]["meta"] = Focus(self._focus, min([self._panel.font, *needed]))._asdict()
        return figure

    def _in_reach(self, points: ArrayLike) -> Flags:
        places = np.reshape(points, (-1, 2))
        return np.asarray(((self._low <= places) & (places <= self._high)).all(axis=1))

    def _trimmed(self, trace: Part) -> Part:
        kept = np.flatnonzero(self._in_reach(np.column_stack([trace["x"], trace["y"]]))).tolist()

        def trimmed(lists: Part) -> Part:
            return {
                key: [value[place] for place in kept] if isinstance(value, list | tuple) else value
                for key, value in lists.items()
            }

        return trimmed(trace) | {"textfont": trimmed(trace["textfont"])}
