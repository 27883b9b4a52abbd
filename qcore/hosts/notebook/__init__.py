"""Shows a run in Jupyter."""
