"""Step value iteration, policy evaluation and policy iteration in the shared run's world."""

from qcore.hosts.streamlit.pages import show

show("value_iteration")
