"""Any course's question: its episodes worked, an answer checked, a sheet and a key."""

from qcore.hosts.streamlit.pages import show

show("exercises")
