"""The Experiments screen's options."""

from collections.abc import Sequence
from typing import Any

from qcore import limits
from qcore.experiments.catalogue import EXPERIMENTS
from qcore.experiments.question import LISTABLE, list_text
from qcore.learning.settings import PARAMETERS
from qcore.screens.base.options import Choice, Flag, Text, Whole

PAGE = "experiments"
SWEEP = "sweep"
PRESETS = EXPERIMENTS


class _Seeds(Whole):
    """Left empty, it is 0, which stands for the experiment's own number."""

    def format(self, value: object) -> str:
        return str(value or "")

    def parse(self, text: str, called: str) -> int:
        return super().parse(text, called) if text.strip() else 0


TAB = Choice("e_view", "Experiment", {key: preset.title for key, preset in PRESETS.items()} | {SWEEP: "Free sweep"})
WORLD = Choice("e_world", "Experiment in", {"mystery": "The mystery world", "run": "The current world"})
SEEDS = _Seeds("e_runs", "Seeds", 0, 2, limits.APP_SWEEP_SEEDS)
FIRST_SEED = Whole("e_seed", "First seed", 0, 0, 10**15)
STEP_CAP = Whole("e_cap", "Step cap (0: automatic)", 0, 0, limits.MAX_STEPS)
GUESS_FIRST = Flag("e_hide", "Let the class guess first", False)
REVEALED = Text("e_shown", "The revealed experiment", "")
CANCELLED = Flag("e_cancelled", "Cancelled", False)
SHARED = (TAB, SEEDS, FIRST_SEED, GUESS_FIRST, REVEALED, CANCELLED)

# Which run of an answer to open. They change no result, so they stay out of links.
OPENED_SETTING = Text("e_open", "One run of this experiment", "")
RIVAL_SETTING = Text("e_open_rival", "Beside the same seed of", "")
OPENED_SEED = Text("e_open_seed", "Its seed", "")

# The free sweep's names, between spaces
PILLS = {
    "strategy": Text("e_strategies", PARAMETERS["strategy"].label, "max-first random weighted"),
    "method": Text("e_methods", PARAMETERS["method"].label, "q-learning"),
}


_SPELT_OUT = ("epochs", "k", "epsilon")  # a newcomer meets these first


def _lists(experiment: str, defaults: dict[str, Sequence[Any]]) -> dict[str, Text]:
    lists = {}
    for name, values in defaults.items():
        parameter = LISTABLE[name]
        label = parameter.label if name in _SPELT_OUT else parameter.symbol or parameter.label
        if len(label) > 1 and label.isalpha():
            label = label.capitalize()
        lists[name] = Text(f"e_{experiment}_{parameter.key}", label, list_text(name, values))
    return lists


def _sweep_defaults() -> dict[str, Sequence[Any]]:
    defaults: dict[str, Sequence[Any]] = {"epochs": [100], "k": [2], "epsilon": [0.1]}
    for name, parameter in PARAMETERS.items():
        if (parameter.can_be_swept or parameter.group == "method") and name not in PILLS:
            defaults.setdefault(name, [])
    return defaults | {"steps": []}


# For each experiment, its typed lists by the setting's name
LISTS = {key: _lists(key, dict(preset.defaults)) for key, preset in PRESETS.items()}
LISTS[SWEEP] = _lists(SWEEP, _sweep_defaults())
