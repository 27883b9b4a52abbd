"""One step's record: a transition and its updates, with every number that went into them."""

from dataclasses import dataclass

from qcore.learning.settings import Settings
from qcore.learning.update import Option, Update

__all__ = ["Option", "Step"]


@dataclass(frozen=True)
class Step:
    number: int  # the first step is 1
    epoch: int  # the first epoch is 1
    state: str
    options: tuple[Option, ...]
    action: str
    forced: bool
    scripted: bool  # the action was read from a log
    next_state: str
    reward: float
    slipped: bool
    fell: bool  # off a cliff
    usual_state: str | None  # where the action leads without a slip, if the world says
    terminal: bool
    truncated: bool
    next_options: tuple[Option, ...]  # in the next state, before any update; none if terminal
    next_action: str | None  # if it has been chosen already, as by SARSA
    updates: tuple[Update, ...]  # the first thousand or so
    update_count: int
    epsilon: float  # what decay has left of it
    weights_before: tuple[float, ...]  # none without features
    weights: tuple[float, ...]
    settings: Settings

    # These are the first update's, and None if the step made none.

    @property
    def next_value(self) -> float | None:
        return self.updates[0].next_value if self.updates else None

    @property
    def target(self) -> float | None:
        return self.updates[0].target if self.updates else None

    @property
    def visits(self) -> int | None:
        return self.updates[0].visits if self.updates else None

    @property
    def alpha(self) -> float | None:
        return self.updates[0].alpha if self.updates else None

    @property
    def old_q(self) -> float | None:
        return self.updates[0].old if self.updates else None

    @property
    def new_q(self) -> float | None:
        return self.updates[0].new if self.updates else None

    @property
    def td_error(self) -> float | None:
        return self.updates[0].td_error if self.updates else None

    def __str__(self) -> str:
        from qcore.runs.explain import step_text

        return step_text(self)

    def _repr_html_(self) -> str:
        from qcore.runs.explain import notebook_html

        return notebook_html(self)
