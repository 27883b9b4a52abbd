"""A grid world's tiles: a square for each state, cut into a triangle for each move."""

from collections.abc import Sequence

import numpy as np

from qcore.figures import drawing as draw
from qcore.figures.board import Board, Panel
from qcore.figures.drawing import DARK, INK, LIGHT, MARK, MUTED, Part, Point
from qcore.kernel import Flags, Integers
from qcore.worlds.world import MOVES, GridMap, World

CELL, EDGE = 100, 4
WALL_COLOUR, CLIFF_COLOUR = "#5b6070", "#4a2c22"


def cell_centre(row: int, column: int) -> Point:
    return EDGE + (column + 0.5) * CELL, EDGE + (row + 0.5) * CELL


def cell_square(centre: Point, inset: float = 0) -> str:
    size = CELL - 2 * inset
    return draw.rectangle(centre[0] - size / 2, centre[1] - size / 2, size, size)


class GridBoard(Board):
    def __init__(self, world: World, grid: GridMap) -> None:
        self.world, self._grid = world, grid
        width, height = grid.columns * CELL + 2 * EDGE, grid.rows * CELL + 2 * EDGE
        self._span = max(grid.columns / 1.5, grid.rows)  # in cells, against a panel of about 3 by 2
        self.stacked = grid.columns >= 2.5 * grid.rows and grid.columns > 6
        self.q_share = 1.0 if self._span <= 4 else 1.35 if self.stacked else 1.4
        self.v = Panel(width, height, 29 if self._span <= 4 else 31, self._span <= 13)
        self.q = Panel(width, height, 18 if self._span <= 4 else 20, self._span <= 8.5)
        self._centres = [cell_centre(*cell) for cell in grid.cells]
        self._arrows = np.full(world.legal.shape, "", object)
        self._ends = grid.goals | {state for state, actions in enumerate(world.actions) if not actions}
        for state, cell in enumerate(grid.cells):
            if cell not in grid.cliffs:
                self._add_state(state)
        for panel in (self.v, self.q):
            self._add_scenery(panel)

    def policy_marks(self, greedy: Flags, ink: Sequence[str]) -> tuple[list[Part], list[Part]]:
        inks = np.array(ink)[:, None]
        shapes = [
            draw.shape("greedy arrows", "".join(self._arrows[greedy & (inks == colour)]), colour)
            for colour in (DARK, LIGHT, MUTED)
        ]
        return shapes, self._corner_labels(ink)

    def agent_marks(self, agent: int | None, path: Integers) -> list[Part]:
        # Moves keep to the right of the cells' middle line, clear of the numbers and the arrows.
        lines, heads = [], []
        for origin, landing in dict.fromkeys(map(tuple, path.tolist())):
            start, end = self._centres[origin], self._centres[landing]
            if origin != landing:
                tail, tip = draw.towards(start, end, 30, 24), draw.towards(end, start, 30, -24)
                lines.append(draw.line_path([tail, draw.towards(tip, tail, 10)]))
                heads.append(draw.arrowhead(tip, tail, 13, 14))
        bold = max(1.0, self._span / 6)
        ring = "" if agent is None else draw.circle(*self._centres[agent], 31)
        return [
            draw.shape("path", "".join(lines), stroke=MARK, width=4 * bold),
            draw.shape("path heads", "".join(heads), MARK),
            draw.shape("agent halo", ring, stroke=LIGHT, width=9 * bold),
            draw.shape("agent", ring, stroke=MARK, width=5.5 * bold),
        ]

    def _add_state(self, state: int) -> None:
        x, y = centre = self._centres[state]
        self.v.centres[state] = self.q.centres[state] = centre
        if state in self._ends:
            return
        self.v.add(state, cell_square(centre), centre)
        for action, name in enumerate(self._grid.directions[state]):
            entry = state * self.world.legal.shape[1] + action
            if name not in MOVES:
                self.q.add(entry, cell_square(centre), centre)
                continue
            down, right = MOVES[name]
            corners = [(x + 50 * (right + side * down), y + 50 * (down + side * right)) for side in (-1, 1)]
            self.q.add(entry, draw.polygon([centre, *corners]), (x + 27.5 * right, y + 35 * down))
            size = (11, 22) if self._span <= 4 else (17, 34) if self.v.numbered else (34, 44)
            self._arrows[state, action] = draw.arrowhead((x + 48 * right, y + 48 * down), centre, *size)

    def _add_scenery(self, panel: Panel) -> None:
        grid = self._grid
        open_cells = set(grid.cells) - grid.cliffs
        blocked = [(r, c) for r in range(grid.rows) for c in range(grid.columns) if (r, c) not in open_cells]
        walls = "".join(cell_square(cell_centre(*cell)) for cell in blocked if cell not in grid.cliffs)
        cliffs = [cell_centre(*cell) for cell in sorted(grid.cliffs)]
        ends = [state for state in panel.centres if state in self._ends]
        right, bottom = panel.width - EDGE, panel.height - EDGE
        rules: list[list[Point]] = [[(EDGE, y), (right, y)] for y in range(EDGE, int(bottom) + 1, CELL)]
        rules += [[(x, EDGE), (x, bottom)] for x in range(EDGE, int(right) + 1, CELL)]
        seams = "".join(panel.paths) if panel is self.q and self._span <= 13 else ""
        panel.shapes = [
            draw.shape("walls", walls, WALL_COLOUR),
            draw.shape("cliffs", "".join(map(cell_square, cliffs)), CLIFF_COLOUR),
            draw.shape("seams", seams, stroke="rgba(128,134,148,0.55)", width=1),
            draw.shape("cells", "".join(map(draw.line_path, rules)), stroke=MUTED, width=2),
            draw.shape("ends", "".join(cell_square(self._centres[s], 7) for s in ends), stroke=INK, width=2.5),
        ]
        if self._span > 25:
            return
        labels: list[tuple[Point, str, float, str]] = [(at, "cliff", 26, LIGHT) for at in cliffs]
        for state in ends:
            x, y = self._centres[state]
            label = grid.labels.get(state, "0")
            label = "end" if label == "0" else label
            labels.append(((x, y - 2), label, min(32, 150 / len(label)), INK))
            if panel is self.v and self._span <= 6:
                labels.append(((x, y + 27), "V = 0", 16, INK))
        if labels:
            points, words, sizes, colours = zip(*labels, strict=True)
            panel.traces = [draw.texts("scenery", points, words, sizes, colours, weight=700)]

    def _corner_labels(self, ink: Sequence[str]) -> list[Part]:
        """State numbers, the start and exit rewards, in colours that show on their tiles."""
        if self._span > 8.5:
            return []
        starts = {state for state, _ in self.world.starts}
        size, labels = 15 if self._span <= 4 else 21, []
        for state, (x, y) in self.v.centres.items():
            colour = INK if ink[state] == MUTED else ink[state]
            inset = 7 if state in self._ends else 0
            labels.append(((x - 37 + inset, y - 39 + inset), self.world.states[state], colour))
            if state in starts:
                labels.append(((x + 39, y - 39), "<b>S</b>", colour))
            if state in self._grid.labels and state not in self._ends:
                labels.append(((x, y + 37), f"exit {self._grid.labels[state]}", colour))
        points, words, colours = zip(*labels, strict=True)
        return [draw.texts("state names", points, words, size, colours, weight=400)]
