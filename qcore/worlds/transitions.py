"""The columns of a row of transitions, as a log holds them and a run records them."""

STATE, ACTION, NEXT_STATE, REWARD, TERMINAL, TRUNCATED, EPOCH, TRANSITION_COLUMNS = range(8)
