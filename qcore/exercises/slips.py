"""The usual slips: what each is called, where it can happen, and the settings that it amounts to."""

from collections.abc import Collection
from dataclasses import replace
from enum import Enum
from itertools import combinations
from typing import Any

from qcore.learning.schedules import HOMEWORK_RATE, RUNNING_MEAN
from qcore.learning.settings import Settings, takes


class Slip(Enum):
    """Each value says what was done, and what is right. None holds a number of the answer."""

    RECOMPUTED_ERROR = "the TD error was recomputed between weights. Work it out once, then move all weights by it"
    PAST_THE_EXIT = "the update bootstrapped past the end. Nothing follows it, so the target is the reward alone"
    PAID_ON_ENTERING = "an exit's reward was paid on entering its state. It is paid for the action taken there"
    PAID_ON_ENTERING_THEN_EXIT = (
        "an exit's reward was paid on entering its state, and the exit then paid nothing. "
        "It is paid for the action taken there"
    )
    WEIGHTS_RESET = "the {values} were reset between {episode}s. They carry over"
    SAME_START = "every {episode} was started where the first one starts. Each has a start of its own"
    NO_BIAS = "the bias was left out. Its feature is never 0, so it is in every value and moves at every update"
    NO_DISCOUNT = "the discount was left out. The next value is multiplied by γ"
    NEXT_ACTION = "the max was replaced by the next action taken. That is SARSA; Q-learning takes the best action"
    MAX_FOR_NEXT_ACTION = "the target took the max over the next actions. That is Q-learning, not {method}"
    NO_ALPHA = "α was left out, so each update went the whole way to its target"
    SWAPPED_ALPHA = "α and 1 − α were swapped. α is the share of the target, and 1 − α that of the old value"
    FIRST_ALPHA_ONE = "α was 1/n, so that the first α is 1. Here α is {alpha}"
    FIRST_ALPHA_HALF = "α was 1/(1 + n), so that the first α is 1/2. Here α is {alpha}"
    FIRST_VALUES_IGNORED = "the {values} were started from 0. They start from those that are given"
    OLD_NOT_SUBTRACTED = "the old value was not subtracted. α multiplies the target minus the old value"
    DISCOUNTED_REWARD = "the reward was discounted too. γ multiplies only what comes after the reward"
    NO_LOOK_AHEAD = "the target was the reward alone. Until the end, it also counts what follows"
    OWN_STATE = "the target looked at the state that was left. It looks at the next state"
    TRIED_ONLY = "the max was over the actions tried so far. Untried ones count too, at their first values"
    ILLEGAL_ACTIONS = "the max took in illegal actions, which the next state does not have. Only its own count"
    STALE_VALUES = "the targets used the {values} from the start of the {episode}. Each uses the latest ones"
    INTO_NEXT_EPISODE = (
        "the last update looked past the end, at the start of the next {episode}. Its target is the reward alone"
    )
    CUT_AS_END = "a step after which the {episode} merely breaks off was taken for an end. It still looks ahead"
    FEATURE_LEFT_OUT = "each active weight moved by α · δ alone. The change is multiplied by the weight's feature"
    EVERY_VISIT = "every visit was counted. Here only the first visit in each {episode} counts"
    FIRST_VISIT = "only the first visit in each {episode} was counted. Here every visit counts"
    OTHER_TRACES = "the other kind of trace was used. Here traces are {traces}"
    UNCUT_TRACES = "the traces were kept after an action that was not greedy. Watkins's Q(λ) cuts them there"
    ONE_STEP = "each update looked just one step ahead. {method} reaches further"
    # Only a program's log can show these three.
    LOGGED_BEFORE = "q was written before the update. It should hold the value after it"
    WRONG_GAMMA = "γ was {fitted}. Here it is {gamma}"
    WRONG_ALPHA = "α was {fitted}. Here it is {alpha}"


type Slips = tuple[Slip, ...]

FITTED = {Slip.WRONG_ALPHA: "alpha", Slip.WRONG_GAMMA: "gamma"}  # the setting that is fitted to a log for each

# Each pair of a group changes the same thing, so nobody makes both.
_RIVALS = (
    {Slip.NO_ALPHA, Slip.SWAPPED_ALPHA, Slip.FIRST_ALPHA_ONE, Slip.FIRST_ALPHA_HALF, Slip.WRONG_ALPHA},
    {Slip.NO_DISCOUNT, Slip.NO_LOOK_AHEAD, Slip.WRONG_GAMMA},
    {Slip.PAID_ON_ENTERING, Slip.PAID_ON_ENTERING_THEN_EXIT},
    {Slip.PAST_THE_EXIT, Slip.INTO_NEXT_EPISODE},
    {Slip.NEXT_ACTION, Slip.TRIED_ONLY, Slip.ILLEGAL_ACTIONS},
    {Slip.RECOMPUTED_ERROR, Slip.OLD_NOT_SUBTRACTED, Slip.FEATURE_LEFT_OUT},
    {Slip.ONE_STEP, Slip.OTHER_TRACES, Slip.UNCUT_TRACES},
)
_MAXIMISING = ("q-learning", "dyna-q", "dyna-q-plus", "prioritized-sweeping")
_WITH_OWN_TABLES = ("double-q", "model-based")


def possible_slips(settings: Settings) -> list[Slip]:
    """Those that have a meaning under these settings, whatever the episodes."""
    method = settings.learner
    has_alpha, has_features = takes(method, "alpha"), settings.has_features
    moves_its_values = method.name not in _WITH_OWN_TABLES
    is_monte_carlo = takes(method, "every_visit")
    looks_ahead = moves_its_values and not is_monte_carlo
    goes_step_by_step = not is_monte_carlo and method.name != "model-based"
    maximises = method.name in _MAXIMISING
    reaches_further = bool(settings.lambda_) or (settings.n_step or 1) > 1
    conditions = {
        Slip.RECOMPUTED_ERROR: has_features and looks_ahead and not reaches_further,
        Slip.PAST_THE_EXIT: goes_step_by_step,
        Slip.PAID_ON_ENTERING: True,
        Slip.PAID_ON_ENTERING_THEN_EXIT: True,
        Slip.WEIGHTS_RESET: moves_its_values,
        Slip.NO_BIAS: has_features,
        Slip.NO_DISCOUNT: settings.gamma != 1,
        Slip.NEXT_ACTION: maximises,
        Slip.MAX_FOR_NEXT_ACTION: method.name in ("sarsa", "expected-sarsa"),
        Slip.NO_ALPHA: has_alpha and settings.rate != 1,
        Slip.SWAPPED_ALPHA: has_alpha and settings.rate not in (0.5, 1),
        Slip.FIRST_ALPHA_ONE: has_alpha and settings.rate != RUNNING_MEAN,
        Slip.FIRST_ALPHA_HALF: has_alpha and settings.rate != HOMEWORK_RATE,
        Slip.FIRST_VALUES_IGNORED: settings.q0 != 0 or any(settings.weights),
        Slip.OLD_NOT_SUBTRACTED: moves_its_values and not settings.lambda_,
        Slip.DISCOUNTED_REWARD: settings.gamma != 1,
        Slip.NO_LOOK_AHEAD: settings.gamma != 0,
        Slip.OWN_STATE: looks_ahead,
        Slip.TRIED_ONLY: maximises,
        Slip.ILLEGAL_ACTIONS: maximises and not has_features,
        Slip.STALE_VALUES: looks_ahead,
        Slip.INTO_NEXT_EPISODE: goes_step_by_step,
        Slip.CUT_AS_END: not is_monte_carlo,
        Slip.FEATURE_LEFT_OUT: has_features,
        Slip.EVERY_VISIT: is_monte_carlo and not settings.every_visit,
        Slip.FIRST_VISIT: bool(settings.every_visit),
        Slip.OTHER_TRACES: bool(settings.lambda_) and not has_features,
        Slip.UNCUT_TRACES: bool(settings.lambda_) and maximises,
        Slip.ONE_STEP: reaches_further,
    }
    return [slip for slip, is_possible in conditions.items() if is_possible]


def can_go_together(*slips: Slip) -> bool:
    return all(len(rivals.intersection(slips)) < 2 for rivals in _RIVALS)


def pairs_of(slips: Collection[Slip]) -> list[Slips]:
    return [pair for pair in combinations(slips, 2) if can_go_together(*pair)]


def misread_settings(settings: Settings, slips: Slips) -> Settings:
    """What is left of the slips after this is a twist in the rule."""
    other_traces = "accumulating" if settings.traces == "replacing" else "replacing"
    changes: dict[Slip, dict[str, Any]] = {
        Slip.NO_DISCOUNT: {"gamma": 1.0},
        Slip.NO_LOOK_AHEAD: {"gamma": 0.0},
        Slip.NO_ALPHA: {"alpha": 1.0, "alpha_decay": 1.0},
        Slip.FIRST_ALPHA_ONE: {"alpha": RUNNING_MEAN},
        Slip.FIRST_ALPHA_HALF: {"alpha": HOMEWORK_RATE},
        Slip.FIRST_VALUES_IGNORED: {"q0": 0.0, "weights": ()},
        Slip.EVERY_VISIT: {"every_visit": True},
        Slip.FIRST_VISIT: {"every_visit": False},
        Slip.OTHER_TRACES: {"traces": other_traces},
        Slip.ONE_STEP: {"lambda_": None, "n_step": None},
    }
    for slip in slips:
        if slip in changes:
            settings = replace(settings, **changes[slip])
    return settings


def slip_sentence(slip: Slip, settings: Settings, episode: str = "episode", fitted: float = 0.0) -> str:
    rate = settings.rate
    return slip.value.format(
        values="weights" if settings.has_features else "values",
        episode=episode,
        method=settings.learner.title,
        alpha=rate if isinstance(rate, str) else f"{rate:g}",
        gamma=f"{settings.gamma:g}",
        traces=settings.traces,
        fitted=f"{fitted:g}",
    )
