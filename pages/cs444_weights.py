"""The CS444 worksheet: approximate Q-learning in a corridor, update by update."""

from qcore.hosts.streamlit.pages import show

show("cs444_weights")
