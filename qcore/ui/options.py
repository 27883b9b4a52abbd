"""Every option of every page. The names are those in links, so they must not change."""

from qcore import limits
from qcore.linear.features import KINDS
from qcore.settings import STRATEGIES, TITLES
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

# The CS444 corridor
LINEAR_VIEW = Choice(
    "c_view",
    {"watch": "Watch", "check": "Check my answer", "policy": "Optimal policy?", "train": "Train freely", "features": "Feature table"},
)
CELLS = Whole("c_cells", 10, 3, limits.CORRIDOR_CELLS)
START_CELL = Whole("c_start", 3, 0, limits.CORRIDOR_CELLS - 1)
REWARD_A = Real("c_a", 0.75, -1e6, 1e6)
REWARD_B = Real("c_b", 1.0, -1e6, 1e6)
LINEAR_ALPHA = Real("c_alpha", 0.1, 0.0, 10.0)
LINEAR_GAMMA = Real("c_gamma", 0.9, 0.0, 1.0)
FEATURE_KIND = Choice("c_features", KINDS | {"own": "My own table"})
SPLIT = Whole("c_split", 0, 0, limits.CORRIDOR_CELLS - 1)  # 0: in the middle
OWN_FEATURES = Text("c_table", "")
FIRST_WEIGHTS = Text("c_weights", "")
TRIALS = Text("c_trials", "")  # empty: the worksheet's
FRAME = Whole("c_at", 0, 0, limits.TRIAL_ACTIONS)
DRIVING = Flag("c_drive", False)
ANSWERS = Text("c_answers", "")  # a line for each trial's weights, then one for its Q values
TRAIN_TRIALS = Whole("c_train", 500, 1, limits.TRAINING_STEPS // 5)
TRAIN_STRATEGY = Choice("c_strategy", {name: TITLES[name] for name in STRATEGIES}, "weighted")
TRAIN_K = Real("c_k", 2.0, 0.0, 1e12)
TRAIN_EPSILON = Real("c_epsilon", 0.1, 0.0, 1.0)
TRAIN_SEED = Whole("c_seed", 1, 0, 10**15)
TRAIN_ANYWHERE = Flag("c_anywhere", False)
