"""The CS444 worksheet: approximate Q-learning in a corridor, update by update."""
