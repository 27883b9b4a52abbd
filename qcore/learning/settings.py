"""How a learner is set up. The command, the app, links, saved runs and sweeps all follow these declarations."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any

from qcore import limits
from qcore.errors import InputError, listed, quoted
from qcore.learning.exploration import STRATEGIES
from qcore.learning.extensions import extended
from qcore.learning.method import Method
from qcore.learning.methods import METHODS, method_for
from qcore.learning.parameters import (
    Choice,
    Group,
    Kind,
    MethodChoice,
    Number,
    NumberOrWord,
    Numbers,
    Parameter,
    Switch,
    TableOrName,
    Whole,
)
from qcore.learning.schedules import HOMEWORK_RATE, RUNNING_MEAN
from qcore.text.typed_numbers import require_number
from qcore.worlds.world import World

__all__ = ["METHODS", "PARAMETERS", "STRATEGIES", "Settings"]

TITLES = STRATEGIES | {name: method.title for name, method in METHODS.items()}
TABLE = "table"
FEATURE_SETS = {
    TABLE: "None: a table",
    "one-hot": "One-hot",
    "coordinates": "Coordinates",
    "regions": "Regions",
    "distance": "Distance to a goal",
}
DEFAULT_P = 0.1
DEFAULT_EPOCHS = 100

_SHARE = Number(0, 1)
_DECAY = Number(0, 1, above=True, step=0.001)
_SHARED_WEIGHTS_ALPHA = 0.1
_WITHOUT_Q = ("random", "policy")


def _declare(default: Any, label: str, about: str, kind: Kind, group: Group = "more", **details: Any) -> Any:
    return field(default=default, metadata={"declared": Parameter(label, about, kind, group, **details)})


def _no_mismoves(settings: Settings, world: World) -> str:
    if world.script is not None:
        return "a log has its own moves"
    if world.is_random:
        return f"{world.name} has its own probabilities"
    return "a deterministic world (-d) has no mismoves" if settings.deterministic else ""


def _no_choices(settings: Settings, world: World) -> str:
    return "a log has its own actions" if world.script is not None and not settings.learner.reads_chances else ""


def _no_cap(settings: Settings, world: World) -> str:
    return "a log has its own epochs" if world.script is not None else ""


def _no_draws(settings: Settings, world: World) -> str:
    return "nothing is drawn in this replay" if world.script is not None and not settings.learner.draws else ""


def _no_traces(settings: Settings, world: World) -> str:
    return "" if settings.lambda_ else "there are traces only if λ (--lambda) is above 0"


def _no_features(settings: Settings, world: World) -> str:
    return "" if settings.has_features else "only features (--features) have weights"


def _no_table(settings: Settings, world: World) -> str:
    return "features start from their weights (--weights)" if settings.has_features else ""


@dataclass(frozen=True)
class Settings:
    """Every field is decided and valid. `for_world` fills in what a user left open."""

    strategy: str = _declare(
        "weighted", "Exploration", "how actions are chosen", Choice(STRATEGIES), "learner", idle=_no_choices
    )
    k: float = _declare(
        2.0,
        "Greediness k",
        "the base of weighted exploration: an action's chance is in proportion to k^Q",
        Number(0, above=True, step=0.25),
        "learner",
        symbol="k",
        strategy="weighted",
    )
    epsilon: float = _declare(
        0.1,
        "Chance to explore ε",
        "how often ε-greedy explores",
        _SHARE,
        "learner",
        symbol="ε",
        strategy="epsilon-greedy",
    )
    method: str | Method | Callable[..., float] = _declare(
        "q-learning",
        "Method",
        "the update rule",
        MethodChoice({name: method.title for name, method in METHODS.items()}),
        "learner",
        is_fixed=True,
    )
    deterministic: bool = _declare(
        True,
        "Deterministic",
        "moves never go astray, and α is 1",
        Switch(),
        "world",
        idle=lambda settings, world: f"{world.name} has its own probabilities" if world.is_random else "",
    )
    p: float = _declare(0.0, "Mismove p", "the chance of a mismove", _SHARE, "world", symbol="p", idle=_no_mismoves)
    gamma: float = _declare(0.9, "Discount γ", "the discount", _SHARE, "world", symbol="γ")
    alpha: float | str | None = _declare(
        None,
        "Learning rate α",
        f"a constant learning rate; or {RUNNING_MEAN}, the running mean; or {HOMEWORK_RATE}, the homework's",
        NumberOrWord(0, 10, above=True, words=(RUNNING_MEAN, HOMEWORK_RATE)),
        "learner",
        symbol="α",
    )
    max_steps: int = _declare(
        1_000_000, "Most steps in an episode", "cut an epoch short here", Whole(1, limits.MAX_STEPS), idle=_no_cap
    )
    seed: int = _declare(0, "Seed", "repeat a run exactly", Whole(0, limits.SEED), idle=_no_draws, is_fixed=True)
    ucb: float = _declare(
        2.0,
        "Bonus weight C",
        "explore by Q + C·√(ln N(s) / N(s, a)), untried actions first",
        Number(0, limits.MAGNITUDE, step=0.25),
        "learner",
        symbol="C",
        strategy="ucb",
    )
    policy: str = _declare(
        "random",
        "Policy",
        "follow a fixed policy",
        TableOrName({"random": "random", "optimal": "optimal"}, "state,action and perhaps probability"),
        "learner",
        strategy="policy",
    )
    n_step: int | None = _declare(
        None,
        "Steps n",
        "sum this many rewards before looking ahead",
        Whole(1, 100_000),
        "method",
        symbol="n",
        usual=1,
        is_fixed=True,
    )
    lambda_: float | None = _declare(
        None, "Trace decay λ", "how slowly traces fade", _SHARE, "method", symbol="λ", usual=0.0, is_fixed=True
    )
    traces: str | None = _declare(
        None,
        "Traces",
        "what a second visit does to a trace",
        Choice({"accumulating": "accumulating", "replacing": "replacing"}),
        "method",
        usual="accumulating",
        idle=_no_traces,
    )
    every_visit: bool | None = _declare(
        None, "Every visit", "count every visit in an epoch, not just the first", Switch(), "method", usual=False
    )
    planning: int | None = _declare(
        None, "Planning updates", "imagined updates a step", Whole(0, 100_000), "method", symbol="planning", usual=5
    )
    kappa: float | None = _declare(
        None,
        "Bonus weight κ",
        "plan as if an action untried for τ steps paid κ·√τ more",
        Number(0, limits.MAGNITUDE, step=0.0005),
        "method",
        symbol="κ",
        usual=0.001,
    )
    theta: float | None = _declare(
        None,
        "Threshold θ",
        "queue an update only if its TD error is larger than this",
        Number(0, limits.MAGNITUDE, step=0.0001),
        "method",
        symbol="θ",
        usual=0.0001,
    )
    alpha_decay: float = _declare(1.0, "α decay", "multiply α by this after each epoch", _DECAY)
    epsilon_decay: float = _declare(
        1.0, "ε decay", "multiply ε by this after each epoch", _DECAY, strategy="epsilon-greedy"
    )
    q0: float | str = _declare(
        0.0,
        "First values",
        "the values before any learning",
        TableOrName({}, "state,action,q or state,v", takes_number=True),
        idle=_no_table,
        is_fixed=True,
    )
    features: str = _declare(
        TABLE,
        "Features",
        "learn a weight for each feature, instead of a table",
        TableOrName(FEATURE_SETS, "state, action and a column for each feature"),
        is_fixed=True,
    )
    weights: tuple[float, ...] = _declare(
        (), "First weights", "the weights before any learning", Numbers(), idle=_no_features, is_fixed=True
    )
    # Version 1 drew SARSA's next action even in a log. Only its migration sets this.
    draws_in_logs: bool = _declare(False, "Draws in logs", "", Switch(), is_fixed=True, is_offered=False)

    def __post_init__(self) -> None:
        method = _checked_method(self.method)
        if not self.has_features and not isinstance(self.alpha, str | None):
            # Only small features call for more.
            require_number("alpha", self.alpha, 0, 1, above=True)
        for name, parameter in PARAMETERS.items():
            value = getattr(self, name)
            if not takes(method, name):
                _require_unused(method, parameter, value)
                object.__setattr__(self, name, _DEFAULTS[name])
            elif value is not None or _DEFAULTS[name] is not None:
                object.__setattr__(self, name, parameter.kind.checked(value, parameter.key))
            else:
                object.__setattr__(self, name, parameter.usual)
        self._refuse_senseless(method)

    def _refuse_senseless(self, method: Method) -> None:
        if self.deterministic and self.p > 0:
            raise InputError(f"A deterministic world has p = 0, not {self.p:g}.")
        if method.learns == "V" and self.strategy not in _WITHOUT_Q:
            raise InputError(
                f"{method.title} learns V, so it has no Q values for {TITLES[self.strategy]} exploration to go by. "
                "Give it a policy to follow (--policy)."
            )
        if self.lambda_ and (self.n_step or 1) > 1:
            raise InputError("n steps (--n-step) and traces (--lambda) are two ways to look further. Choose one.")
        if self.has_features and self.lambda_ and self.traces == "replacing":
            raise InputError("Replacing traces (--traces) are defined for a table, not for features (--features).")
        if self.has_features and self.q0 != 0:
            raise InputError("Features (--features) start from their weights (--weights), not from --q0.")
        if self.weights and not self.has_features:
            raise InputError("First weights (--weights) need features (--features). A table starts from --q0.")

    @classmethod
    def for_world(cls, world: World, /, **given: Any) -> Settings:
        """Settings from keywords. One that is missing or None takes the world's default or ours."""
        chosen = {parameter_named(name).name: value for name, value in given.items() if value is not None}
        if chosen.get("deterministic") and world.is_random:
            raise InputError(
                f"{world.name} has randomness of its own, so it cannot be made deterministic (-d). "
                "To see what equation 2 does there, set alpha to 1 (--alpha 1)."
            )
        method = _checked_method(chosen.get("method", cls.method))
        _choose_strategy(chosen)
        _follow_suggestions(chosen, world, method)
        _choose_strategy(chosen)
        chosen.setdefault("strategy", "policy" if method.learns == "V" else cls.strategy)
        chosen.setdefault("deterministic", not ("p" in chosen or world.p > 0 or world.is_random))
        _SHARE.checked(chosen.setdefault("p", world.p or DEFAULT_P), "p")
        if chosen["deterministic"] or world.is_random or world.script is not None:
            chosen["p"] = 0.0
        chosen.setdefault("gamma", world.gamma)
        chosen.setdefault("max_steps", world.step_cap)
        chosen.setdefault("seed", new_seed())
        return cls(**chosen)

    def changed(self, world: World, /, **changes: Any) -> Settings:
        """These settings with some changed. What the change leaves without meaning goes back to its default."""
        changes = {parameter_named(name).name: value for name, value in changes.items()}
        _choose_strategy(changes)
        kept = dict(vars(self))
        method = _checked_method(changes.get("method") or self.method)
        dropped = [name for name in kept if not takes(method, name)]
        if method.learns != self.learner.learns:
            dropped += ["q0"] if isinstance(self.q0, str) else []
            dropped += ["features", "weights"]
            if self.strategy != "policy" or self.policy == "random":
                dropped += ["strategy"]
                dropped += [name for name, parameter in PARAMETERS.items() if parameter.strategy]
        if "features" in changes or "features" in dropped:
            dropped += ["weights", "q0"] if changes.get("features", TABLE) != TABLE else ["weights"]
        if changes.get("lambda_") and "n_step" not in changes:
            dropped += ["n_step"]
        if (changes.get("n_step") or 1) > 1 and "lambda_" not in changes:
            dropped += ["lambda_"]
        if "deterministic" in changes and changes["deterministic"] != self.deterministic:
            dropped += ["p"]
        if "p" in changes:
            dropped += ["deterministic"]
        return self.for_world(world, **{name: kept[name] for name in kept if name not in dropped} | changes)

    def why_idle(self, name: str, world: World) -> str:
        """Why a setting has no effect here; empty if it has one."""
        parameter, method = PARAMETERS[name], self.learner
        if not takes(method, name):
            return f"{method.title} does not use it"
        if parameter.strategy and (reason := self.why_idle("strategy", world)):
            return reason
        if parameter.strategy not in ("", self.strategy):
            return f"only {STRATEGIES[parameter.strategy]} exploration uses it"
        return parameter.idle(self, world) if parameter.idle else ""

    def on_offer(self, world: World) -> dict[Group, list[Parameter]]:
        """The settings that have an effect, by where their controls go. The usual method's own are under "more"."""
        groups: dict[Group, list[Parameter]] = {"world": [], "learner": [], "method": [], "more": []}
        is_aside = self.method == Settings.method and not self.lambda_
        exploration_first = sorted(PARAMETERS.values(), key=lambda each: not (each.strategy or each.name == "strategy"))
        for parameter in exploration_first:
            if parameter.is_offered and not self.why_idle(parameter.name, world):
                groups["more" if parameter.group == "method" and is_aside else parameter.group].append(parameter)
        return groups

    def without_idle(self, world: World) -> Settings:
        """The same learner, with the defaults for the strategies that it does not follow."""
        idle = [name for name, parameter in PARAMETERS.items() if parameter.strategy and self.why_idle(name, world)]
        unused: dict[str, Any] = {name: _DEFAULTS[name] for name in idle if getattr(self, name) != _DEFAULTS[name]}
        if not self.lambda_ and self.traces not in (None, PARAMETERS["traces"].usual):
            unused["traces"] = None
        return replace(self, **unused) if unused else self

    def as_given(self, world: World) -> dict[str, Any]:
        """The seed, and what else `for_world` needs to be told to arrive at these settings."""
        names = {"seed", "method"}
        while True:
            found = self.for_world(world, **{name: getattr(self, name) for name in names})
            missing = {name for name in PARAMETERS if getattr(found, name) != getattr(self, name)} - names
            if not missing:
                break
            # These two decide which values the others may have, so they go in first.
            names |= missing & {"features", "strategy"} or missing
        if self.method == Settings.method:
            names.remove("method")
        return {name: getattr(self, name) for name in PARAMETERS if name in names}

    def to_json(self, world: World | None = None) -> dict[str, Any]:
        """The homework's settings, whichever others are in use, and any that the world would set otherwise."""
        always = [*_ALWAYS_SAVED, *(world.suggested if world else ())]
        document = {
            parameter.key: getattr(self, name)
            for name, parameter in PARAMETERS.items()
            if name in always or getattr(self, name) not in (getattr(_USUAL, name), None)
        }
        return document | {"method": self.learner.name}

    @property
    def learner(self) -> Method:
        """The method, with n steps or traces if they are asked for."""
        return extended(method_for(self.method), self.n_step, bool(self.lambda_))

    @property
    def has_features(self) -> bool:
        return self.features != TABLE

    @property
    def is_plain_q_learning(self) -> bool:
        """The homework's rule: one step at a time, in a table."""
        return self.learner.title == "Q-learning" and not self.has_features

    @property
    def evaluated_policy(self) -> str | None:
        """The policy whose values are learned. None where the method is after the optimal ones."""
        if self.learner.learns != "V":
            return None
        return self.policy if self.strategy == "policy" else "random"

    @property
    def rate(self) -> float | str:
        """α as a constant, or the name of its schedule."""
        if self.alpha is not None:
            return self.alpha
        if self.features not in (TABLE, "one-hot"):
            return _SHARED_WEIGHTS_ALPHA  # at 1, one update would overshoot for every state that shares a weight
        return self.learner.usual_rate or (1.0 if self.deterministic else HOMEWORK_RATE)

    @property
    def exploration(self) -> str:
        """The strategy with its parameter, as a title."""
        if self.strategy == "policy":
            return f"{PARAMETERS['policy'].kind.title(self.policy).replace('own table', 'own').capitalize()} policy"
        own = [p for p in PARAMETERS.values() if p.strategy == self.strategy and p.group == "learner"]
        return ", ".join([TITLES[self.strategy], *(p.phrase(getattr(self, p.name)) for p in own)])


PARAMETERS: dict[str, Parameter] = {
    each.name: replace(each.metadata["declared"], name=each.name) for each in fields(Settings)
}
_DEFAULTS = {each.name: each.default for each in fields(Settings)}
_ALWAYS_SAVED = list(PARAMETERS)[: list(PARAMETERS).index("seed") + 1]


def parameter_named(name: str) -> Parameter:
    """By its field's name, its key or its flag."""
    if name in PARAMETERS:
        return PARAMETERS[name]
    key = name.strip().lower().lstrip("-").replace("-", "_").removesuffix("_")
    for parameter in PARAMETERS.values():
        if parameter.key == key:
            return parameter
    offered = [parameter.key for parameter in PARAMETERS.values() if parameter.is_offered]
    raise InputError(f"There is no setting {quoted(name)}. There are {listed(offered, len(offered))}.")


def takes(method: Method, name: str) -> bool:
    return name in method.parameters if PARAMETERS[name].group == "method" else name not in method.refuses


def new_seed() -> int:
    """Short enough to read out and type."""
    return random.SystemRandom().randrange(1_000_000)


def _checked_method(choice: object) -> Method:
    return method_for(PARAMETERS["method"].kind.checked(choice, "The method"))


def _require_unused(method: Method, parameter: Parameter, value: object) -> None:
    # The usual method's own values pass, so that `dataclasses.replace` can swap it for any other.
    is_leftover = parameter.name in method_for(Settings.method).parameters and value == parameter.usual
    if value != _DEFAULTS[parameter.name] and not is_leftover:
        users = [name for name, other in METHODS.items() if takes(other, parameter.name)]
        raise InputError(f"{parameter.flag} has no meaning for {method.name}. It goes with {listed(users)}.")


def _choose_strategy(chosen: dict[str, Any]) -> None:
    implied = [PARAMETERS[name].strategy for name in PARAMETERS if chosen.get(name) is not None]
    # k comes last: it is given beside ε more often than it is meant to overrule it.
    for strategy in sorted(filter(None, implied), key=lambda strategy: strategy == Settings.strategy):
        chosen.setdefault("strategy", strategy)


def _follow_suggestions(chosen: dict[str, Any], world: World, method: Method) -> None:
    """Some worlds are examples of one set-up, which they bring along."""
    suggested = dict(world.suggested)
    if "features" in chosen or "q0" in chosen or method.learns == "V" or not takes(method, "features"):
        suggested.pop("features", None)
        suggested.pop("weights", None)
    for name, text in suggested.items():
        if takes(method, name) and PARAMETERS[name].strategy in ("", chosen.get("strategy", PARAMETERS[name].strategy)):
            chosen.setdefault(name, PARAMETERS[name].parse(text))


_USUAL = Settings()
