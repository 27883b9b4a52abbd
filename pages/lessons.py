"""Ready lessons, one click each."""

from qcore.hosts.streamlit.pages import show

show("lessons")
