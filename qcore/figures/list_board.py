"""Tiles for a world without a visible map: states in order down the side, actions across."""

import math
from collections.abc import Sequence

from qcore.errors import listed
from qcore.figures import drawing as draw
from qcore.figures.board import Board, Panel
from qcore.figures.drawing import MARK, MUTED, Part, Point
from qcore.runtime.arrays import Flags, Integers
from qcore.text.letters import action_label, state_label
from qcore.worlds.world import World

_ROW, _GAP, _FONT, _LETTER = 34, 12, 23, 11
_LONGEST_NAME = 14
_MOST_NUMBERS, _MOST_NAMES = 420, 130


class ListBoard(Board):
    def __init__(self, world: World, close_up: bool = False) -> None:
        self.world, self.is_close_up = world, close_up
        self._labels = list(map(state_label, world.states))
        names = list(dict.fromkeys(name for actions in world.actions for name in actions))
        # Actions share a column by name, unless there are too many names for that.
        self._headed = len(names) <= max(8, world.legal.shape[1])
        self._columns = (
            list(map(action_label, names)) if self._headed else [f"#{n + 1}" for n in range(world.legal.shape[1])]
        )
        self._column_of = {name: column for column, name in enumerate(names)}
        self._named = close_up or len(world.states) <= _MOST_NAMES
        self._label_width = _room(self._labels) + 10 if self._named else 0
        self._q_width = max(58, _room(self._columns) + 8) if self._named else _ROW
        q_row = self._label_width + self._q_width * len(self._columns) + _GAP
        self._rows = _rows_per_block(len(world.states), q_row)
        self._policy_width = (
            min(
                150,
                max(_room([_best_words(sorted(row, key=len)[-2:]), "3 tie"]) for row in set(world.actions)) + 16,
            )
            * self._named
        )
        self._header = _ROW if self._named else _ROW * self._rows / 14
        if not self._named:
            self.note = f"States run down each block from its heading. The columns are {listed(self._columns, 8)}."
        self.v = self._panel(["V"], 66, self._policy_width)
        self.q = self._panel(self._columns, self._q_width, 0)
        self.q_share = self.q.width / self.v.width
        self._v_points = dict(zip(self.v.entries, self.v.anchors, strict=True))

    def policy_marks(self, greedy: Flags, ink: Sequence[str]) -> tuple[list[Part], list[Part]]:
        if not self._named:
            return [], []
        points, words, colours = [], [], []
        for state, (x, y) in self._v_points.items():
            best = [name for name, chosen in zip(self.world.actions[state], greedy[state], strict=False) if chosen]
            points.append((x + 38, y))
            actions = self.world.actions[state]
            words.append(draw.plain(_best_words(best), _LONGEST_NAME) if actions else "<i>end</i>")
            colours.append(MUTED if ink[state] == MUTED else draw.INK)
        return [], [draw.texts("greedy actions", points, words, 21, colours, 400, "middle right")]

    def agent_marks(self, agent: int | None, path: Integers) -> list[Part]:
        visited = sorted(set(path.ravel().tolist()))
        dots = "".join(draw.circle(self._v_points[s][0] - 33, self._v_points[s][1], 4.5) for s in visited)
        return [
            draw.shape("path", dots, MARK),
            draw.shape("agent", self.v.outline([] if agent is None else [agent]), stroke=MARK, width=5),
        ]

    def _panel(self, headings: Sequence[str], tile_width: float, after: float) -> Panel:
        world, is_v = self.world, headings is not self._columns
        block = self._label_width + tile_width * len(headings) + after + _GAP
        blocks = math.ceil(len(world.states) / self._rows)
        numbered = self._named and (is_v or self.is_close_up or world.legal.sum() <= _MOST_NUMBERS)
        panel = Panel(blocks * block - _GAP + 4, self._header + self._rows * _ROW + 4, _FONT, bool(numbered))
        panel.names_states = self._named
        labels: list[tuple[Point, str]] = []
        for number in range(blocks):
            left = number * block + self._label_width
            labels += [((left + (c + 0.5) * tile_width, _ROW / 2), name) for c, name in enumerate(headings)]
            if is_v:
                labels.append(((left + tile_width + after / 2, _ROW / 2), "best"))
        for state, name in enumerate(self._labels):
            left = state // self._rows * block + self._label_width
            top = self._header + state % self._rows * _ROW
            labels.append(((left - self._label_width / 2 - 3, top + _ROW / 2), name))
            panel.centres[state] = (left - self._label_width + (block - _GAP) / 2, top + _ROW / 2)
            first = state * world.legal.shape[1]
            places = enumerate(world.actions[state])
            tiles = [(first + a, self._column_of[action] if self._headed else a) for a, action in places]
            for entry, column in [(state, 0)] if is_v else tiles:
                x = left + column * tile_width
                panel.add(entry, draw.rectangle(x, top, tile_width, _ROW), (x + tile_width / 2, top + _ROW / 2))
        if self._named:
            words = [draw.plain(word, _LONGEST_NAME) for _, word in labels]
            panel.traces = [draw.texts("names", [at for at, _ in labels], words, 21, weight=400)]
            panel.shapes = [draw.shape("seams", "".join(panel.paths), stroke=MUTED, width=1)]
        else:
            # No room for every name: each block is headed by its first.
            firsts = [draw.plain(name, 7) for name in self._labels[:: self._rows]]
            above = [((number + 0.5) * block - _GAP / 2, self._header / 2) for number in range(blocks)]
            size = min(0.8 * self._header, 1.8 * block / max(map(len, firsts)))
            panel.traces = [draw.texts("names", above, firsts, size, weight=400)]
        return panel


def _best_words(best: Sequence[str]) -> str:
    return f"{len(best)} tie" if len(best) > 2 else " ".join(map(action_label, best))


def _room(names: Sequence[str]) -> float:
    return _LETTER * min(_LONGEST_NAME, max(map(len, names)))


def _rows_per_block(states: int, row_width: float) -> int:
    """Wrap the list into blocks that together are about twice as wide as high."""
    blocks = max(1, round(math.sqrt(1.8 * states * _ROW / row_width)))
    return math.ceil(states / blocks) if states > 8 else states
