"""Ready lessons, one click each."""
