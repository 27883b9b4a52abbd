"""Choose, edit, upload or download a world, or replay a trajectory."""
