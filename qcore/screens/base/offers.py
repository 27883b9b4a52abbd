"""What a screen offers for slides, beyond the figures in its boxes. `parts/saving.py` makes the menu of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from qcore.figures.board import Board
from qcore.figures.heatmaps import Scene
from qcore.figures.picture import Picture
from qcore.learning.terms import Term


class Caption(NamedTuple):
    title: str
    scene: Scene
    board: Board


class Offers:
    def __init__(self) -> None:
        self.labels: dict[str, str] = {}  # of the figures in boxes, by name
        self.caption: Caption | None = None
        self.pictures: dict[str, Callable[[], Picture]] = {}
        self.updates: dict[str, tuple[str, Sequence[Sequence[Term]]]] = {}

    def heatmaps(self, title: str, scene: Scene, board: Board) -> None:
        """The title and the legend for the screen's heatmaps, which can then also be saved together."""
        self.caption = Caption(title, scene, board)

    def picture(self, label: str, make: Callable[[], Picture]) -> None:
        """For what is not in a box. It is made only if it is saved."""
        self.pictures[label] = make

    def update(self, rule: str, lines: Sequence[Sequence[Term]], label: str = "The update") -> None:
        """The rule in symbols, and its equations as they are shown."""
        self.updates[label] = rule, lines
