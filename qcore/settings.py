"""How a learner is set up. The command, the app, links and saved runs all share this."""

import math
import random
from dataclasses import dataclass
from typing import Any

from qcore import kernel, limits
from qcore.errors import InputError, listed, quoted
from qcore.numerals import require_number, require_whole, short
from qcore.worlds.world import World

STRATEGIES = {
    "max-first": kernel.MAX_FIRST,
    "random": kernel.RANDOM,
    "weighted": kernel.WEIGHTED,
    "epsilon-greedy": kernel.EPSILON_GREEDY,
}
METHODS = {"q-learning": kernel.Q_LEARNING, "sarsa": kernel.SARSA, "expected-sarsa": kernel.EXPECTED_SARSA}
TITLES = {
    "max-first": "Max-first",
    "random": "Random",
    "weighted": "Weighted",
    "epsilon-greedy": "ε-greedy",
    "q-learning": "Q-learning",
    "sarsa": "SARSA",
    "expected-sarsa": "Expected SARSA",
}
DEFAULT_P = 0.1
DEFAULT_EPOCHS = 100


@dataclass(frozen=True)
class Settings:
    """Every field is decided and valid. `for_world` fills in what a user left open."""

    strategy: str = "weighted"
    k: float = 2.0
    epsilon: float = 0.1
    method: str = "q-learning"
    deterministic: bool = True
    p: float = 0.0
    gamma: float = 0.9
    alpha: float | None = None  # None: 1 if deterministic, otherwise 1 / (1 + visits)
    max_steps: int = 1_000_000
    seed: int = 0

    def __post_init__(self) -> None:
        for name, allowed in (("strategy", STRATEGIES), ("method", METHODS)):
            if not isinstance(value := getattr(self, name), str) or value not in allowed:
                raise InputError(f"The {name} must be one of {listed(allowed)}, not {quoted(value)}.")
        if not isinstance(self.deterministic, bool):
            raise InputError(f"deterministic must be true or false, not {quoted(self.deterministic)}.")
        require_number("k", self.k, 0, math.inf, above=True)
        require_number("epsilon", self.epsilon, 0, 1)
        require_number("p", self.p, 0, 1)
        require_number("gamma", self.gamma, 0, 1)
        if self.alpha is not None:
            require_number("alpha", self.alpha, 0, 1, above=True)
        require_whole("The step cap", self.max_steps, 1, limits.MAX_STEPS)
        require_whole("The seed", self.seed, 0, limits.SEED)
        if self.deterministic and self.p > 0:
            raise InputError(f"A deterministic world has p = 0, not {self.p:g}.")

    @classmethod
    def for_world(cls, world: World, /, **given: Any) -> "Settings":
        """Settings from keywords. One that is missing or None takes the world's default or ours."""
        if unknown := given.keys() - cls.__dataclass_fields__.keys():
            raise InputError(
                f"There is no setting {quoted(min(unknown))}. There are {listed(cls.__dataclass_fields__)}."
            )
        chosen = {name: value for name, value in given.items() if value is not None}
        if chosen.get("deterministic") and world.is_random:
            raise InputError(
                f"{world.name} has randomness of its own, so it cannot be made deterministic (-d). "
                "To see what equation 2 does there, set alpha to 1 (--alpha 1)."
            )
        chosen.setdefault("deterministic", not ("p" in chosen or world.p > 0 or world.is_random))
        require_number("p", chosen.setdefault("p", world.p or DEFAULT_P), 0, 1)
        if chosen["deterministic"] or world.is_random or world.script is not None:
            chosen["p"] = 0.0
        if "epsilon" in chosen:
            chosen.setdefault("strategy", "epsilon-greedy")
        chosen.setdefault("gamma", world.gamma)
        chosen.setdefault("seed", new_seed())
        return cls(**chosen)

    @property
    def constant_alpha(self) -> float | None:
        return 1.0 if self.alpha is None and self.deterministic else self.alpha

    @property
    def exploration(self) -> str:
        """The strategy with its parameter, as a title."""
        parameter = {"weighted": f", k = {short(self.k, 12)}", "epsilon-greedy": f", ε = {short(self.epsilon, 12)}"}
        return TITLES[self.strategy] + parameter.get(self.strategy, "")

    def library_of(self, world: World) -> kernel.Library | None:
        return None if world.library is None else world.library(self.deterministic, self.p)

    def rules(self) -> kernel.Rules:
        uniform = self.strategy == "weighted" and self.k == 1
        return kernel.Rules(
            strategy=kernel.RANDOM if uniform else STRATEGIES[self.strategy],
            method=METHODS[self.method],
            log_k=math.log(self.k),
            epsilon=float(self.epsilon) if self.strategy == "epsilon-greedy" else 0.0,
            gamma=float(self.gamma),
            alpha=float(self.constant_alpha or 0),
            max_steps=int(self.max_steps),
        )


def new_seed() -> int:
    """Short enough to read out and type."""
    return random.SystemRandom().randrange(1_000_000)
