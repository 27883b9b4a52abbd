"""The homework's experiments, the cliff and a free sweep, each over many seeds."""

from qcore.hosts.streamlit.pages import show

show("experiments")
