"""What every way of laying out a world has in common: a tile for each state and each Q entry."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from qcore.figures.drawing import Part, Point
from qcore.runtime.arrays import Flags, Integers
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
    reach: float = math.inf  # of a click, across and down from a state's centre
    names_states: bool = False  # whether each has its name beside it already

    def add(self, entry: int, path: str, anchor: Point) -> None:
        self.entries.append(entry)
        self.paths.append(path)
        self.anchors.append(anchor)

    def outline(self, entries: Sequence[int]) -> str:
        return "".join(self._path_of.get(entry, "") for entry in entries)

    @cached_property
    def _path_of(self) -> dict[int, str]:
        """Only ask once every tile has been added."""
        return dict(zip(self.entries, self.paths, strict=True))

    def state_at(self, x: float, y: float) -> int | None:
        """The nearest state. None on a wall or a cliff."""
        distances = np.hypot(*(np.array(list(self.centres.values())) - (x, y)).T)
        state = list(self.centres)[int(distances.argmin())]
        middle_x, middle_y = self.centres[state]
        return state if max(abs(x - middle_x), abs(y - middle_y)) <= self.reach else None


class Board(ABC):
    """The V panel and the Q panel of a world."""

    world: World
    v: Panel
    q: Panel
    note = ""  # how to read it, where the picture has no room to say
    is_close_up = False  # it has numbers however large the world is, to be enlarged around the agent
    stacked = False  # too wide to stand side by side
    q_share = 1.0  # the Q panel's room, relative to the V panel's

    @property
    def is_flat(self) -> bool:
        """So wide and low that there is room under it, and none beside it."""
        return self.v.width > 6 * self.v.height

    @abstractmethod
    def policy_marks(self, greedy: Flags, ink: Sequence[str]) -> tuple[list[Part], list[Part]]:
        """Shapes and traces for the V panel. `ink` is a colour that shows on each state's tile."""

    @abstractmethod
    def agent_marks(self, agent: int | None, path: Integers) -> list[Part]:
        """Shapes for the V panel. `path` has a row (from, to) for each recent move, oldest first."""
