"""Any method with some slips in it. It goes through the same loop as the method itself."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from qcore.exercises.slips import Slip, Slips, misread_settings
from qcore.exercises.twists import CHANGING_SLIPS, LOOKING_SLIPS, Rounding, SwappedSchedule, TwistedLook, TwistedValues
from qcore.learning.agent import Agent
from qcore.learning.extensions.extension import Extension
from qcore.learning.features import FeatureTable, columns_of
from qcore.learning.ledger import Basis, Change
from qcore.learning.method import Rule, Setup
from qcore.learning.progress import Progress
from qcore.learning.settings import Settings, takes
from qcore.runs.assembly import feature_table
from qcore.runtime.arrays import Floats
from qcore.worlds.environments import Transition
from qcore.worlds.transitions import ACTION, NEXT_STATE, REWARD, STATE, TERMINAL, TRUNCATED
from qcore.worlds.world import World

ROW_VALUES = "row values"  # in the memory: for each row of the log, its value after its update; NaN if it has none
_EXTENDING = ("lambda_", "n_step")
_PAID_EARLY = {Slip.PAID_ON_ENTERING, Slip.PAID_ON_ENTERING_THEN_EXIT}
_MOVE_SLIPS = {Slip.PAST_THE_EXIT, Slip.INTO_NEXT_EPISODE, Slip.CUT_AS_END, Slip.DISCOUNTED_REWARD, *_PAID_EARLY}


def with_slips(settings: Settings, slips: Slips = (), rounding: Rounding | None = None) -> Settings:
    """The settings of someone who makes these slips, and who may round after each update."""
    settings = misread_settings(settings, slips)
    return replace(settings, method=_Slipping(settings, slips, rounding), lambda_=None, n_step=None)


def updates_late(settings: Settings) -> bool:
    """Monte Carlo and n steps make a row's update some steps after the row."""
    return takes(settings.learner, "every_visit") or (settings.n_step or 1) > 1


def ruled_out_by(log: World) -> set[Slip]:
    """The slips for which these rows give no occasion."""
    assert log.script is not None
    slips = set() if _exits(log) else set(_PAID_EARLY)
    if not log.script[:, TRUNCATED].any():
        slips.add(Slip.CUT_AS_END)
    if not log.script[:, TERMINAL].any():
        slips |= {Slip.PAST_THE_EXIT, Slip.INTO_NEXT_EPISODE}
    return slips


def bias_features(features: FeatureTable, world: World, learns: str) -> list[int]:
    """Those that have one value, other than 0, in every entry."""
    entries = int(columns_of(world, learns).sum())
    everywhere = np.flatnonzero(np.bincount(features.features, minlength=len(features.names)) >= entries)
    return [feature for feature in everywhere.tolist() if np.ptp(features.amounts[features.features == feature]) == 0]


class _Slipping(Extension):
    is_compilable = False

    def __init__(self, settings: Settings, slips: Slips, rounding: Rounding | None) -> None:
        super().__init__(settings.learner)
        # n steps and traces go inside this wrapper, so the run's own settings must not add them again.
        self.parameters = tuple(name for name in self.parameters if name not in _EXTENDING)
        self.inner = {name: getattr(settings, name) for name in ("method", *_EXTENDING)}
        self.slips, self.rounding = slips, rounding

    @property
    def title(self) -> str:
        return self.base.title

    def build(self, setup: Setup) -> Rule:
        setup = setup._replace(settings=replace(setup.settings, **self.inner))
        slipper = _Slipper(setup, self.slips, self.rounding)
        rule: Any = self.base.build(setup)
        if LOOKING_SLIPS.intersection(self.slips):
            rule = _with_twisted_look(rule, setup, self.slips, slipper.earlier)
        if Slip.UNCUT_TRACES in self.slips:
            rule = rule._replace(stops_at_exploring=False)
        return _SlippingRule(rule, slipper)


def _with_twisted_look(rule: Any, setup: Setup, slips: Slips, earlier: Floats) -> Any:
    """The one-step rule is the rule itself, or the one that it builds on."""
    for part in {"base", "direct"}.intersection(rule._fields):
        return rule._replace(**{part: _with_twisted_look(getattr(rule, part), setup, slips, earlier)})
    if not hasattr(rule, "look_ahead"):
        return rule
    world, settings = setup.world, setup.settings
    first_value = settings.q0 if isinstance(settings.q0, float) else 0.0
    all_actions = world.derived("all actions", lambda: _count_actions(world))
    return TwistedLook(rule, settings.gamma, frozenset(slips), earlier, first_value, all_actions)


def _count_actions(world: World) -> int:
    names = {name for actions in world.actions for name in actions if name.lower() != "exit"}
    return max(len(names), world.legal.shape[1])


class _SlippingRule(NamedTuple):
    base: Rule
    slipper: _Slipper

    def learn(self, agent: Agent, move: Transition) -> None:
        self.slipper.learn(self.base, agent, move)

    def has_room(self, agent: Agent) -> bool:
        return self.base.has_room(agent)


class _LateLedger(NamedTuple):
    """Notes a late update's value at the row that it is for."""

    progress: Progress
    row_values: Any
    logs_before: bool

    def note_update(self, steps: int, change: Change, basis: Basis) -> None:
        self.row_values[self.progress.epoch_start + basis.first_place] = change.old if self.logs_before else change.new


class _Slipper:
    """Hands the rule a twisted agent and twisted moves, and notes each row's value."""

    def __init__(self, setup: Setup, slips: Slips, rounding: Rounding | None) -> None:
        log, settings, memory, _ = self.setup = setup
        assert log.script is not None
        self.rows, self.slips, self.rounding = log.script, slips, rounding
        self.learned = memory.arrays["weights" if settings.has_features else "values"]
        self.earlier = self.learned
        if Slip.STALE_VALUES in slips:
            self.earlier = memory.floats("earlier values", self.learned.shape, self.learned)
        self.row_values: Any = memory.floats(ROW_VALUES, len(self.rows), np.nan).data
        self.is_late = updates_late(settings)
        # Undiscounted, a model with a loop that pays would be solved in vain after every step.
        self.may_never_settle = Slip.NO_DISCOUNT in slips and settings.method == "model-based"
        self.logs_before = Slip.LOGGED_BEFORE in slips
        self.twists_moves = bool(_MOVE_SLIPS.intersection(slips))
        self.exits = _exits(log) if _PAID_EARLY.intersection(slips) else {}
        self.agents: tuple[Agent, Agent] | None = None

    def learn(self, rule: Rule, agent: Agent, move: Transition) -> None:
        if self.agents is None or self.agents[0] is not agent:
            self.agents = agent, self._twisted_agent(agent)
        agent, step = self.agents[1], agent.progress.steps
        if step == agent.progress.epoch_start:
            self._begin_episode()
        state, column = move.state, agent.column(move.action)
        old = agent.values.of(state, column)
        seen = self._twisted_move(move, agent.progress) if self.twists_moves else move
        if seen is not None:
            rule.learn(agent, seen)
        if self.may_never_settle and self.setup.settings.learner.warning(self.setup):
            agent.progress.has_diverged = True
        if not self.is_late:
            self.row_values[step] = old if self.logs_before else agent.values.of(state, column)

    def _begin_episode(self) -> None:
        _, settings, memory, first_values = self.setup
        if Slip.WEIGHTS_RESET in self.slips:
            self.learned[...] = (settings.weights or 0.0) if settings.has_features else first_values
            memory.arrays["counts"][...] = 0
        if self.earlier is not self.learned:
            self.earlier[...] = self.learned

    def _twisted_agent(self, agent: Agent) -> Agent:
        world, settings, _, _ = self.setup
        values: Any = agent.values
        if Slip.NO_BIAS in self.slips:
            features = feature_table(world, settings)
            is_bias = np.isin(features.features, bias_features(features, world, settings.learner.learns))
            values = values._replace(amounts=np.where(is_bias, 0.0, features.amounts).data)
        if self.rounding or CHANGING_SLIPS.intersection(self.slips):
            values = TwistedValues(values, self.slips, self.rounding)
        parts: dict[str, Any] = {"values": values}
        if Slip.SWAPPED_ALPHA in self.slips:
            parts["schedule"] = SwappedSchedule(agent.schedule)
        if self.is_late:
            parts["ledger"] = _LateLedger(agent.progress, self.row_values, self.logs_before)
        return agent._replace(**parts)

    def _twisted_move(self, move: Transition, progress: Progress) -> Transition | None:
        """None for a step that is skipped."""
        slips, step = self.slips, progress.steps
        if move.state in self.exits and step > progress.epoch_start:
            if Slip.PAID_ON_ENTERING in slips:
                return None
            move = move._replace(reward=0.0)
        elif move.next_state in self.exits and not move.terminal:
            reward = move.reward + self.exits[move.next_state]
            move = move._replace(reward=reward, terminal=Slip.PAID_ON_ENTERING in slips)
        if Slip.DISCOUNTED_REWARD in slips:
            move = move._replace(reward=self.setup.settings.gamma * move.reward)
        if move.truncated and Slip.CUT_AS_END in slips:
            return move._replace(terminal=True)
        # As a step that is merely cut short, an end still closes the episode, but looks ahead.
        if move.terminal and Slip.PAST_THE_EXIT in slips:
            action = move.action if move.next_state == move.state else 0
            return move._replace(terminal=False, truncated=True, next_action=action)
        if move.terminal and Slip.INTO_NEXT_EPISODE in slips:
            state, action = map(int, self.rows[(step + 1) % len(self.rows), [STATE, ACTION]])
            return move._replace(terminal=False, truncated=True, next_state=state, next_action=action)
        return move


def _exits(log: World) -> dict[int, float]:
    return log.derived("exits", lambda: _exit_rewards(log))


def _exit_rewards(log: World) -> dict[int, float]:
    """The states that can only be left by an exit, and what that pays."""
    assert log.script is not None
    exits = {}
    for state, row in enumerate(log.outcomes):
        outcomes = [outcome for outcomes in row for outcome in outcomes]
        if outcomes and all(outcome.terminal and outcome.next_state == state for outcome in outcomes):
            exits[state] = outcomes[0].reward
    ends = log.script[:, TERMINAL] > 0
    left_alive = set(log.script[~ends, STATE].tolist())
    for last in log.script[ends].tolist():
        state, action = int(last[STATE]), int(last[ACTION])
        is_exit = last[NEXT_STATE] == state or log.actions[state][action].lower() == "exit"
        if is_exit and state not in left_alive:
            exits[state] = last[REWARD]
    return exits
