"""Step value iteration in the shared run's world, on the same heatmaps."""

from functools import partial

import streamlit as st

from qcore.errors import InputError
from qcore.figures.scenes import exact_solution, sweep_scene
from qcore.markup import tag
from qcore.ui import controls, frame, heatmap_view, iteration_view, options, run_sidebar
from qcore.ui.stage import Event, Stage
from qcore.ui.workspace import Workspace

SWEEP_MS = 600


@st.fragment
def player(workspace: Workspace) -> None:
    world, settings = workspace.run.world, workspace.run.settings
    sweeps = workspace.memo(
        "sweeps", (world, settings.gamma, settings.p), lambda: iteration_view.Sweeps(world, settings)
    )

    def move(event: Event) -> None:
        at = min(workspace.get(options.SWEEP), sweeps.last)
        workspace.set(options.SWEEP, controls.move_position(workspace, event, at, sweeps.last))

    stage = Stage(workspace, "iteration")
    stage.handle(partial(heatmap_view.handle_selection, workspace), move)
    sweeps.seek(min(workspace.get(options.SWEEP), sweeps.last))
    chosen = heatmap_view.selected_state(workspace)
    state = sweeps.most_changed if chosen is None else chosen
    scene = sweep_scene(world, settings, sweeps.q, sweeps.at > 0, state if sweeps.at else None)
    exact = exact_solution(world, settings.gamma, settings.p)
    screen = tag(
        "div.screen",
        tag(
            "div.toolbar",
            controls.transport(workspace, sweeps.at, sweeps.last),
            controls.button("To the end", "end", "E", off=sweeps.at == sweeps.last),
            controls.timeline(sweeps.at, sweeps.last, "Sweep ", tag("b.step-count", sweeps.at)),
        ),
        controls.notice_line(workspace, iteration_view.status(sweeps)),
        isinstance(exact, str) and tag("p.problem", exact),
        heatmap_view.heatmaps(stage, workspace, scene, ("V, with the greedy actions", "Q, one entry for each action")),
        heatmap_view.display_bar(workspace, scene, tag("span", "State: "), heatmap_view.state_stepper(workspace)),
        iteration_view.backup(sweeps, state),
    )
    stage.show(screen, tick_ms=SWEEP_MS if workspace.playing else None)


with frame.page("value_iteration") as workspace:
    with st.sidebar:
        run_sidebar.world_settings(workspace)
    if not workspace.run.world.has_model:
        raise InputError(
            "Value iteration needs a world's rules, and a trajectory has none. Choose a world in the sidebar."
        )
    player(workspace)
