"""The V and Q heatmaps: numbers painted onto a board's tiles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from qcore.figures import drawing as draw
from qcore.figures.board import Board, Panel
from qcore.figures.close_up import CloseUp
from qcore.figures.drawing import INK, LIGHT, MARK, MUTED, Figure, Part, Point
from qcore.figures.graph_board import NetworkBoard
from qcore.figures.grid_board import GridBoard
from qcore.figures.list_board import ListBoard
from qcore.figures.name_tags import name_tags
from qcore.figures.scale import UNKNOWN, Scale
from qcore.figures.slide_board import SlideBoard, fits_a_slide
from qcore.runtime.arrays import Flags, Floats, Integers
from qcore.text.numerals import compact
from qcore.worlds.world import World

_GRAPH_STATES = 60
_TRAIL_SHADES = 6
_ROOM_IN_DIGITS = 4.1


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
    changed_states: Sequence[int] = ()  # where V itself is what is learned
    # Entries, or states where V is learned, each with its share of the mark: a trace, or 1 for a step in waiting.
    trail: Mapping[int, float] = field(default_factory=dict)
    has_q: bool = True


def board_for(world: World, reveal: bool = False, close_up: bool = False) -> Board:
    def listed() -> Board:
        return world.derived(("list", close_up), lambda: ListBoard(world, close_up))

    if world.hidden and not reveal:
        return listed()
    if grid := world.grid:
        return world.derived(("map", close_up), lambda: GridBoard(world, grid, close_up))
    return world.derived("graph", lambda: _graph_board(world)) or listed()


def _graph_board(world: World) -> Board | None:
    """None if the world is too large to make a readable graph."""
    if fits_a_slide(world):
        return SlideBoard(world)
    if world.positions is not None:
        return NetworkBoard(world, world.positions)
    if not world.has_model or len(world.states) > _GRAPH_STATES:
        return None
    if sum(len(outcomes) for row in world.outcomes for outcomes in row) > 10 * _GRAPH_STATES:
        return None
    from qcore.diagram.free_layout import free_layout

    edges = {(s, o.next_state) for s, row in enumerate(world.outcomes) for outcomes in row for o in outcomes}
    placed = free_layout(range(len(world.states)), edges)
    return NetworkBoard(world, [placed[state] for state in range(len(world.states))])


def v_heatmap(board: Board, scene: Scene) -> Figure:
    panel = board.v
    known = np.asarray(scene.known.any(axis=1))
    inks = np.where(known, np.array(scene.scale.text_colours)[scene.scale.bins(scene.v)], MUTED).tolist()
    view = CloseUp(panel, _focus(board, panel, scene), board.is_close_up)
    tiles, numbers = _painted(panel, scene.v, known, scene.scale, view)
    arrows, labels = board.policy_marks(scene.greedy, inks)
    selected = panel.outline([] if scene.selected is None else [scene.selected])
    marks = [
        *([] if scene.has_q else _update_marks(board, panel, scene, scene.changed_states)),
        draw.shape("selected", selected, stroke=INK, width=4, dash="dot"),
        *board.agent_marks(scene.agent, scene.path),
    ]
    return view.figure([*tiles, *panel.shapes, *arrows, *marks], [*panel.traces, *labels, *numbers])


def q_heatmap(board: Board, scene: Scene) -> Figure:
    panel = board.q
    view = CloseUp(panel, _focus(board, panel, scene), board.is_close_up)
    tiles, numbers = _painted(panel, scene.q.ravel(), scene.known.ravel(), scene.scale, view)
    marks = _update_marks(board, panel, scene, scene.changed)
    tags, names = name_tags(panel, board.world, _named_states(board, scene))
    return view.figure([*tiles, *panel.shapes, *marks, tags], [*panel.traces, *numbers, names])


def _named_states(board: Board, scene: Scene) -> list[int]:
    """Those that the worked update speaks of, or else the chosen one."""
    width = board.world.legal.shape[1]
    entries = [*scene.changed, *scene.looked_at] if len(scene.changed) == 1 else []
    states = [entry // width for entry in entries] + ([] if scene.selected is None else [scene.selected])
    return list(dict.fromkeys(states))


def _focus(board: Board, panel: Panel, scene: Scene) -> Point:
    """The chosen state; or else the one just updated, the agent's, or the start."""
    if panel is board.q and panel.names_states and scene.changed and scene.selected is None:
        return panel.anchors[panel.entries.index(scene.changed[0])]  # a list's row may be wider than the view
    changed = [entry // board.world.legal.shape[1] for entry in scene.changed[:1]]
    candidates = scene.selected, *changed, *scene.changed_states[:1], scene.agent, board.world.starts[0][0]
    return next(panel.centres[state] for state in candidates if state in panel.centres)


def _update_marks(board: Board, panel: Panel, scene: Scene, changed: Sequence[int]) -> list[Part]:
    bold = 1.0 if board.is_close_up else max(1.0, panel.width / 900, panel.height / 600)
    shades: list[list[int]] = [[] for _ in range(_TRAIL_SHADES)]
    for entry, share in scene.trail.items():
        shades[min(_TRAIL_SHADES - 1, int(share * _TRAIL_SHADES))].append(entry)
    trail = [
        draw.shape("trail", panel.outline(entries), stroke=MARK, width=(1.5 + shade) * bold)
        | {"opacity": (shade + 1.5) / (_TRAIL_SHADES + 0.5)}
        for shade, entries in enumerate(shades)
        if scene.trail
    ]
    outline = panel.outline(changed)
    return [
        *trail,
        draw.shape("looked at", panel.outline(scene.looked_at), stroke=MARK, width=2.5 * bold, dash="dot"),
        draw.shape("changed halo", outline, stroke=LIGHT, width=7 * bold),
        draw.shape("changed", outline, stroke=MARK, width=4 * bold),
    ]


def _painted(panel: Panel, values: Floats, known: Flags, scale: Scale, view: CloseUp) -> tuple[list[Part], list[Part]]:
    """One shape for each colour and one trace for all numbers: the cheapest form to draw."""
    values, known = values[panel.entries], known[panel.entries]
    bins = np.where(known, scale.bins(values), len(scale.colours))
    paths = np.array(panel.paths, object)
    tiles = [
        draw.shape("tiles", "".join(paths[bins == number]), colour)
        for number, colour in enumerate((*scale.colours, UNKNOWN))
    ]
    if not panel.numbered:
        return tiles, []
    shown = np.flatnonzero(known & view.tiles_in_reach()).tolist()
    words = [compact(value) for value in values[shown].tolist()]
    inks = np.array(scale.text_colours)[bins[shown]].tolist()
    sizes = [panel.font * min(1.0, _ROOM_IN_DIGITS / (len(word) - word.count(".") / 2)) for word in words]
    return tiles, [draw.texts("numbers", [panel.anchors[tile] for tile in shown], words, sizes, inks)]
