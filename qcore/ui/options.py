"""Every option of every page. The names are those in links, so they must not change."""

from qcore import limits
from qcore.diagram.exercise import TITLES as SHAPE_TITLES
from qcore.experiments.cliff import CLIFF
from qcore.experiments.homework import QUESTIONS
from qcore.experiments.sweep import DEFAULT_RUNS
from qcore.linear.features import KINDS
from qcore.numerals import format_many
from qcore.settings import STRATEGIES, TITLES
from qcore.ui.option_types import OPTIONS, Choice, Flag, Option, Real, Text, Whole
from qcore.worlds.builtin import GRID_FILES

__all__ = ["OPTIONS", "QUESTIONS", "Option"]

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
    {
        "watch": "Watch",
        "check": "Check my answer",
        "policy": "Optimal policy?",
        "train": "Train freely",
        "features": "Feature table",
    },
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

# The state diagram
ARRANGED = Flag("d_arranged", False, about_world=True)
SHOW_TRUTH = Flag("d_truth", False, about_world=True)
HINTS = Whole("d_hints", 0, 0, 3, about_world=True)
GUESS = Choice("d_guess", {"none": "Choose a shape"} | SHAPE_TITLES, about_world=True)
GUESS_ROWS = Whole("d_rows", 0, 0, limits.STATES, about_world=True)
GUESS_COLUMNS = Whole("d_columns", 0, 0, limits.STATES, about_world=True)
DIAGRAM_ASIDE = Choice("d_aside", {"try": "Try it first", "coverage": "Coverage", "table": "Table"})
COLOUR_BY_V = Flag("d_values", True)
SHOW_POLICY = Flag("d_policy", False)
SHOW_MISMOVES = Flag("d_mismoves", False)

# Experiments
EXPERIMENTS = QUESTIONS | {"cliff": CLIFF}
EXPERIMENT = Choice("e_view", {key: question.title for key, question in EXPERIMENTS.items()} | {"sweep": "Free sweep"})
EXPERIMENT_WORLD = Choice("e_world", {"mystery": "The mystery world", "run": "The current world"})
SEEDS = Whole("e_runs", DEFAULT_RUNS, 2, limits.APP_SWEEP_SEEDS)
FIRST_SEED = Whole("e_seed", 0, 0, 10**15)
EXPERIMENT_CAP = Whole("e_cap", 0, 0, limits.MAX_STEPS)  # 0: in proportion to the world's size
GUESS_FIRST = Flag("e_hide", False)
REVEALED = Text("e_shown", "")
SWEEP_STRATEGIES = Text("e_strategies", "max-first random weighted")
SWEEP_METHODS = Text("e_methods", "q-learning")
_PRESETS = {key: question.defaults for key, question in EXPERIMENTS.items()}
_PRESETS["sweep"] = {"epochs": [100], "k": [2], "epsilon": [0.1], "p": [], "alpha": [], "gamma": []}
EXPERIMENT_LISTS = {
    key: {name: Text(f"e_{key}_{name}", format_many(values)) for name, values in lists.items()}
    for key, lists in _PRESETS.items()
}

# Worlds
WORLDS_VIEW = Choice(
    "w_view",
    {"gallery": "Gallery", "editor": "Grid editor", "files": "Upload and download", "replay": "Replay a trajectory"},
)
EDITED_GRID = Text("w_grid", GRID_FILES["starter"].strip())
BRUSH = Choice("w_brush", {"#": "Wall", ".": "Open", "S": "Start", "C": "Cliff", "end": "Terminal"})
BRUSH_REWARD = Real("w_reward", 1.0, -limits.MAGNITUDE, limits.MAGNITUDE)
PASTED_LOG = Text("w_log", "")
REPLAY_HERE = Flag("w_here", False)
