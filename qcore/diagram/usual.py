"""Tells an action's usual outcomes from its mismoves, by their counts."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from qcore.diagram.experience import Move

type Choice = tuple[str, str]  # a state and one of its actions

_WELL_TRIED = 8
TRULY_TIED = 100  # tries, after which a close call is taken for a tie
_SIGNIFICANT = 0.01


@dataclass(frozen=True)
class Sorted:
    usual: list[Move]
    mismoves: list[Move]
    doubtful: list[Move]  # seen too seldom to tell, in a world whose mismoves land anywhere
    unsettled: set[Choice]  # whose usual outcome could well change
    outcomes: dict[Choice, list[Move]]  # the most common first
    vary: bool = False  # some action has had two outcomes
    slippery: bool = False  # actions typically have several usual outcomes


def sort_moves(moves: Sequence[Move]) -> Sorted:
    actions: dict[tuple[str, str], list[Move]] = {}
    for move in sorted(moves, key=lambda move: -move.times):
        actions.setdefault((move.state, move.action), []).append(move)
    if all(len(outcomes) == 1 for outcomes in actions.values()):
        return Sorted(list(moves), [], [], set(), actions)

    tried = [outcomes for outcomes in actions.values() if tries_of(outcomes) >= _WELL_TRIED]
    # On slippery ground the runner-up is typically about as common as the leader.
    slippery = bool(tried) and median(_runner_up(outcomes) / outcomes[0].times for outcomes in tried) >= 0.45
    stray_rate = median(1 - each[0].times / tries_of(each) for each in tried) if tried else 0.0
    leads = {(each[0].state, each[0].next_state) for each in actions.values() if each[0].times > _runner_up(each)}
    usual = {move for outcomes in actions.values() for move in _likely(outcomes, slippery, stray_rate, leads)}
    unsettled = {key for key, outcomes in actions.items() if not _is_settled(outcomes, slippery, leads)}
    doubtful = set()
    if _mismoves_land_anywhere(actions, usual):
        # One sighting may then be a mismove, unless the way back has been seen too.
        links = Counter(frozenset((move.state, move.next_state)) for move in usual)
        firm = {
            frozenset((move.state, move.next_state))
            for move in usual
            if _is_firm(move, actions[move.state, move.action])
        }
        doubtful = {
            move
            for move in usual
            if (link := frozenset((move.state, move.next_state))) not in firm and links[link] == 1
        }
    return Sorted(
        [move for move in moves if move in usual and move not in doubtful],
        [move for move in moves if move not in usual],
        [move for move in moves if move in doubtful],
        unsettled,
        actions,
        vary=True,
        slippery=slippery,
    )


def tries_of(outcomes: list[Move]) -> int:
    return sum(move.times for move in outcomes)


def _runner_up(outcomes: list[Move]) -> int:
    return outcomes[1].times if len(outcomes) > 1 else 0


def _is_close(rival: Move, leader: Move) -> bool:
    """Too common for a stray, and within two standard deviations of the leader."""
    return rival.times >= 3 and leader.times - rival.times < 2 * math.sqrt(leader.times + rival.times)


def _is_settled(outcomes: list[Move], slippery: bool, leads: set[tuple[str, str]]) -> bool:
    if not slippery and len(outcomes) > 1 and _is_close(outcomes[1], outcomes[0]):
        # A close call matters only if one of the two links is not known from another action.
        state, rival = outcomes[1].state, outcomes[1].next_state
        return tries_of(outcomes) >= TRULY_TIED or (state, rival) in leads or (rival, state) in leads
    return tries_of(outcomes) >= _WELL_TRIED or (not slippery and outcomes[0].times - _runner_up(outcomes) >= 2)


def _is_firm(move: Move, outcomes: list[Move]) -> bool:
    if move.times < outcomes[0].times:
        return move.times >= 6
    return move.times >= 3 or (move.times == 2 and _runner_up(outcomes) < 2)


def _likely(outcomes: list[Move], slippery: bool, stray_rate: float, leads: set[tuple[str, str]]) -> list[Move]:
    top, tries = outcomes[0].times, tries_of(outcomes)
    if slippery:
        # Kept unless clearly under a third as common as the leader.
        return [move for move in outcomes if tail(top, top + move.times, 0.75) > _SIGNIFICANT]
    leaders = [move for move in outcomes if move.times == top]
    if top <= 2:
        leaders = [move for move in leaders if (move.next_state, move.state) in leads] or leaders
    # Another outcome is usual too if it cannot be told from the leader, or is far too common for a mismove.
    return leaders + [
        move
        for move in outcomes
        if max(3, 0.4 * top) <= move.times < top
        and (_is_close(move, outcomes[0]) or tail(move.times, tries, max(stray_rate, 0.02)) < _SIGNIFICANT / 10)
    ]


def tail(successes: int, trials: int, chance: float) -> float:
    """Chernoff's bound on seeing at least this many successes."""
    share = successes / trials
    if share <= chance:
        return 1.0
    misses = (1 - share) * math.log((1 - share) / (1 - chance)) if share < 1 else 0.0
    return math.exp(-trials * (share * math.log(share / chance) + misses))


def _mismoves_land_anywhere(actions: dict[tuple[str, str], list[Move]], usual: set[Move]) -> bool:
    """Or only where the state's other actions lead? Judged in the states that are best known."""
    targets: dict[str, set[str]] = {}
    for move in usual:
        targets.setdefault(move.state, {move.state}).add(move.next_state)
        targets.setdefault(move.next_state, {move.next_state}).add(move.state)
    little_known = {state for (state, _), outcomes in actions.items() if outcomes[0].times < 2}
    strays = [
        move.next_state not in targets[move.state]
        for (state, _), outcomes in actions.items()
        for move in outcomes
        if move not in usual and state not in little_known
    ]
    return sum(strays) >= 3 and sum(strays) > 0.25 * len(strays)
