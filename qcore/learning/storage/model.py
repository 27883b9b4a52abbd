"""What a learner has seen of the world's rules: each outcome of each action, counted."""

from collections.abc import Sequence
from typing import NamedTuple

from qcore.learning.method import Setup
from qcore.runtime.arrays import Integers
from qcore.runtime.compiling import compilable
from qcore.runtime.records import Record
from qcore.worlds.environments import Transition, imagined
from qcore.worlds.world import World

NONE = 0  # no outcome has this number, so that fresh memory holds empty lists


class Seen(Record):
    """One outcome. It is a link in two lists: its action's outcomes, and those that lead to its next state."""

    state: int
    action: int
    next_state: int
    terminal: int
    times: int
    mean_reward: float
    last_reward: float
    next_of_action: int
    next_of_arrival: int


class Sizes(Record):
    outcomes: int
    states: int


class Estimate(NamedTuple):
    state: str
    action: str
    next_state: str
    times: int
    probability: float
    reward: float  # the mean
    terminal: bool


@compilable
class Model(NamedTuple):
    sizes: Sizes
    outcomes: Sequence[Seen]
    first_of_action: Integers  # states by actions
    first_arrival: Integers  # by state; outcomes that end the epoch lead nowhere
    latest: Integers  # states by actions: the outcome seen last
    times: Integers  # states by actions
    states: Integers  # those acted in, in order
    tried: Integers  # by state: the actions tried there, in order
    tried_counts: Integers

    def add(self, move: Transition) -> None:
        number = self.first_of_action[move.state, move.action]
        while number != NONE and not self.is_same(self.outcomes[number], move):
            number = self.outcomes[number].next_of_action
        if number == NONE:
            number = self.new_outcome(move)
        seen = self.outcomes[number]
        seen.times += 1
        seen.mean_reward += (move.reward - seen.mean_reward) / seen.times
        seen.last_reward = move.reward
        self.latest[move.state, move.action] = number
        self.times[move.state, move.action] += 1

    def is_same(self, seen: Seen, move: Transition) -> bool:
        return seen.next_state == move.next_state and seen.terminal == move.terminal

    def new_outcome(self, move: Transition) -> int:
        state, action = move.state, move.action
        if self.tried_counts[state] == 0:
            self.states[self.sizes.states] = state
            self.sizes.states += 1
        if self.times[state, action] == 0:
            self.tried[state, self.tried_counts[state]] = action
            self.tried_counts[state] += 1
        self.sizes.outcomes += 1
        number = self.sizes.outcomes
        seen = self.outcomes[number]
        seen.state = state
        seen.action = action
        seen.next_state = move.next_state
        seen.terminal = move.terminal
        seen.next_of_action = self.first_of_action[state, action]
        self.first_of_action[state, action] = number
        if not move.terminal:
            seen.next_of_arrival = self.first_arrival[move.next_state]
            self.first_arrival[move.next_state] = number
        return number

    def recall(self, state: int, action: int) -> Transition:
        """What the action did last time. One that has not been tried stays put, for nothing."""
        if self.latest[state, action] == NONE:
            return imagined(state, action, 0.0, state, False)
        seen = self.outcomes[self.latest[state, action]]
        return imagined(state, action, seen.last_reward, seen.next_state, seen.terminal > 0)

    def has_space(self) -> bool:
        return self.sizes.outcomes + 1 < len(self.outcomes)


def model_in(setup: Setup) -> Model:
    memory, shape = setup.memory, setup.world.legal.shape
    return Model(
        sizes=memory.record("model sizes", Sizes),
        outcomes=memory.records("model outcomes", Seen),
        first_of_action=memory.integers("model firsts", shape),
        first_arrival=memory.integers("model arrivals", shape[0]),
        latest=memory.integers("model latest", shape),
        times=memory.integers("model times", shape),
        states=memory.integers("model states", shape[0]),
        tried=memory.integers("model tried", shape),
        tried_counts=memory.integers("model tried counts", shape[0]),
    )


def outcomes_of(model: Model, state: int, action: int) -> list[Seen]:
    """In the order in which they were first seen."""
    found: list[Seen] = []
    number = int(model.first_of_action[state, action])
    while number != NONE:
        found.insert(0, model.outcomes[number])
        number = found[0].next_of_action
    return found


def estimates(model: Model, world: World) -> list[Estimate]:
    outcomes = sorted(model.outcomes[1 : model.sizes.outcomes + 1], key=lambda seen: (seen.state, seen.action))
    return [
        Estimate(
            world.states[seen.state],
            world.actions[seen.state][seen.action],
            world.states[seen.next_state],
            seen.times,
            seen.times / int(model.times[seen.state, seen.action]),
            seen.mean_reward,
            bool(seen.terminal),
        )
        for seen in outcomes
    ]
