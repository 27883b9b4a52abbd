"""Which states can end an epoch, or never need to. Undiscounted values exist only if this works out."""

import numpy as np

from qcore.kernel import Flags, Integers, Table

REST = -1  # the policy of a state that has no action, or that idles for ever at no cost


def can_idle(table: Table, allowed: Flags, every_action: bool = False) -> Flags:
    """States from which some (or every) allowed action goes on paying nothing for ever."""
    possible = table.chances > 0
    free = ~(possible & (table.rewards != 0)).any(axis=1)
    idle = np.ones(len(allowed), bool)
    while True:
        stays = (idle[table.next_states] | table.terminals | ~possible).all(axis=1)
        good = (free & stays).reshape(allowed.shape)
        still = (good | ~allowed).all(axis=1) if every_action else (good & allowed).any(axis=1)
        still |= ~allowed.any(axis=1)
        if (still == idle).all():
            return idle
        idle = still


def can_finish(table: Table, allowed: Flags, goals: Flags, by_ending: bool = True) -> tuple[Flags, Integers]:
    """The states from which allowed actions may reach a goal or end the epoch, and the action to take."""
    reached, policy = goals.copy(), np.full(len(goals), REST)
    while True:
        arrives = np.where(table.terminals, by_ending, reached[table.next_states]) & (table.chances > 0)
        progress = np.where(allowed, (table.chances * arrives).sum(axis=1).reshape(allowed.shape), 0)
        fresh = progress.any(axis=1) & ~reached
        if not fresh.any():
            return reached, policy
        policy[fresh] = progress.argmax(axis=1)[fresh]
        reached |= fresh


def on_endless_loops(table: Table, allowed: Flags) -> Flags:
    """The states to which allowed actions can keep returning without ever risking an end."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size, width = allowed.shape
    possible = table.chances > 0
    usable = allowed.ravel() & ~(possible & table.terminals).any(axis=1)
    while True:
        rows, slots = np.nonzero(possible & usable[:, None])
        origins, landings = rows // width, table.next_states[rows, slots]
        links = coo_array((np.ones(len(rows)), (origins, landings)), (size, size))
        parts = connected_components(links, connection="strong")[1]
        leaving = rows[parts[origins] != parts[landings]]
        if len(leaving) == 0:
            return np.asarray(usable.reshape(size, width).any(axis=1))
        usable[leaving] = False
