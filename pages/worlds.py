"""Choose, edit, upload or download a world, or replay a trajectory."""

from qcore.hosts.streamlit.pages import show

show("worlds")
