"""A reader, and often a writer, for each form that a world comes in."""
