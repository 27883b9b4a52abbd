"""A picture that stands alone, as on a slide: a title, some drawings, and their legend, on white."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from qcore.figures import svg
from qcore.figures.drawing import DARK, LIGHT, MUTED, Figure
from qcore.figures.scale import UNKNOWN, Scale
from qcore.text.markup import Markup, tag

# Slide programs take the first that they have. All are narrower than `_LETTER` allows for.
FONT = "'Source Sans Pro', 'Source Sans 3', Arial, Helvetica, sans-serif"

_ROOM = 1232, 640  # for all the drawings together
_LEAST_WIDTH, _LARGEST_SCALE = 720, 2.2
_MARGIN, _GAP = 24, 28
_TITLE, _HEADING, _SMALL = 26, 21, 17
_LETTER, _LINE = 0.54, 1.3  # in ems
_SWATCH = 30, 16
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SEE_THROUGH = re.compile(r'(fill|stroke)="rgba\(([^)]*),([^,)]*)\)"')


class Drawing(NamedTuple):
    """SVG elements, in pixels from the top left."""

    heading: str
    elements: Markup
    width: float
    height: float

    @classmethod
    def of(cls, heading: str, figure: Figure) -> Drawing:
        return cls(heading, svg.contents(figure), figure["layout"]["width"], figure["layout"]["height"])


@dataclass(frozen=True)
class Picture:
    title: str
    drawings: Sequence[Drawing]
    scale: Scale | None = None
    note: str = ""  # how to read the marks
    stacked: bool = False

    def to_svg(self) -> str:
        zoom, inner_width = self._fit()
        width = max(_LEAST_WIDTH, inner_width)
        page = _Page(width)
        page.add_text(self.title, _TITLE, weight=700)
        for row in self._rows():
            page.add_row(row, zoom)
        if self.scale:
            page.add_legend(self.scale)
        page.add_text(self.note, _SMALL)
        return page.finished(self.title)

    def _rows(self) -> list[Sequence[Drawing]]:
        return [[drawing] for drawing in self.drawings] if self.stacked else [self.drawings]

    def _fit(self) -> tuple[float, float]:
        """How much the drawings are enlarged, and the width that they then take."""
        rows = self._rows()
        gaps = _GAP * (len(rows[0]) - 1)
        width = max(sum(drawing.width for drawing in row) for row in rows)
        height = sum(max(drawing.height for drawing in row) for row in rows)
        zoom = min(_LARGEST_SCALE, (_ROOM[0] - gaps) / width, _ROOM[1] / height)
        return zoom, zoom * width + gaps


class _Page:
    """Is filled from the top down. All is centred."""

    def __init__(self, width: float) -> None:
        self._width = width
        self._top = 0.0
        self._elements: list[Markup] = []

    def add_text(self, text: str, size: float, weight: int = 400) -> None:
        lines = _wrapped(text, size, self._width)
        self._write(lines, self._width / 2, size, weight)
        self._top += len(lines) * size * _LINE + (10 if lines else 0)

    def add_row(self, drawings: Sequence[Drawing], zoom: float) -> None:
        # Narrow drawings share the spare room, which their headings need.
        spare = (self._width + _GAP - sum(zoom * drawing.width + _GAP for drawing in drawings)) / len(drawings)
        rooms = [zoom * drawing.width + spare for drawing in drawings]
        headings = [_wrapped(drawing.heading, _HEADING, room) for drawing, room in zip(drawings, rooms, strict=True)]
        top = self._top + max(map(len, headings)) * _HEADING * _LINE + 4
        left = 0.0
        for drawing, room, heading in zip(drawings, rooms, headings, strict=True):
            self._write(heading, left + room / 2, _HEADING, 600)
            place = f"translate({left + spare / 2:.1f} {top:.1f}) scale({zoom:.5g})"
            self._elements.append(tag("g", drawing.elements, transform=place))
            left += room + _GAP
        self._top = top + zoom * max(drawing.height for drawing in drawings) + 14

    def add_legend(self, scale: Scale) -> None:
        step, height = _SWATCH
        apart = 4 * step if scale.unknown else 0
        left = (self._width - apart - step * len(scale.colours)) / 2
        swatches = [(left + apart + number * step, step, colour) for number, colour in enumerate(scale.colours)]
        labels = [(left + apart + at * step, text) for at, text in scale.ticks]
        if scale.unknown:
            swatches.append((left, 2 * step, UNKNOWN))
            labels.append((left + step, scale.unknown))
        boxes = [
            tag("rect", x=f"{x:.1f}", y=f"{self._top:.1f}", width=width, height=height, fill=colour)
            for x, width, colour in swatches
        ]
        self._elements.append(tag("g.legend", boxes, stroke=MUTED, stroke_width=0.5))
        self._top += height + 2
        for x, text in labels:
            self._write([text], x, _SMALL, 400)
        self._top += _SMALL * _LINE + 8

    def finished(self, title: str) -> str:
        width, height = round(self._width + 2 * _MARGIN), round(self._top + 1.2 * _MARGIN)
        whole = tag(
            "svg",
            tag("title", title),
            tag("rect", width=width, height=height, fill=LIGHT),
            tag("g", self._elements, transform=f"translate({_MARGIN} {0.7 * _MARGIN:g})"),
            xmlns="http://www.w3.org/2000/svg",
            width=width,
            height=height,
            viewBox=f"0 0 {width} {height}",
            font_family=FONT,
            fill=DARK,
        )
        return _NOT_IN_XML.sub("\ufffd", re.sub("<[^>]+>", _in_plain_colours, str(whole)))

    def _write(self, lines: Sequence[str], x: float, size: float, weight: int) -> None:
        for number, line in enumerate(lines):
            place = {"x": f"{x:.1f}", "y": f"{self._top + size * (1 + number * _LINE):.1f}"}
            self._elements.append(tag("text", line, **place, font_size=size, font_weight=weight, text_anchor="middle"))


def _wrapped(text: str, size: float, width: float) -> list[str]:
    return textwrap.wrap(text, max(8, int(width / size / _LETTER)))


def _in_plain_colours(element: re.Match[str]) -> str:
    """SVG 1.1, which is what many programs read, has no rgba(). And a file has no text around it to give it ink."""
    inked = element[0].replace('"currentColor"', f'"{DARK}"')
    return _SEE_THROUGH.sub(r'\1="rgb(\2)" \1-opacity="\3"', inked)
