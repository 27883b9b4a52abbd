"""Qstep's worlds as Gymnasium environments."""

from os import PathLike
from typing import Any

import numpy as np

from qcore.errors import InputError
from qcore.learning.settings import Settings
from qcore.runtime.draws import pick
from qcore.worlds import load_world
from qcore.worlds.formats.gym import NEEDS_GYMNASIUM
from qcore.worlds.world import World

try:
    import gymnasium
except ImportError:
    raise ImportError(NEEDS_GYMNASIUM) from None


class WorldEnv(gymnasium.Env[np.int64, np.int64]):
    """Observations and actions are positions in `world.states` and `world.actions[state]`.

    `info["action_mask"]` marks the state's own actions. A higher number in the space wraps round to one of
    them, which leaves the optimal values as they are; a free "do nothing" would not.
    """

    def __init__(
        self, world: World | str | PathLike[str] = "mystery", p: float | None = None, deterministic: bool | None = None
    ) -> None:
        self.world = load_world(world)
        if not self.world.has_model:
            raise InputError(f"{self.world.name} has no table of transitions to make an environment from.")
        self._table = self.world.table(Settings.for_world(self.world, p=p, deterministic=deterministic).p)
        self.observation_space = gymnasium.spaces.Discrete(len(self.world.states))
        self.action_space = gymnasium.spaces.Discrete(self.world.legal.shape[1])
        self._state: int | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.int64, dict[str, Any]]:
        super().reset(seed=seed)
        threshold = self.np_random.random() * self._table.start_total
        self._state = int(self._table.start_states[pick(self._table.start_chances, 0, threshold)])
        return np.int64(self._state), self._info(self._state)

    def step(self, action: np.int64) -> tuple[np.int64, float, bool, bool, dict[str, Any]]:
        if self._state is None:
            raise gymnasium.error.ResetNeeded("Call reset() before step().")
        if not self.action_space.contains(action):
            raise InputError(f"An action is a whole number from 0 to {self.world.legal.shape[1] - 1}, not {action!r}.")
        table, count = self._table, len(self.world.actions[self._state])
        if count == 0:
            return np.int64(self._state), 0.0, True, False, self._info(self._state)
        row = self._state * self.world.legal.shape[1] + int(action) % count
        outcome = row, pick(table.chances, row, self.np_random.random() * table.chance_totals[row])
        self._state = int(table.next_states[outcome])
        reward, terminal = float(table.rewards[outcome]), bool(table.terminals[outcome])
        if len(table.reward_sds):
            reward += float(table.reward_sds[outcome]) * self.np_random.standard_normal()
        return np.int64(self._state), reward, terminal, False, self._info(self._state)

    def _info(self, state: int) -> dict[str, Any]:
        return {"state": self.world.states[state], "action_mask": self.world.legal[state].astype(np.int8)}
