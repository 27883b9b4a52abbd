"""The values before any learning: one number, or a table of the user's."""

from typing import NamedTuple

import numpy as np

from qcore.errors import listed
from qcore.learning.features import columns_of, ends_of
from qcore.runtime.arrays import Floats
from qcore.text.files import naming
from qcore.worlds.world import World


class FirstValues(NamedTuple):
    table: Floats  # laid out as in `Tabular`
    note: str


def first_values(world: World, given: float | str, learns: str) -> FirstValues:
    return world.derived(("first values", given, learns), lambda: _laid_out(world, given, learns))


def _laid_out(world: World, given: float | str, learns: str) -> FirstValues:
    used, ends, note = columns_of(world, learns), ends_of(world), ""
    if isinstance(given, str):
        from qcore.learning.sheets import read_first_values

        with naming("The first values"):
            values = read_first_values(given, world, learns)
        if len(overruled := np.flatnonzero(ends & values.any(axis=1))):
            names = listed(world.states[state] for state in overruled)
            note = f"The first value of {names} has no effect: an end is always worth 0."
    else:
        values = np.full(used.shape, given)
    table = np.where(used, values, -np.inf)
    table[:, 0] = np.where(ends, 0.0, values[:, 0])
    return FirstValues(table, note)
