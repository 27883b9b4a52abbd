"""Step a learner, with V and Q as heatmaps and the last update worked out."""

from functools import partial

import streamlit as st

from qcore.errors import InputError
from qcore.figures.scenes import run_scene
from qcore.markup import tag
from qcore.ui import controls, frame, heatmap_view, options, run_player, run_records, run_sidebar, step_view
from qcore.ui.stage import Stage
from qcore.ui.workspace import Workspace

TITLES = {
    "values": ("V, with the greedy actions", "Q, one entry for each action"),
    "visits": ("Visits to each state", "Times each action was taken"),
    "error": ("V minus the exact V", "Q minus the exact Q"),
}


@st.fragment
def player(workspace: Workspace) -> None:
    stage = Stage(workspace, "step")
    stage.handle(partial(run_player.handle_run, workspace), partial(heatmap_view.handle_selection, workspace))

    run, holding_back = workspace.run, run_player.is_holding_back(workspace)
    tables = run.copy().back() if holding_back else run
    state = heatmap_view.selected_state(workspace)
    try:
        scene = run_scene(run, tables, workspace.get(options.VIEW), state)
    except InputError as error:
        workspace.complain(str(error))
        workspace.set(options.VIEW, "values")
        scene = run_scene(run, tables, "values", state)
    details = None if state is None else run_records.state_details(stage, workspace, tables, state)

    screen = tag(
        "div.screen",
        run_player.transport(workspace, controls.button("Until the start has a value", "until", "V")),
        tag("div.toolbar", run_player.run_timeline(workspace), step_view.by_hand(workspace)),
        controls.notice_line(workspace, step_view.hint(workspace)),
        heatmap_view.heatmaps(stage, workspace, scene, TITLES[workspace.get(options.VIEW)], details),
        heatmap_view.display_bar(
            workspace,
            scene,
            controls.option_toggle(workspace, options.PREDICT, "Predict", "P"),
            controls.option_select(workspace, options.VIEW, "What the heatmaps show"),
        ),
        step_view.explanation(run, reveal=not holding_back),
    )
    stage.show(
        screen,
        run_records.averages(run),
        run_records.curves(stage, workspace, tables),
        run_records.command_line(run),
        state is None and tag("p.small", "Choose a state by keyboard: ", heatmap_view.state_stepper(workspace)),
        tick_ms=run_player.tick_ms(workspace),
    )


with frame.page("step_through") as workspace:
    with st.sidebar:
        run_sidebar.world_settings(workspace)
        run_sidebar.learner_settings(workspace)
        run_sidebar.save_and_open(workspace)
    player(workspace)
