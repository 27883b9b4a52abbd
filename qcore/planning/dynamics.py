"""A world's rules at one discount, in the form that Bellman's equations use."""

from typing import Any, NamedTuple

import numpy as np

from qcore.errors import InputError
from qcore.runtime.arrays import Flags, Floats, Integers
from qcore.worlds.table import Table
from qcore.worlds.world import World


class Dynamics(NamedTuple):
    """Arrays are states by actions. The last two are states by actions by outcomes."""

    gamma: float
    legal: Flags
    rewards: Floats  # expected
    reward_sizes: Floats  # expected, without their signs
    end_chances: Floats
    onward_chances: Floats  # 0 for an outcome that ends the epoch
    next_states: Integers

    @classmethod
    def of(cls, table: Table, gamma: float) -> Dynamics:
        shape = (len(table.action_counts), -1, table.chances.shape[1])
        chances = table.chances.reshape(shape)
        terminals = table.terminals.reshape(shape)
        payments = chances * table.rewards.reshape(shape)
        rewards = payments.sum(axis=2)
        sizes = np.abs(payments).sum(axis=2)
        rewards[np.abs(rewards) <= 1e-15 * sizes] = 0  # a fair bet, but for rounding
        return cls(
            gamma=gamma,
            legal=np.arange(chances.shape[1]) < table.action_counts[:, None],
            rewards=rewards,
            reward_sizes=sizes,
            end_chances=(chances * terminals).sum(axis=2),
            onward_chances=chances * ~terminals,
            next_states=table.next_states.reshape(shape),
        )

    @classmethod
    def of_world(cls, world: World, gamma: float, p: float) -> Dynamics:
        if not world.has_model:
            raise InputError(f"{world.name} has no table of transitions, so its exact values are not known.")
        return cls.of(world.table(p), gamma)

    def expected(self, values: Floats | Flags) -> Floats:
        """The mean of `values` over where each action leads. An end counts as 0."""
        mean: Floats = np.einsum("sao,sao->sa", self.onward_chances, values.take(self.next_states))
        return mean

    def backup(self, values: Floats) -> Floats:
        """Q(s, a) = Σ P(s′) · [r + γ · V(s′)]"""
        return self.rewards + self.expected(self.gamma * values)

    def may_enter(self, states: Flags) -> Flags:
        return self.expected(states) > 0

    def links(self, actions: Flags) -> tuple[Integers, Integers, Integers, Floats]:
        """The state, action, next state and chance of each outcome of these actions that goes on."""
        states, chosen = np.nonzero(actions)
        chances = self.onward_chances[states, chosen]
        rows, slots = np.nonzero(chances)
        states, chosen = states[rows], chosen[rows]
        return states, chosen, self.next_states[states, chosen, slots], chances[rows, slots]

    def copies(self, count: int) -> Dynamics:
        """One world made of several separate copies of this one."""
        arrays: list[Any] = [np.concatenate([array] * count) for array in self[1:]]
        arrays[-1] += np.repeat(np.arange(count) * len(self.legal), len(self.legal))[:, None, None]
        return Dynamics(self.gamma, *arrays)


def best_values(q: Floats, legal: Flags) -> Floats:
    """The maximum over the legal actions, and 0 where there are none."""
    return np.where(legal[:, 0], np.where(legal, q, -np.inf).max(axis=-1), 0.0)


def evenly(actions: Flags) -> Floats:
    """The policy that draws among the marked actions of each state."""
    chances: Floats = actions / np.maximum(1, actions.sum(axis=1, keepdims=True))
    return chances
