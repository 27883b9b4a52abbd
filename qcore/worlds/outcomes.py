"""What actions lead to: as tuples to read, and as arrays to work on."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from qcore.runtime.arrays import Flags, Floats, Integers


class Outcome(NamedTuple):
    next_state: int
    reward: float = 0.0
    terminal: bool = False
    probability: float = 1.0
    slipped: bool = False
    reward_sd: float = 0.0  # of Gaussian noise on the reward


type Outcomes = tuple[Outcome, ...]
_FIELD_TYPES: tuple[Any, ...] = (np.int64, np.float64, np.bool_, np.float64, np.bool_, np.float64)


class OutcomeArrays(NamedTuple):
    """An array for each field of Outcome. Those of one action stand together, and the actions are in order."""

    next_states: Integers
    rewards: Floats
    terminals: Flags
    probabilities: Floats
    slips: Flags
    reward_sds: Floats

    def only(self, places: Flags | Integers) -> OutcomeArrays:
        return OutcomeArrays._make(field[places] for field in self)


def as_arrays(actions: Iterable[Sequence[Outcome]]) -> tuple[OutcomeArrays, Integers]:
    """With the number of outcomes that each action has."""
    listed = list(actions)
    numbers = np.fromiter(chain.from_iterable(chain.from_iterable(listed)), np.float64)
    fields = (numbers[place :: len(_FIELD_TYPES)].astype(kind) for place, kind in enumerate(_FIELD_TYPES))
    return OutcomeArrays._make(fields), np.fromiter(map(len, listed), np.int64)


class PackedOutcomes(Sequence[tuple[Outcomes, ...]]):
    """`[state][action]` gives outcomes, made when first asked for: learning needs only the arrays."""

    def __init__(self, arrays: OutcomeArrays, lengths: Integers, action_counts: Integers) -> None:
        self.arrays, self.lengths = arrays, lengths
        self._first_actions = np.append(0, np.cumsum(action_counts))
        self._first_outcomes = np.append(0, np.cumsum(lengths))[self._first_actions]
        self._rows: list[tuple[Outcomes, ...] | None] = [None] * len(action_counts)
        self._known: dict[Outcomes, Outcomes] = {}  # a large table repeats few, so each is kept once

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, state: Any) -> Any:
        if isinstance(state, slice):
            return tuple(self)[state]
        row = self._rows[state]
        if row is None:
            row = self._rows[state] = self._unpacked(state % len(self))
        return row

    def __iter__(self) -> Iterator[tuple[Outcomes, ...]]:
        return map(self.__getitem__, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)

    def _unpacked(self, state: int) -> tuple[Outcomes, ...]:
        own = slice(*self._first_outcomes[state : state + 2])
        outcomes = tuple(map(Outcome, *(field[own].tolist() for field in self.arrays), strict=True))
        ends = np.cumsum(self.lengths[slice(*self._first_actions[state : state + 2])]).tolist()
        actions = [outcomes[first:end] for first, end in pairwise([0, *ends])]
        return tuple(map(self._known.setdefault, actions, actions, strict=True))
