"""Feature sets. Each is a table of numbers; nothing that a user types is run."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from qcore import limits
from qcore.errors import InputError, quoted
from qcore.runtime.arrays import Floats
from qcore.text.numerals import exact
from qcore.text.typed_lists import parse_list
from qcore.text.typed_numbers import require_number, require_whole

LEFT, RIGHT = 0, 1
ACTIONS = ("LEFT", "RIGHT")
KINDS = {"halves": "Two halves and a bias", "position": "Halves, bias and position", "one-hot": "One-hot (tabular)"}
_LARGEST = 1e6


@dataclass(frozen=True, eq=False)
class Features:
    names: tuple[str, ...]
    table: Floats  # [cell, action, feature]

    @cached_property
    def active(self) -> list[list[list[tuple[int, float]]]]:
        """For each cell and action, the features that are not zero, with their values."""
        return [[[(i, f) for i, f in enumerate(row) if f] for row in cell] for cell in self.table.tolist()]

    @cached_property
    def groups(self) -> list[range]:
        """Stretches of cells that these features cannot tell apart."""
        cuts = [0, *(np.flatnonzero((self.table[1:] != self.table[:-1]).any(axis=(1, 2))) + 1), len(self.table)]
        return [range(first, end) for first, end in pairwise(cuts)]

    @property
    def is_bias(self) -> list[bool]:
        first = self.table[0, 0]
        return list((self.table == first).all(axis=(0, 1)) & (first != 0))


def halves(cells: int = 10, split: int | None = None) -> Features:
    """The worksheet's five. The right half begins at cell `split`."""
    split = cells // 2 if split is None else split
    require_whole("The first cell of the right half", split, 1, cells - 1)
    table = np.zeros((cells, 2, 5))
    table[:, :, 0] = 1
    table[:split, LEFT, 1] = table[:split, RIGHT, 2] = table[split:, LEFT, 3] = table[split:, RIGHT, 4] = 1
    return Features(("bias", *(f"{side} half, {action}" for side in ("left", "right") for action in ACTIONS)), table)


def with_position(features: Features) -> Features:
    """Adds, for each action, how far along the corridor the cell is, from 0 to 1."""
    position = np.linspace(0, 1, len(features.table))[:, None, None] * np.eye(2)
    names = (*features.names, *(f"position, {action}" for action in ACTIONS))
    return Features(names, np.concatenate([features.table, position], axis=2))


def one_hot(cells: int = 10) -> Features:
    """A weight for every cell and action, which makes the learner a tabular one."""
    names = tuple(f"cell {cell}, {action}" for cell in range(cells) for action in ACTIONS)
    return Features(names, np.eye(2 * cells).reshape(cells, 2, -1))


def named_features(kind: str, cells: int, split: int | None = None) -> Features:
    require_whole("The number of cells", cells, 3, limits.CORRIDOR_CELLS)
    if kind not in KINDS:
        raise InputError(f"The features must be {', '.join(KINDS)}, not {quoted(kind)}.")
    if kind == "one-hot":
        return one_hot(cells)
    return with_position(halves(cells, split)) if kind == "position" else halves(cells, split)


def parse_features(text: str, cells: int) -> Features:
    """One feature a line: `name: ` and its values for cell 0 LEFT, cell 0 RIGHT, cell 1 LEFT and so on."""
    lines = [line for line in text.splitlines() if line.strip()]
    if not lines:
        raise InputError("There must be at least one feature.")
    limits.at_most(len(lines), limits.FEATURES, "features")
    names, columns = [], []
    for number, line in enumerate(lines):
        name, _, values = line.rpartition(":")
        names.append(name.strip()[: limits.NAME_LENGTH] or f"feature {number}")
        columns.append([typed.value for typed in parse_list(values, f"A value of feature {number}")])
        if len(columns[-1]) != 2 * cells:
            raise InputError(
                f"Feature {number} ({quoted(names[-1])}) has {len(columns[-1])} values. {cells} cells need "
                f"{2 * cells}: LEFT and RIGHT for each."
            )
        require_number(f"A value of feature {number}", max(columns[-1], key=abs), -_LARGEST, _LARGEST)
    return Features(tuple(names), np.array(columns).T.reshape(cells, 2, -1))


def format_features(features: Features) -> str:
    columns = features.table.reshape(-1, len(features.names)).T.tolist()
    return "\n".join(
        f"{name}: {' '.join(map(exact, column))}" for name, column in zip(features.names, columns, strict=True)
    )
