"""The heatmaps of a run and of exact values, as pictures that stand alone."""

from collections.abc import Iterator, Sequence

import numpy as np

from qcore.figures.heatmaps import Scene, board_for, q_heatmap, v_heatmap
from qcore.figures.picture import Drawing, Picture
from qcore.figures.scale import Scale, value_scale
from qcore.figures.scenes import run_scene
from qcore.planning.solution import Solution
from qcore.runs.run import Run
from qcore.worlds.summary import called
from qcore.worlds.world import World

type Headings = tuple[str, str | None]  # V's and Q's. Without the second, there is no Q to show.

VIEWS = {
    "values": ("V, with the greedy actions", "Q, one entry for each action"),
    "visits": ("Visits to each state", "Times each action was taken"),
    "error": ("V minus the exact V", "Q minus the exact Q"),
}


def run_title(run: Run) -> str:
    where = f"step {run.steps:,}, episode {run.last.epoch:,}" if run.last else "before the first step"
    return f"{called(run.world)}: {run.method.title}, {where}"


def run_headings(run: Run, view: str) -> Headings:
    if run.tables and view == "values":
        return "V, from the mean of A and B", "Q, the mean of tables A and B"
    if run.method.learns == "Q" or view == "visits":
        return VIEWS[view]
    return "V, under the policy followed" if view == "values" else VIEWS[view][0], None


def run_picture(run: Run, panels: str = "both", view: str = "values", reveal_map: bool = False) -> Picture:
    if run.world.library is not None:
        return _library_picture(run, panels)
    scene = run_scene(run, run, view)
    return _heatmaps(run_title(run), run.now.world, scene, run_headings(run, view), panels, reveal_map)


def solution_picture(solution: Solution, panels: str, reveal_map: bool) -> Picture:
    # A Solution does not say whether it is exact or after some sweeps, so neither does its title.
    what = "planned values" if solution.chances is None else "a policy's values"
    title = f"{called(solution.world)}: {what}"
    return _planned(title, solution, _spanning([solution]), panels, reveal_map)


def planning_pictures(solution: Solution, steps: Sequence[int], panels: str, reveal_map: bool) -> Iterator[Picture]:
    """Its listed sweeps or policies, of which the first is 1, on one scale."""
    scale = _spanning([solution.steps[0], solution.steps[-1]])
    for number in steps:
        step = solution.steps[number - 1]
        what = "value iteration, sweep" if step.chances is None else "policy iteration, policy"
        yield _planned(f"{called(solution.world)}: {what} {number:,}", step, scale, panels, reveal_map)


def marks_note(scene: Scene, board_note: str) -> str:
    """The same at every step of a run, so that the frames of a GIF have one size."""
    if scene.agent is None:
        return board_note
    return f"Pink marks the agent, its path and the entry just updated; dots mark what the update read. {board_note}"


def _library_picture(run: Run, panels: str) -> Picture:
    """Just the values: the marks of the last step are found by replay, and the usual scale from the world's rules."""
    has_q, known = run.method.learns == "Q", run.world.legal & (run.visits > 0)
    q = run.q if has_q else np.zeros(known.shape)
    greedy = run.world.legal & (q == run.v[:, None]) & has_q
    scene = Scene(run.v, q, known, greedy, value_scale(run.v, q), has_q=has_q)
    title = f"{called(run.world)}: {run.method.title}, step {run.steps:,}"
    return _heatmaps(title, run.world, scene, run_headings(run, "values"), panels, reveal_map=False)


def _planned(title: str, solution: Solution, scale: Scale, panels: str, reveal_map: bool) -> Picture:
    known = solution.world.legal & ~np.isnan(solution.q) & ~np.isnan(solution.values)[:, None]
    arrows = solution.optimal if solution.chances is None else solution.chances > 0
    scene = Scene(np.nan_to_num(solution.values), np.nan_to_num(solution.q), known, arrows & known, scale)
    v_heading, q_heading = VIEWS["values"]
    headings = v_heading if solution.chances is None else "V, with the policy's actions", q_heading
    return _heatmaps(title, solution.world, scene, headings, panels, reveal_map)


def _spanning(solutions: Sequence[Solution]) -> Scale:
    values = np.concatenate([each.values for each in solutions])
    q = np.concatenate([each.q.ravel() for each in solutions])
    return value_scale(np.nan_to_num(values), np.nan_to_num(q), unknown="no value" if np.isnan(q).any() else "")


def _heatmaps(title: str, world: World, scene: Scene, headings: Headings, panels: str, reveal_map: bool) -> Picture:
    board, drawings = board_for(world, reveal_map), []
    if panels != "q":
        drawings.append(Drawing.of(headings[0], v_heatmap(board, scene)))
    if panels != "v" and headings[1] is not None:
        drawings.append(Drawing.of(headings[1], q_heatmap(board, scene)))
    return Picture(title, drawings, scene.scale, marks_note(scene, board.note), board.stacked)
