"""Every option of every page. The names are those in links, so they must not change."""

from qcore.ui.option_types import OPTIONS, Choice, Flag, Option, Real, Text, Whole

__all__ = ["OPTIONS", "Option"]

LARGE_TYPE = Flag("large", False)
LESSON = Text("lesson", "", about_world=True)

# Stepping a run
SPEED = Choice("speed", {str(rate): f"{rate:,} / s" for rate in (1, 2, 5, 10, 30, 100, 1000)}, "5")
MANY_EPOCHS = Whole("epochs", 10, 1, 10_000_000)
VIEW = Choice("view", {"values": "Values", "visits": "Visit counts", "error": "Error"})
PANELS = Choice("panels", {"both": "V and Q", "v": "V only", "q": "Q only", "table": "Table"})
PREDICT = Flag("predict", False)
HELD_BACK = Whole("held", 0, 0, 2**62, about_world=True)  # the step whose result is not yet revealed
REVEAL_MAP = Flag("map", False, about_world=True)
SELECTED_STATE = Text("state", "", about_world=True)
SWEEP = Whole("sweep", 0, 0, 1000, about_world=True)
