"""A grid world's tiles: a square for each state, cut into a triangle for each move."""

from collections.abc import Sequence

import numpy as np

from qcore.figures import drawing as draw
from qcore.figures import network
from qcore.figures.board import Board, Panel
from qcore.figures.drawing import DARK, INK, LIGHT, MARK, MUTED, Part, Point
from qcore.runtime.arrays import Flags, Integers
from qcore.text.letters import state_label
from qcore.worlds.world import MOVES, GridMap, World

_MOST_NUMBERED = 14  # of the span: a row of 21 cells
_CLOSE_SPAN, _MOST_NAMED = 8, 100
CELL, EDGE, WIND_STRIP = 100, 4, 44
WALL_COLOUR, CLIFF_COLOUR, JUMP_COLOUR = "#5b6070", "#4a2c22", "#7a3fc4"

type _Label = tuple[Point, str, float, str]  # its place, words, size and colour


def cell_centre(row: int, column: int) -> Point:
    return EDGE + (column + 0.5) * CELL, EDGE + (row + 0.5) * CELL


def cell_square(centre: Point, inset: float = 0) -> str:
    size = CELL - 2 * inset
    return draw.rectangle(centre[0] - size / 2, centre[1] - size / 2, size, size)


def wind_labels(wind: Sequence[int], rows: int) -> dict[Point, str]:
    """Under each column that has wind."""
    y = EDGE + rows * CELL + WIND_STRIP / 2
    return {(cell_centre(0, n)[0], y): f"{'↑' if push > 0 else '↓'} {abs(push)}" for n, push in enumerate(wind) if push}


def jump_arrows(jumps: Sequence[tuple[Point, Point]]) -> list[Part]:
    """From centre to centre, but along the cells' edges, clear of their numbers."""
    lines, heads = "", ""
    for start, end in jumps:
        side = -1 if end[0] > start[0] or (end[0] == start[0] and end[1] < start[1]) else 1  # below, or on the right
        tail, tip = draw.towards(start, end, 22, -33 * side), draw.towards(end, start, 22, 33 * side)
        control = network.bend(tail, tip, 14 * side)
        if start != end:
            lines += network.curve(tail, control, draw.towards(tip, control, 10))
            heads += draw.arrowhead(tip, control, 18, 17)
    return [
        draw.shape("jump halos", lines + heads, stroke=LIGHT, width=8),
        draw.shape("jumps", lines, stroke=JUMP_COLOUR, width=4),
        draw.shape("jump heads", heads, JUMP_COLOUR),
    ]


class GridBoard(Board):
    def __init__(self, world: World, grid: GridMap, close_up: bool = False) -> None:
        self.world, self._grid, self.is_close_up = world, grid, close_up
        width, height = grid.columns * CELL + 2 * EDGE, grid.rows * CELL + 2 * EDGE
        height += WIND_STRIP if any(grid.wind) else 0
        self._span = max(grid.columns / 1.5, grid.rows)  # in cells, against a panel of about 3 by 2
        if close_up:
            self._span = min(self._span, _CLOSE_SPAN)
        self.stacked = grid.columns >= 2.5 * grid.rows and grid.columns > 6
        self.q_share = 1.0 if self._span <= 4 else 1.35 if self.stacked else 1.4
        self.v = Panel(width, height, 29 if self._span <= 4 else 34, self._span <= _MOST_NUMBERED)
        self.q = Panel(
            width, height, 18 if self._span <= 4 else 20, self._span <= (8.5 if grid.rows > 1 else _MOST_NUMBERED)
        )
        self._centres = [cell_centre(*cell) for cell in grid.cells]
        self._arrows = np.full(world.legal.shape, "", object)
        self._ends = grid.goals | {state for state, actions in enumerate(world.actions) if not actions}
        for state, cell in enumerate(grid.cells):
            if cell not in grid.cliffs and state not in grid.walls:
                self._add_state(state)
        for panel in (self.v, self.q):
            panel.reach = CELL / 2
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
            self.q.add(entry, draw.polygon([centre, *corners]), (x + 26 * right, y + 35 * down))
            if state in self._grid.jumps:
                continue  # its moves are all alike, and the jump has an arrow of its own
            size = (11, 22) if self._span <= 6 else (13, 32) if self.v.numbered else (34, 44)
            self._arrows[state, action] = draw.arrowhead((x + 48 * right, y + 48 * down), centre, *size)

    def _add_scenery(self, panel: Panel) -> None:
        grid = self._grid
        open_cells = {grid.cells[state] for state in panel.centres}
        blocked = [(r, c) for r in range(grid.rows) for c in range(grid.columns) if (r, c) not in open_cells]
        walls = "".join(cell_square(cell_centre(*cell)) for cell in blocked if cell not in grid.cliffs)
        cliffs = [cell_centre(*cell) for cell in sorted(grid.cliffs)]
        ends = [state for state in panel.centres if state in self._ends]
        right, bottom = EDGE + grid.columns * CELL, EDGE + grid.rows * CELL
        rules: list[list[Point]] = [[(EDGE, y), (right, y)] for y in range(EDGE, int(bottom) + 1, CELL)]
        rules += [[(x, EDGE), (x, bottom)] for x in range(EDGE, int(right) + 1, CELL)]
        seams = "".join(panel.paths) if panel is self.q and self._span <= _MOST_NUMBERED else ""
        panel.shapes = [
            draw.shape("walls", walls, WALL_COLOUR),
            draw.shape("cliffs", "".join(map(cell_square, cliffs)), CLIFF_COLOUR),
            draw.shape("seams", seams, stroke="rgba(128,134,148,0.55)", width=1),
            draw.shape("cells", "".join(map(draw.line_path, rules)), stroke=MUTED, width=2),
            draw.shape("ends", "".join(cell_square(self._centres[s], 7) for s in ends), stroke=INK, width=2.5),
        ]
        if panel is self.v and grid.jumps:
            panel.shapes += jump_arrows([(self._centres[s], self._centres[to]) for s, to in grid.jumps.items()])
        if self._span > 25:
            return
        labels: list[_Label] = [(at, "cliff", 32, LIGHT) for at in cliffs]
        labels += [(at, words, 32, INK) for at, words in wind_labels(grid.wind, grid.rows).items()]
        for state in ends:
            x, y = self._centres[state]
            label = grid.labels.get(state, "0")
            label = "end" if label == "0" else label
            labels.append(((x, y - 2), label, min(32, 150 / len(label)), INK))
        panel.traces = _texts("scenery", labels, 700)
        if panel is self.v and self._span <= 6:
            under = [(self._centres[state][0], self._centres[state][1] + 27) for state in ends]
            panel.traces.append(draw.texts("end values", under, ["V = 0"] * len(ends), 16, weight=700))

    def _corner_labels(self, ink: Sequence[str]) -> list[Part]:
        """State names, the start and what cells pay, in colours that show on their tiles."""
        if self._span > _MOST_NUMBERED:
            return []
        starts = {state for state, _ in self.world.starts}
        size = 15 if self._span <= 4 else 21
        names: list[_Label] = []
        notes: list[_Label] = []
        for state, (x, y) in self.v.centres.items():
            colour = INK if ink[state] == MUTED else ink[state]
            name, inset = self.world.states[state], 7 if state in self._ends else 0
            if (self._span <= 8.5 and len(self.world.states) <= _MOST_NAMED) or name[0].isalpha():
                names.append((*_name_label(name, (x + inset, y + inset), size), colour))
            if state in starts:
                notes.append(((x + 39, y - 39), "<b>S</b>", size, colour))
            if state in self._grid.labels and state not in self._ends:
                notes.append(((x, y + 37), f"exit {self._grid.labels[state]}", size, colour))
            if paid := self._grid.payments.get(state):
                fitting = min(size + 2, 64 / len(paid))
                side = 1 if self._centres[self._grid.jumps.get(state, state)][0] < x else -1  # away from its jump
                notes.append(((x + side * (47 - 0.3 * fitting * len(paid)), y + 38), f"<b>{paid}</b>", fitting, colour))
        return [*_texts("state names", names, 400), *_texts("cell notes", notes, 400)]


def _texts(name: str, labels: list[_Label], weight: int) -> list[Part]:
    if not labels:
        return []
    points, words, sizes, colours = zip(*labels, strict=True)
    return [draw.texts(name, points, words, sizes, colours, weight)]


def _name_label(name: str, centre: Point, size: float) -> tuple[Point, str, float]:
    """In the top left corner. A long name shrinks, to stay clear of the arrow that points up."""
    label, is_word = state_label(name), name[0].isalpha()
    length = min(len(label), 8) * (0.8 if name.startswith("(") else 1.25 if is_word else 1)
    size = max(12.0, min(size + 3 * is_word, 66 / length))
    place = centre[0] + max(-39, -47 + 0.27 * size * length), centre[1] - 39
    words = draw.plain(label, 8)
    return place, f"<b>{words}</b>" if is_word else words, size
