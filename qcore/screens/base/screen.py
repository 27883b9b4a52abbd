"""The contract of a screen: the events that it takes, and what it gives back."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from qcore.errors import InputError
from qcore.figures import svg
from qcore.figures.drawing import Figure
from qcore.screens.base.offers import Offers
from qcore.screens.base.workspace import Workspace
from qcore.text.files import file_text, naming
from qcore.text.markup import Markup, tag
from qcore.text.typed_numbers import parse_number


class Event(NamedTuple):
    """Something that a visitor did. Its act is a verb, perhaps with a subject: `step`, `set:speed`."""

    act: str
    value: str = ""  # what the control held; for an upload, the file's name
    data: bytes = b""  # an upload's content

    @property
    def verb(self) -> str:
        return self.act.partition(":")[0]

    @property
    def subject(self) -> str:
        return self.act.partition(":")[2]

    def point(self, width: float, height: float) -> tuple[float, float]:
        """Where a figure of this size was clicked."""
        across, _, down = self.value.partition(" ")
        return parse_number(across, "A click") * width, parse_number(down, "A click") * height

    def file_text(self) -> str:
        with naming(self.value):
            if not self.data:
                raise InputError("The file is empty.")
            return file_text(self.value, self.data)


type Action = Callable[[Workspace, Event], object]


class Figures:
    """Collects the figures of one frame. A picture stands in the HTML; a chart travels beside it, for Plotly."""

    def __init__(self) -> None:
        self.by_name: dict[str, Figure] = {}
        self.offers = Offers()

    def box(
        self, name: str, figure: Figure, label: str, kind: str = "", act: str | None = None, later: bool = False
    ) -> Markup:
        """A click on the box sends `act`. A chart marked `later` is drawn after the rest, off a step's path."""
        self.by_name[name] = figure
        self.offers.labels[name] = label
        attributes = {"data_figure": name, "data_act": act, "role": "img", "aria_label": label}
        if svg.is_picture(figure):
            return svg.fitted(figure, f"figure.{kind}", **attributes)
        return tag(f"div.figure.{kind}", data_chart=True, data_later=later, **attributes)

    def charts_as_json(self) -> dict[str, str]:
        charts = {name: figure for name, figure in self.by_name.items() if not svg.is_picture(figure)}
        return {name: json.dumps(chart, separators=(",", ":")) for name, chart in charts.items()}


class View(NamedTuple):
    """`main` and `below` are sent apart, each only when it has changed."""

    main: object
    below: object = None
    tick_ms: int | None = None  # asks for a `tick` event this long after the last event


@dataclass(frozen=True)
class Screen:
    name: str  # the page's address
    title: str
    view: Callable[[Workspace, Figures], View]  # may raise InputError, which is then shown in its place
    actions: Mapping[str, Action]  # by verb; an InputError becomes a notice
    link: Callable[[Workspace], Collection[str]]  # the run's keys and the options that its address needs
    sidebar: Callable[[Workspace], object] = lambda _: None
    arrive: Callable[[Workspace], object] = lambda _: None  # when a visitor comes, unless by a link to some run
