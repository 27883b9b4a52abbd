"""The pair of heatmaps, or the same numbers as a table, and the choosing of a state in them."""

from qcore.figures.board import Board
from qcore.figures.heatmaps import Scene, board_for, q_heatmap, v_heatmap
from qcore.markup import Markup, table, tag
from qcore.numerals import short
from qcore.ui import controls, options
from qcore.ui.stage import Event, Stage
from qcore.ui.workspace import Workspace

_TABLE_STATES = 100


def current_board(workspace: Workspace) -> Board:
    return board_for(workspace.run.world, workspace.get(options.REVEAL_MAP))


def selected_state(workspace: Workspace) -> int | None:
    name, states = workspace.get(options.SELECTED_STATE), workspace.run.world.states
    return states.index(name) if name in states else None


def handle_selection(workspace: Workspace, event: Event) -> None:
    states, chosen = workspace.run.world.states, selected_state(workspace)
    if event.act in ("click-v", "click-q"):
        board = current_board(workspace)
        panel = board.v if event.act == "click-v" else board.q
        clicked = panel.state_at(*event.point(panel.width, panel.height))
        workspace.set(options.SELECTED_STATE, "" if clicked == chosen else states[clicked])
    elif event.act == "next-state":
        shift = int(event.value)
        workspace.set(options.SELECTED_STATE, states[0 if chosen is None else (chosen + shift) % len(states)])


def state_stepper(workspace: Workspace) -> Markup:
    """The keyboard's way to choose a state."""
    chosen = selected_state(workspace) is not None
    return tag(
        "span.toolbar",
        controls.button("Previous", "next-state", "[", -1, "quiet"),
        controls.button("Next", "next-state", "]", 1, "quiet"),
        chosen and controls.button("Close", f"set:{options.SELECTED_STATE.name}", "Escape", "", "quiet"),
    )


def heatmaps(stage: Stage, workspace: Workspace, scene: Scene, titles: tuple[str, str], aside: object = None) -> Markup:
    board, which = current_board(workspace), workspace.get(options.PANELS)
    panels = []
    if which == "table":
        panels.append(controls.panel(" and ".join(titles), tag("div.scroll", _table(board, scene), tabindex=0)))
    if which in ("both", "v"):
        box = stage.figure("v", v_heatmap(board, scene), f"Heatmap: {titles[0]}", act="click-v")
        panels.append(controls.panel(titles[0].partition(",")[0] if board.note else titles[0], box))
    if which in ("both", "q"):
        box = stage.figure("q", q_heatmap(board, scene), f"Heatmap: {titles[1]}", act="click-q")
        note = None if board.q.numbered else tag("small", " · click a state for its numbers")
        panels.append(controls.panel([titles[1], note], box, share=board.q_share))
    maps = tag("div.maps", tag("div.pair.stacked" if board.stacked else "div.pair", panels), aside)
    return maps + tag("p.small", board.note) if board.note and which != "table" else maps


def display_bar(workspace: Workspace, scene: Scene, *extras: object) -> Markup:
    hidden = workspace.run.world.hidden
    return tag(
        "div.toolbar.display",
        scene.scale.legend(),
        hidden and controls.option_toggle(workspace, options.REVEAL_MAP, "Reveal map"),
        extras,
        controls.option_select(workspace, options.PANELS, "Panels"),
    )


def _table(board: Board, scene: Scene) -> Markup:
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
    return table(["State", "V", "Greedy", *names], rows, part if len(shown) < len(world.states) else None)
