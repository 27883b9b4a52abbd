"""The V and Q heatmaps: numbers painted onto a board's tiles."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from qcore.figures import drawing as draw
from qcore.figures.board import Board, Panel
from qcore.figures.drawing import INK, LIGHT, MARK, MUTED, Figure, Part
from qcore.figures.graph_board import NetworkBoard
from qcore.figures.grid_board import GridBoard
from qcore.figures.list_board import ListBoard
from qcore.figures.scale import UNKNOWN, Scale
from qcore.figures.slide_board import SlideBoard
from qcore.kernel import Flags, Floats, Integers
from qcore.numerals import compact
from qcore.worlds.world import World

_SLIDE_STATES, _SLIDE_ARROWS, _GRAPH_STATES = 7, 20, 60


@dataclass(frozen=True)
class Scene:
    """All that the two heatmaps show. States and entries are numbers, as in `World`."""

    v: Floats
    q: Floats
    known: Flags  # entries that have a value to show; the rest are untried
    greedy: Flags
    scale: Scale
    agent: int | None = None
    path: Integers = field(default_factory=lambda: np.zeros((0, 2), np.int64))
    changed: Sequence[int] = ()  # places in the flattened Q table
    looked_at: Sequence[int] = ()  # the entries that the update read in the next state
    selected: int | None = None


def board_for(world: World, reveal: bool = False) -> Board:
    if world.hidden and not reveal:
        return world.derived("list", lambda: ListBoard(world))
    return world.derived(
        "map", lambda: GridBoard(world, world.grid) if world.grid else _graph_board(world) or ListBoard(world)
    )


def _graph_board(world: World) -> Board | None:
    """None if the world is too large to make a readable graph."""
    arrows = sum(len(outcomes) for row in world.outcomes for outcomes in row)
    if world.positions is not None:
        return NetworkBoard(world, world.positions)
    if not world.has_model or len(world.states) > _GRAPH_STATES or arrows > 10 * _GRAPH_STATES:
        return None
    if len(world.states) <= _SLIDE_STATES and arrows <= _SLIDE_ARROWS:
        return SlideBoard(world)
    from qcore.diagram.free_layout import free_layout

    edges = {(s, o.next_state) for s, row in enumerate(world.outcomes) for outcomes in row for o in outcomes}
    placed = free_layout(range(len(world.states)), edges)
    return NetworkBoard(world, [placed[state] for state in range(len(world.states))])


def v_heatmap(board: Board, scene: Scene) -> Figure:
    panel = board.v
    known = np.asarray(scene.known.any(axis=1))
    inks = np.where(known, np.array(scene.scale.text_colours)[scene.scale.bins(scene.v)], MUTED).tolist()
    tiles, numbers = _painted(panel, scene.v, known, scene.scale)
    arrows, labels = board.policy_marks(scene.greedy, inks)
    selected = panel.outline([] if scene.selected is None else [scene.selected])
    marks = [
        draw.shape("selected", selected, stroke=INK, width=4, dash="dot"),
        *board.agent_marks(scene.agent, scene.path),
    ]
    return _figure(panel, [*tiles, *panel.shapes, *arrows, *marks], [*panel.traces, *labels, *numbers])


def q_heatmap(board: Board, scene: Scene) -> Figure:
    panel = board.q
    tiles, numbers = _painted(panel, scene.q.ravel(), scene.known.ravel(), scene.scale)
    bold = max(1.0, panel.width / 900, panel.height / 600)
    changed = panel.outline(scene.changed)
    marks = [
        draw.shape("looked at", panel.outline(scene.looked_at), stroke=MARK, width=2.5 * bold, dash="dot"),
        draw.shape("changed halo", changed, stroke=LIGHT, width=7 * bold),
        draw.shape("changed", changed, stroke=MARK, width=4 * bold),
    ]
    return _figure(panel, [*tiles, *panel.shapes, *marks], [*panel.traces, *numbers])


def _painted(panel: Panel, values: Floats, known: Flags, scale: Scale) -> tuple[list[Part], list[Part]]:
    """One shape for each colour and one trace for all numbers: the cheapest form for Plotly."""
    values, known = values[panel.entries], known[panel.entries]
    bins = np.where(known, scale.bins(values), len(scale.colours))
    paths = np.array(panel.paths, object)
    tiles = [
        draw.shape("tiles", "".join(paths[bins == number]), colour)
        for number, colour in enumerate((*scale.colours, UNKNOWN))
    ]
    if not panel.numbered:
        return tiles, []
    shown = np.flatnonzero(known).tolist()
    words = [compact(value) for value in values[shown].tolist()]
    inks = np.array(scale.text_colours)[bins[shown]].tolist()
    sizes = [panel.font * min(1.0, 4.3 / len(word)) for word in words]
    return tiles, [draw.texts("numbers", [panel.anchors[tile] for tile in shown], words, sizes, inks)]


def _figure(panel: Panel, shapes: list[Part], traces: list[Part]) -> Figure:
    return draw.picture(panel.width, panel.height, shapes, traces)
