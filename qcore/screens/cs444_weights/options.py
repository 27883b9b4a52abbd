"""The CS444 screen's options."""

from qcore import limits
from qcore.learning.settings import TITLES
from qcore.linear.features import KINDS
from qcore.screens.base.options import Choice, Flag, Real, Text, Whole

PAGE = "cs444_weights"
OWN = "own"
_STRATEGIES = ("max-first", "random", "weighted", "epsilon-greedy")
_TABS = {
    "watch": "Watch",
    "check": "Check my answer",
    "policy": "Optimal policy?",
    "train": "Train freely",
    "features": "Feature table",
}

TAB = Choice("c_view", "View", _TABS)
FOR_STUDENTS = Flag("c_student", "For students", False)

CELLS = Whole("c_cells", "Cells", 10, 3, limits.CORRIDOR_CELLS)
START_CELL = Whole("c_start", "Start cell S", 3, 0, limits.CORRIDOR_CELLS - 1)
REWARD_A = Real("c_a", "Reward at A", 0.75, -1e6, 1e6)
REWARD_B = Real("c_b", "Reward at B", 1.0, -1e6, 1e6)
ALPHA = Real("c_alpha", "Rate α", 0.1, 0.0, 10.0)
GAMMA = Real("c_gamma", "Discount γ", 0.9, 0.0, 1.0)
FEATURE_KIND = Choice("c_features", "Features", KINDS | {OWN: "My own table"})
SPLIT = Whole("c_split", "The right half begins at cell", 0, 0, limits.CORRIDOR_CELLS - 1)  # 0: in the middle
OWN_FEATURES = Text("c_table", "The feature table", "")
FIRST_WEIGHTS = Text("c_weights", "First weights", "")
TRIALS = Text("c_trials", "Trials, one a line", "")  # empty: the worksheet's
PROBLEM = (CELLS, START_CELL, REWARD_A, REWARD_B, ALPHA, GAMMA, FEATURE_KIND, SPLIT, FIRST_WEIGHTS, TRIALS)

MOMENT = Whole("c_at", "The position", 0, 0, 2 * limits.TRIAL_ACTIONS)
DRIVING = Flag("c_drive", "Drive", False)

ANSWERS = Text("c_answers", "The answers", "")  # a line for each trial's weights, then one for its Q values

FIRST_SHOWN_CELL = Whole("c_from", "The first cell shown", 0, 0, limits.CORRIDOR_CELLS - 1)

TRAIN_TRIALS = Whole("c_train", "Trials", 500, 1, limits.TRAINING_STEPS // 5)
TRAIN_STRATEGY = Choice("c_strategy", "Exploration", {name: TITLES[name] for name in _STRATEGIES}, "weighted")
TRAIN_K = Real("c_k", "k", 2.0, 0.0, 1e12)
TRAIN_EPSILON = Real("c_epsilon", "ε", 0.1, 0.0, 1.0)
TRAIN_SEED = Whole("c_seed", "Seed", 1, 0, 10**15)
TRAIN_ANYWHERE = Flag("c_anywhere", "Start anywhere", False)
TRAINING = (TRAIN_TRIALS, TRAIN_STRATEGY, TRAIN_K, TRAIN_EPSILON, TRAIN_SEED, TRAIN_ANYWHERE)
