"""A learner over time: stepping, seeking, saving and repeating it."""
