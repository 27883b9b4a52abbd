"""The expected total reward of a Markov chain that surely stops: V = r + P V, solved with NumPy alone.

States are taken out, and the paths through them become direct links. As in the method of Grassmann, Taksar and
Heyman, no probability is ever subtracted, so tiny values and very long epochs keep all their digits.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from qcore.errors import InputError
from qcore.planning.gmres import NotConvergedError, gmres
from qcore.runtime.arrays import Flags, Floats, Integers
from qcore.runtime.watching import Pulse

_FEW_STATES = 200  # are solved as a full matrix at once
_MATRIX_STATES = 1200  # are solved as a full matrix once their links are many
_MANY_LINKS = 20  # for each state
_FULL = 0.05  # the share of all pairs that are linked, from which taking states out no longer pays
_LARGEST = 1e200
_LEAST_CHANCE = 1e-250  # of leaving a state, so that one that underflows divides nothing by zero

# The columns of Chain.own. The sizes are the rewards without their signs: their total bounds the rounding.
_STOP, _REWARD, _SIZE = range(3)


class Chain(NamedTuple):
    origins: Integers
    landings: Integers
    chances: Floats
    own: Floats  # for each state: its chance to stop, its reward, and that reward's size


def totals(chain: Chain, pulse: Pulse) -> tuple[Floats, Floats]:
    """Each state's expected total of rewards, and of their sizes."""
    with np.errstate(over="ignore", invalid="ignore"):
        result = _solved(chain, pulse)
    # The chances to stop add up to 1, unless some were too small for a float.
    if not (np.allclose(result[:, _STOP], 1, rtol=1e-9, atol=0) and (result[:, _SIZE] < _LARGEST).all()):
        raise InputError("The epochs are too long for their values to be computed exactly. Use a lower gamma.")
    return result[:, _REWARD], result[:, _SIZE]


def _solved(chain: Chain, pulse: Pulse) -> Floats:
    order = np.random.default_rng(0)  # only spreads out the states that are taken together
    rounds = []
    chain = _tidied(chain)
    may_iterate = True
    while True:
        pulse()
        size, links = len(chain.own), len(chain.chances)
        crowded = links >= _MANY_LINKS * size
        if crowded and size > _MATRIX_STATES and may_iterate:
            may_iterate = False
            with suppress(NotConvergedError):
                result = _by_iteration(chain, pulse)
                break
        if size <= (_MATRIX_STATES if crowded else _FEW_STATES) or links >= _FULL * size**2:
            result = _by_matrix(chain, pulse)
            break
        taken = _cheap_to_take(chain, order)
        onward = taken[chain.origins]
        exits = Chain(chain.origins[onward], chain.landings[onward], chain.chances[onward], chain.own)
        rounds.append((taken, exits))
        chain = _tidied(_without(chain, taken, exits))
    for taken, exits in reversed(rounds):
        known = np.zeros(exits.own.shape)
        known[~taken] = result
        result = np.where(taken[:, None], exits.own + _passed_back(exits, known), known)
    return result


def _sums(places: Integers, amounts: Floats, size: int) -> Floats:
    return np.bincount(places, amounts, size).astype(np.float64, copy=False)


def _passed_back(chain: Chain, columns: Floats) -> Floats:
    """P times the columns."""
    sums = [_sums(chain.origins, chain.chances * column[chain.landings], len(columns)) for column in columns.T]
    return np.column_stack(sums)


def _tidied(chain: Chain) -> Chain:
    """The same totals from one link for each pair of states, sorted by origin, and none that stays put."""
    size = len(chain.own)
    moves = (chain.origins != chain.landings) & (chain.chances > 0)
    pairs = (chain.origins * size + chain.landings)[moves]
    order = np.argsort(pairs, kind="stable")
    pairs = pairs[order]
    firsts = np.flatnonzero(np.diff(pairs, prepend=-1))
    chances = np.add.reduceat(chain.chances[moves][order], firsts)
    origins, landings = np.divmod(pairs[firsts], max(size, 1))
    leaving = np.maximum(chain.own[:, _STOP] + _sums(origins, chances, size), _LEAST_CHANCE)
    return Chain(origins, landings, chances / leaving[origins], chain.own / leaving[:, None])


def _cheap_to_take(chain: Chain, order: np.random.Generator) -> Flags:
    """States that have few paths through them, and no link to each other."""
    size = len(chain.own)
    paths = np.bincount(chain.origins, minlength=size) * np.bincount(chain.landings, minlength=size)
    cost = paths + order.random(size)
    taken = paths <= 2 * np.median(paths)
    dearer = np.where(cost[chain.origins] > cost[chain.landings], chain.origins, chain.landings)
    taken[dearer] = False
    return np.asarray(taken)


def _without(chain: Chain, taken: Flags, exits: Chain) -> Chain:
    """Join each link into a taken state to each of that state's exits."""
    enters = taken[chain.landings]
    entries = Chain(chain.origins[enters], chain.landings[enters], chain.chances[enters], chain.own)
    exit_counts = np.bincount(exits.origins, minlength=len(taken))
    counts = exit_counts[entries.landings]
    way_in = np.repeat(np.arange(len(counts)), counts)
    way_out = np.arange(len(way_in)) + (exit_counts.cumsum()[entries.landings] - counts.cumsum())[way_in]
    untouched = ~enters & ~taken[chain.origins]
    numbers = np.cumsum(~taken) - 1
    return Chain(
        numbers[np.concatenate([chain.origins[untouched], entries.origins[way_in]])],
        numbers[np.concatenate([chain.landings[untouched], exits.landings[way_out]])],
        np.concatenate([chain.chances[untouched], entries.chances[way_in] * exits.chances[way_out]]),
        (chain.own + _passed_back(entries, chain.own))[~taken],
    )


def _by_matrix(chain: Chain, pulse: Pulse) -> Floats:
    size = len(chain.own)
    if size == 0:
        return chain.own
    matrix = np.zeros((size, size))
    matrix[chain.origins, chain.landings] = chain.chances
    return _left_behind(np.hstack([matrix, chain.own]), pulse)


def _left_behind(rows: Floats, pulse: Pulse) -> Floats:
    """From rows of [chances among these states, chances to others, own], the last two once these states are left."""
    if len(rows) == 1:
        leaving: float = max(rows[0, 1:-2].sum(), _LEAST_CHANCE)
        return rows[:, 1:] / leaving
    half = len(rows) // 2
    rest = len(rows) - half
    if half > 50:
        pulse()
    first = _left_behind(rows[:half], pulse)
    second = _left_behind(rows[half:, half:] + rows[half:, :half] @ first, pulse)
    return np.concatenate([first[:, rest:] + first[:, :rest] @ second, second])


def _by_iteration(chain: Chain, pulse: Pulse) -> Floats:
    """Many states with many links would fill a huge matrix. But they usually mix quickly, which suits iteration."""
    stops = chain.own[:, _STOP]

    def rewards_for(values: Floats) -> Floats:
        """V − P V, from differences, which keep their digits when all values are large and alike."""
        pulse()
        drops = values[chain.origins] - values[chain.landings]
        return stops * values + _sums(chain.origins, chain.chances * drops, len(values))

    result = np.zeros(chain.own.shape)
    # The chances to stop must add up to 1. Iteration misses that where a part of the chain is very hard to leave.
    result[:, _STOP] = gmres(rewards_for, stops)
    if np.abs(result[:, _STOP] - 1).max() > 1e-12:
        raise NotConvergedError
    result[:, _REWARD] = gmres(rewards_for, chain.own[:, _REWARD])
    # Iteration spreads its rounding over all states alike.
    result[:, _SIZE] = max(np.abs(result).max(), chain.own[:, _SIZE].max())
    return result
