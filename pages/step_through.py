"""Step a learner, with V and Q as heatmaps and the last update worked out."""

from qcore.hosts.streamlit.pages import show

show("step_through")
