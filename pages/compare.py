"""Two learners in one world, stepped together."""

from qcore.hosts.streamlit.pages import show

show("compare")
