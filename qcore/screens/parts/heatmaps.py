"""The pair of heatmaps, or the same numbers as a table, and the choosing of a state in them."""

from collections.abc import Mapping

from qcore.figures import svg
from qcore.figures.board import Board
from qcore.figures.drawing import Figure
from qcore.figures.grid_board import CELL
from qcore.figures.heatmaps import Scene, board_for, q_heatmap, v_heatmap
from qcore.figures.list_board import ListBoard
from qcore.screens.base.options import LARGE_TYPE, Choice, Flag, Text
from qcore.screens.base.screen import Action, Event, Figures
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls
from qcore.text.markup import Markup, table, tag
from qcore.text.numerals import short
from qcore.text.typed_numbers import parse_whole

_TABLE_STATES = 100
_LOW_MAP = 2.6 * CELL

PANELS = Choice("panels", "Panels", {"both": "V and Q", "v": "V only", "q": "Q only", "table": "Table"}, about="run")
REVEAL_MAP = Flag("map", "Reveal map", False, about="world")
SELECTED_STATE = Text("state", "The chosen state", "", about="world")
OPTIONS = (PANELS, REVEAL_MAP, SELECTED_STATE)


def current_board(workspace: Workspace) -> Board:
    return board_for(workspace.run.now.world, workspace.get(REVEAL_MAP), workspace.get(LARGE_TYPE))


def selected_state(workspace: Workspace) -> int | None:
    name, states = workspace.get(SELECTED_STATE), workspace.run.world.states
    return states.index(name) if name in states else None


def state_stepper(workspace: Workspace) -> Markup:
    """The keyboard's way to choose a state."""
    chosen = selected_state(workspace) is not None
    return tag(
        "span.toolbar",
        controls.button("Previous", "next-state", "[", -1, "quiet"),
        controls.button("Next", "next-state", "]", 1, "quiet"),
        chosen and controls.button("Close", controls.setting(SELECTED_STATE), "Escape", "", "quiet"),
    )


def pair(
    workspace: Workspace,
    figures: Figures,
    scene: Scene,
    titles: tuple[str, str | None],
    aside: object = None,
    tables: Mapping[str, Scene] | None = None,
) -> Markup:
    """`titles` are V's and Q's. Without the second, there is no Q to show.

    A method's own `tables` stand beside V in place of Q.
    """
    board = current_board(workspace)
    which = _panels_shown(workspace, has_q=titles[1] is not None)
    panels = []
    if which == "table":
        numbers = tag("div.scroll", _table(board, scene, has_q=titles[1] is not None), tabindex=0)
        panels.append(controls.panel(" and ".join(filter(None, titles)), numbers))
    if which in ("both", "v"):
        box = figures.box("v", _v_picture(board, scene, which), f"Heatmap: {titles[0]}", act="click-state:v")
        panels.append(controls.panel(titles[0].partition(",")[0] if board.note else titles[0], box))
    if which == "both" and tables:
        for name, own in tables.items():
            box = figures.box(f"q-{name}", q_heatmap(board, own), f"Heatmap: table {name}", act="click-state:q")
            panels.append(controls.panel(f"Table {name}", box, share=board.q_share))
    elif which in ("both", "q"):
        box = figures.box("q", q_heatmap(board, scene), f"Heatmap: {titles[1]}", act="click-state:q")
        note = None if board.q.numbered else tag("small", " · click a state for its numbers")
        panels.append(controls.panel([titles[1], note], box, share=board.q_share))
    kind = "flat" if board.is_flat and aside and which in ("v", "q") else ""
    maps = tag(f"div.maps.{kind}", tag("div.pair.stacked" if board.stacked else "div.pair", panels), aside)
    return maps + tag("p.small", board.note) if board.note and which != "table" else maps


def _panels_offered(workspace: Workspace, has_q: bool) -> dict[str, str]:
    if not has_q:
        return {PANELS.default: "Heatmap", "table": "Table"}
    board = current_board(workspace)
    if board.is_close_up and board.stacked and board.q.height > _LOW_MAP:
        # One map across the whole width leaves no room for the other.
        return {PANELS.default: "Q", "v": "V", "table": "Table"}
    return dict(PANELS.titles)


def _panels_shown(workspace: Workspace, has_q: bool) -> str:
    chosen = workspace.get(PANELS)
    if chosen == "table":
        return chosen
    if not has_q:
        return "v"
    return "q" if chosen == "both" and "q" not in _panels_offered(workspace, has_q) else chosen


def _v_picture(board: Board, scene: Scene, which: str) -> Figure:
    """Beside Q, which may be enlarged, a map of V stays whole."""
    if which == "v" or isinstance(board, ListBoard):
        return v_heatmap(board, scene)
    return svg.kept_whole(v_heatmap(board_for(board.world, reveal=True), scene))


def display_bar(workspace: Workspace, scene: Scene, *extras: object) -> Markup:
    hidden = workspace.run.world.hidden
    return tag(
        "div.toolbar.display",
        scene.scale.legend(),
        hidden and controls.option_toggle(workspace, REVEAL_MAP),
        extras,
        _panel_choice(workspace, scene),
    )


def _panel_choice(workspace: Workspace, scene: Scene) -> Markup:
    titles, chosen = _panels_offered(workspace, scene.has_q), workspace.get(PANELS)
    chosen = chosen if chosen in titles else PANELS.default
    return controls.select(controls.setting(PANELS), PANELS.label, titles, chosen, title=PANELS.label)


def _table(board: Board, scene: Scene, has_q: bool) -> Markup:
    """A long table shows the stretch around the chosen state, or else around the agent."""
    world = board.world
    centre = scene.selected if scene.selected is not None else scene.agent or 0
    first = centre // _TABLE_STATES * _TABLE_STATES
    shown = range(first, min(first + _TABLE_STATES, len(world.states)))
    names = list(dict.fromkeys(name for state in shown for name in world.actions[state]))
    rows = []
    for state in shown:
        actions = list(enumerate(world.actions[state]))
        cells = {name: short(scene.q[state, a], 6) if scene.known[state, a] else "untried" for a, name in actions}
        best = ", ".join(name for a, name in actions if scene.greedy[state, a])
        heading = world.states[state] + (" (agent)" if state == scene.agent else "")
        rows.append([heading, short(scene.v[state], 6), best, *(cells.get(name, "") for name in names)])
    part = f"{len(shown)} of {len(world.states):,} states; choose another state to see others"
    header = ["State", "V", "Greedy", *names] if has_q else ["State", "V"]
    return table(header, [row[: len(header)] for row in rows], part if len(shown) < len(world.states) else None)


def _click_state(workspace: Workspace, event: Event) -> None:
    board = current_board(workspace)
    panel = board.v if event.subject == "v" else board.q
    clicked = panel.state_at(*event.point(panel.width, panel.height))
    if clicked is None:
        return
    again = clicked == selected_state(workspace)
    workspace.set(SELECTED_STATE, "" if again else workspace.run.world.states[clicked])


def _next_state(workspace: Workspace, event: Event) -> None:
    states, chosen = workspace.run.world.states, selected_state(workspace)
    place = 0 if chosen is None else chosen + parse_whole(event.value, "The shift")
    workspace.set(SELECTED_STATE, states[place % len(states)])


ACTIONS: dict[str, Action] = {"click-state": _click_state, "next-state": _next_state}
