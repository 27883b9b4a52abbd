"""The two heatmaps on one colour scale, and the numbers of a state that was clicked in them."""

from dataclasses import replace

from qcore.figures.board import Board
from qcore.figures.heatmaps import Scene, board_for, q_heatmap, v_heatmap
from qcore.figures.scale import Scale, signed_scale
from qcore.figures.scenes import run_scene
from qcore.runs.run import Run
from qcore.screens.base.options import LARGE_TYPE
from qcore.screens.base.screen import Event, Figures
from qcore.screens.base.workspace import Workspace
from qcore.screens.compare import names
from qcore.screens.compare.comparison import LETTERS
from qcore.screens.compare.options import CHOSEN_STATE, REVEAL_MAP, SHOW_Q
from qcore.screens.compare.timeline import PairTimeline
from qcore.screens.parts import controls
from qcore.text.markup import Markup, table, tag
from qcore.text.numerals import short


def scenes_of(workspace: Workspace, runs: list[Run]) -> list[Scene]:
    scenes = [run_scene(run, run, "values", chosen_state(workspace, run)) for run in runs]
    scale = _spanning(scenes[0].scale, scenes[1].scale)
    return [replace(scene, scale=scale) for scene in scenes]


def board_of(workspace: Workspace, run: Run) -> Board:
    return board_for(run.now.world, workspace.get(REVEAL_MAP), workspace.get(LARGE_TYPE))


def heatmap(workspace: Workspace, figures: Figures, place: int, run: Run, scene: Scene, name: str) -> Markup:
    board, symbol = board_of(workspace, run), "Q" if _shows_q(workspace, run) else "V"
    figure = q_heatmap(board, scene) if symbol == "Q" else v_heatmap(board, scene)
    letter = LETTERS[place]
    box = figures.box(letter.lower(), figure, f"Heatmap: {symbol} of {letter}, {name}", act=f"click-state:{place}")
    what = "V; it learns no Q" if workspace.get(SHOW_Q) and symbol == "V" else symbol
    return controls.panel([names.badge(place), " ", name, tag("small", f" · {what}")], box)


def chosen_state(workspace: Workspace, run: Run) -> int | None:
    name = workspace.get(CHOSEN_STATE)
    return run.world.states.index(name) if name in run.world.states else None


def state_numbers(runs: list[Run], state: int) -> Markup:
    world = runs[0].world
    rows = [["V", *(short(run.v[state], 6) for run in runs)]]
    if any(run.method.learns == "Q" for run in runs):
        for action, name in enumerate(world.actions[state]):
            rows.append([f"Q, {name}", *(_q_words(run, state, action) for run in runs)])
    rows.append(["Visits", *(f"{run.visits[state].sum():,}" for run in runs)])
    close = controls.button("Close", controls.setting(CHOSEN_STATE), "Escape", "", "quiet")
    numbers = tag("div.scroll", table(["Entry", names.badge(0), names.badge(1)], rows), tabindex=0)
    return controls.panel([f"State {world.states[state]}", tag("span.toolbar", close)], numbers, kind="aside")


def click_state(workspace: Workspace, event: Event) -> None:
    run = PairTimeline(workspace).runs[event.subject == "1"]
    board = board_of(workspace, run)
    panel = board.q if _shows_q(workspace, run) else board.v
    clicked = panel.state_at(*event.point(panel.width, panel.height))
    if clicked is None:
        return
    closes = clicked == chosen_state(workspace, run)
    workspace.set(CHOSEN_STATE, "" if closes else run.world.states[clicked])


def _shows_q(workspace: Workspace, run: Run) -> bool:
    return workspace.get(SHOW_Q) and run.method.learns == "Q"


def _q_words(run: Run, state: int, action: int) -> str:
    if run.method.learns == "V":
        return "–"
    value = run.q[state, action]
    return short(value, 6) if value or run.visits[state, action] else "untried"


def _spanning(first: Scale, second: Scale) -> Scale:
    if first == second:
        return first
    low = high = 0.0
    # A scale's outermost colours stand for as much as their neighbours do.
    for edges in filter(None, (first.edges, second.edges)):
        if edges[0] < 0:
            low = min(low, 2 * edges[0] - edges[1])
        if edges[-1] > 0:
            high = max(high, 2 * edges[-1] - edges[-2])
    return signed_scale(low, high)
