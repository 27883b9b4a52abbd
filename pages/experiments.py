"""The homework's experiments, the cliff and a free sweep, each over many seeds."""

import streamlit as st

from qcore.markup import tag
from qcore.ui import experiment_view, frame, options
from qcore.ui.widgets import prose, view_switch

with frame.page("experiments") as workspace:
    key = view_switch(workspace, options.EXPERIMENT)
    with st.sidebar:
        experiment_view.sidebar(workspace, key)
    frame.notices(workspace)
    question = options.EXPERIMENTS.get(key)
    prose(
        tag(
            "h3",
            question.text if question else "Every combination of the values in the sidebar. Lists look like 1, 2, 5.",
        )
    )
    answer = experiment_view.answer_for(workspace, key)
    if answer and experiment_view.show(workspace, key, answer):
        experiment_view.follow_ups(workspace, key, answer)
