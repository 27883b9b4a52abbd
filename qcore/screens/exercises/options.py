"""The Exercises screen's options."""

from qcore import limits
from qcore.exercises.texts import KEYS, SETTING_KEYS
from qcore.screens.base.options import Choice, Flag, Text, Whole

PAGE = "exercises"
_TABS = {
    "watch": "Watch",
    "check": "Check my answer",
    "features": "Features and policy",
    "hand-out": "Hand out",
    "programs": "Mark programs",
}
_LABELS = {key: key.replace("_", " ").capitalize() for key in KEYS} | {
    key: parameter.label for key, parameter in SETTING_KEYS.items()
}

TAB = Choice("x_view", "View", _TABS)
FOR_STUDENTS = Flag("x_student", "For students", False)

# The keys of an exercise file. Without a prefix, alpha and the like would be those of the shared run.
TEXTS = {key: Text(f"x_{key}", label, "") for key, label in (_LABELS | {"alpha": "Rate α"}).items()}
VERSION = Choice("x_version", "The exercise's version", {"1": "1"})

MOMENT = Whole("x_at", "The position", 0, 0, 2 * limits.TRAINING_STEPS)
HEATMAPS = Flag("x_maps", "Heatmaps", False)
ANSWERS = Text("x_answers", "The answers", "")  # a line for each box
FIRST_SHOWN_STATE = Whole("x_from", "The first state shown", 0, 0, limits.LOG_STATES)
