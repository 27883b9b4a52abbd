"""One update, by name: every number that went into it."""

from dataclasses import dataclass
from typing import NamedTuple


class Option(NamedTuple):
    """An action as the learner saw it at the moment of choosing."""

    action: str
    q: float
    visits: int
    probability: float
    bonus: float = 0.0  # UCB's


class Part(NamedTuple):
    """One term of a target that is a sum: a reward on the way, or an outcome in a model."""

    state: str  # where the reward was earned, or where the outcome leads
    reward: float
    weight: float  # the reward's discount, or the outcome's probability
    value: float | None = None  # of the outcome's state, unless the epoch ends there


@dataclass(frozen=True)
class Update:
    kind: str  # one of ledger.KINDS
    state: str
    action: str | None  # None where the method learns V
    old: float
    new: float
    target: float
    td_error: float
    alpha: float
    visits: int  # the count that α went by
    trace: float
    reward: float  # over all `span` steps, discounted
    span: int
    bonus: float
    terminal: bool  # nothing is looked ahead to
    next_state: str
    next_action: str | None  # if the target looked at one action only
    next_value: float
    parts: tuple[Part, ...] = ()

    @property
    def symbol(self) -> str:
        if self.action is None:
            return "V"
        return {"table A": "A", "table B": "B"}.get(self.kind, "Q")

    @property
    def entry(self) -> str:
        """As in `Q(3, up)`."""
        return f"{self.symbol}({self.state})" if self.action is None else f"{self.symbol}({self.state}, {self.action})"
