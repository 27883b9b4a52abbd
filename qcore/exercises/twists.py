"""Stand-ins for the parts of a rule, each of which can go wrong: the look ahead, the change of a value, and α."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from qcore.exercises.slips import Slip, Slips
from qcore.learning.agent import Agent
from qcore.learning.equations import td_target, weight_change
from qcore.learning.ledger import Ahead, one_step
from qcore.learning.method import LookingRule
from qcore.learning.schedules import Schedule
from qcore.learning.values import Linear, Values
from qcore.worlds.environments import NO_ACTION, UNKNOWN_ACTION, Transition

LOOKING_SLIPS = {
    Slip.RECOMPUTED_ERROR,
    Slip.PAST_THE_EXIT,
    Slip.NEXT_ACTION,
    Slip.MAX_FOR_NEXT_ACTION,
    Slip.OWN_STATE,
    Slip.TRIED_ONLY,
    Slip.ILLEGAL_ACTIONS,
    Slip.STALE_VALUES,
}
CHANGING_SLIPS = {Slip.RECOMPUTED_ERROR, Slip.OLD_NOT_SUBTRACTED, Slip.FEATURE_LEFT_OUT}


class Rounding(NamedTuple):
    """What someone does to each new value before going on."""

    places: int
    cuts_off: bool = False

    def of(self, value: float) -> float:
        """A half goes away from 0, as on paper."""
        units = abs(value) * 10**self.places + (1e-7 if self.cuts_off else 0.5 + 1e-7)
        return math.copysign(math.floor(units) / 10**self.places, value)


class SwappedSchedule(NamedTuple):
    schedule: Schedule

    def alpha(self, count: int) -> float:
        return 1 - self.schedule.alpha(count)


class TwistedValues:
    """Reads as the values do, but changes them wrongly."""

    def __init__(self, values: Values, slips: Slips, rounding: Rounding | None) -> None:
        self.values, self.slips, self.rounding = values, slips, rounding
        self.of, self.best = values.of, values.best
        self.fresh_target: Callable[[], float] | None = None

    def move_towards(self, state: int, column: int, target: float, alpha: float) -> None:
        if Slip.OLD_NOT_SUBTRACTED in self.slips:
            self.move_by(state, column, target, alpha)
        else:
            self.move_by(state, column, target - self.of(state, column), alpha)

    def move_by(self, state: int, column: int, td_error: float, alpha: float) -> None:
        values = self.values
        if not isinstance(values, Linear):
            values.move_by(state, column, td_error, alpha)
            values.q[state, column] = self._kept(values.q[state, column])
            return
        for place in range(values.firsts[state, column], values.ends[state, column]):
            if self.fresh_target:
                td_error = self.fresh_target() - self.of(state, column)
            feature, amount = values.features[place], values.amounts[place]
            if Slip.FEATURE_LEFT_OUT in self.slips and amount != 0:
                amount = 1.0
            values.weights[feature] = self._kept(values.weights[feature] + weight_change(alpha, td_error, amount))

    def _kept(self, value: float) -> float:
        return self.rounding.of(value) if self.rounding else value


class TwistedLook(NamedTuple):
    """A one-step rule that may look ahead wrongly. n steps, traces and planning can build on it as on any other."""

    base: LookingRule
    gamma: float
    slips: frozenset[Slip]
    earlier: Any  # the array of values or weights as the episode began
    first_value: float  # what a table holds where nothing is ever learned
    all_actions: int

    def look_ahead(self, agent: Agent, move: Transition) -> Ahead:
        slips = self.slips
        if move.terminal:
            return self.base.look_ahead(agent, move)
        if Slip.STALE_VALUES in slips:
            agent = agent._replace(values=self._stale(agent.values))
        if Slip.OWN_STATE in slips:
            move = move._replace(next_state=move.state, next_action=move.action)
        state, values = move.next_state, agent.values
        actions = range(agent.action_counts[state])
        if not actions and Slip.PAST_THE_EXIT in slips and values.best(state) == 0:
            return Ahead(self.first_value, NO_ACTION)
        if Slip.NEXT_ACTION in slips and move.next_action in actions:
            return Ahead(values.of(state, move.next_action), NO_ACTION)
        if Slip.MAX_FOR_NEXT_ACTION in slips:
            return Ahead(values.best(state), NO_ACTION)
        if Slip.TRIED_ONLY in slips:
            tried = [values.of(state, action) for action in actions if agent.visits[state, action]]
            return Ahead(max(tried, default=values.best(state)), NO_ACTION)
        if Slip.ILLEGAL_ACTIONS in slips and len(actions) < self.all_actions:
            return Ahead(max(values.best(state), self.first_value), NO_ACTION)
        return self.base.look_ahead(agent, move)

    def learn(self, agent: Agent, move: Transition) -> None:
        def target(ahead: Ahead) -> float:
            return td_target(move.reward, self.gamma, ahead.value, move.terminal)

        values: Any = agent.values
        if Slip.RECOMPUTED_ERROR in self.slips:
            values.fresh_target = lambda: target(self.look_ahead(agent, move))
        ahead = self.look_ahead(agent, move)
        if ahead.action != UNKNOWN_ACTION:
            agent.update(target(ahead), one_step(move, ahead))
        if Slip.RECOMPUTED_ERROR in self.slips:
            values.fresh_target = None

    def has_room(self, agent: Agent) -> bool:
        return True

    def _stale(self, values: Any) -> Any:
        values = values.values if isinstance(values, TwistedValues) else values
        return values._replace(weights=self.earlier) if isinstance(values, Linear) else values._replace(q=self.earlier)
