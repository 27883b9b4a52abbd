"""What every way of laying out a world has in common: a tile for each state and each Q entry."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from qcore.figures.drawing import Part, Point
from qcore.kernel import Flags, Integers
from qcore.worlds.world import World


@dataclass
class Panel:
    """One heatmap's geometry. A tile stands for a state, or for a place in the flattened Q table."""

    width: float
    height: float
    font: float
    numbered: bool  # whether numbers can be read at this size
    entries: list[int] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    anchors: list[Point] = field(default_factory=list)
    shapes: list[Part] = field(default_factory=list)  # drawn over the tiles
    traces: list[Part] = field(default_factory=list)
    centres: dict[int, Point] = field(default_factory=dict)  # of states, for clicks

    def add(self, entry: int, path: str, anchor: Point) -> None:
        self.entries.append(entry)
        self.paths.append(path)
        self.anchors.append(anchor)

    def outline(self, entries: Sequence[int]) -> str:
        return "".join(self.paths[self.entries.index(entry)] for entry in entries if entry in self.entries)

    def state_at(self, x: float, y: float) -> int:
        distances = np.hypot(*(np.array(list(self.centres.values())) - (x, y)).T)
        return list(self.centres)[int(distances.argmin())]


class Board(ABC):
    """The V panel and the Q panel of a world."""

    world: World
    v: Panel
    q: Panel
    note = ""  # how to read it, where the picture has no room to say
    stacked = False  # too wide to stand side by side
    q_share = 1.0  # the Q panel's room, relative to the V panel's

    @abstractmethod
    def policy_marks(self, greedy: Flags, ink: Sequence[str]) -> tuple[list[Part], list[Part]]:
        """Shapes and traces for the V panel. `ink` is a colour that shows on each state's tile."""

    @abstractmethod
    def agent_marks(self, agent: int | None, path: Integers) -> list[Part]:
        """Shapes for the V panel. `path` has a row (from, to) for each recent move, oldest first."""
