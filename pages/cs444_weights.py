"""The CS444 worksheet: approximate Q-learning in a corridor, update by update."""

import streamlit as st

from qcore.linear import worksheet
from qcore.ui import corridor_player, corridor_setup, corridor_views, frame, options
from qcore.ui.widgets import download, view_switch

with frame.page("cs444_weights") as workspace:
    with st.sidebar:
        corridor_setup.sidebar(workspace)
    view = view_switch(workspace, options.LINEAR_VIEW)
    if view != "watch":
        frame.notices(workspace)
    if view == "features":
        corridor_setup.feature_editor(workspace)
    else:
        problem = corridor_setup.problem_of(workspace)
        views = {
            "watch": st.fragment(corridor_player.play),
            "check": corridor_views.checker,
            "policy": corridor_views.policy_question,
            "train": corridor_views.free_training,
        }
        views[view](workspace, problem)
        worked = corridor_setup.worked_of(workspace, problem)
        with st.sidebar:
            download("All updates (CSV)", "updates.csv", lambda: worksheet.updates_csv(problem, worked))
            download("Worksheet and key", "worksheet.html", lambda: worksheet.worksheet_html(problem, worked))
