"""Watch the state diagram emerge from the shared run's transitions."""
