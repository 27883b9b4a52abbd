"""Watch the state diagram emerge from the shared run's transitions."""

from qcore.hosts.streamlit.pages import show

show("state_diagram")
