"""What the counts leave open. A rule is final only when they leave nothing."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from qcore.diagram.experience import Experience, Move
from qcore.diagram.usual import TRULY_TIED, Choice, Sorted, tail, tries_of

RISK = 0.001  # of a false final rule, shared out among all the tests that it rests on


@dataclass(frozen=True)
class Gaps:
    untried: dict[str, list[str]]
    unproven: set[Choice]  # tried too seldom to be sure where they usually lead
    open_ended: set[str]  # states with a sign that there is more to see
    unfinished: set[str]  # those, and states seen too little to rule it out


def gaps_in(experience: Experience, moves: Sorted) -> Gaps:
    tried: dict[str, dict[str, int]] = {state: {} for state in experience.states}
    for (state, action), outcomes in moves.outcomes.items():
        tried[state][action] = tries_of(outcomes)
    entered = {*experience.starts, *(move.next_state for move in experience.moves if not move.terminal)}
    untried: dict[str, list[str]] = {}
    if experience.offered is None:
        open_ended = _signs_in_a_log(tried, entered, moves.usual, experience.absorbing)
        little_seen = {state for state, counts in tried.items() if _may_hide_an_action(counts, len(tried))}
    else:
        for state, actions in experience.offered.items():
            if state in entered and len(actions) > len(tried[state]):
                untried[state] = [action for action in actions if action not in tried[state]]
        open_ended, little_seen = set(untried), set()
    open_ended |= {state for state, _ in moves.unsettled}
    # Where a log shows no chance at work, the test for hidden actions already asks for many tries of each.
    is_certain = not moves.vary and (experience.deterministic or experience.offered is None)
    unproven = set() if is_certain else _unproven(moves)
    unfinished = open_ended | (little_seen - experience.absorbing) | {state for state, _ in unproven}
    return Gaps(untried, unproven, open_ended, unfinished)


def tries_needed(moves: Sorted) -> int:
    """After this many tries, a usual outcome that has never come up is ruled out."""
    return math.ceil(math.log(RISK / max(1, len(moves.outcomes))) / math.log(1 - _least_chance(moves)))


def _least_chance(moves: Sorted) -> float:
    """Of a usual outcome."""
    return 1 / 3 if moves.slippery else 1 / 2


def _unproven(moves: Sorted) -> set[Choice]:
    """Actions whose counts still allow a usual outcome that would add an edge, or take one away."""
    needed, edges = tries_needed(moves), _links(moves.usual)
    unproven = {choice for choice, outcomes in moves.outcomes.items() if tries_of(outcomes) < needed}
    # If no mismove leaves the edges, whichever outcome is the usual one is an edge.
    strays = any(len(link) == 2 for link in _links(moves.mismoves) - edges)
    if not strays and not moves.doubtful:
        return unproven
    usual, risk, miss = set(moves.usual), RISK / max(1, len(moves.outcomes)), 1 - _least_chance(moves)
    possible: dict[Choice, set[frozenset[str]]] = {}
    for choice, outcomes in moves.outcomes.items():
        if choice not in unproven:
            tries = tries_of(outcomes)
            kept = [move for move in outcomes if move in usual or tail(tries - move.times, tries, miss) > risk]
            possible[choice] = _links(kept)
    certain = {link for links in possible.values() if len(links) == 1 for link in links}
    for choice, links in possible.items():
        known = certain if strays and tries_of(moves.outcomes[choice]) < TRULY_TIED else edges
        if any(len(link) == 2 and not (link in edges and link in known) for link in links):
            unproven.add(choice)
    return unproven


def _links(moves: Iterable[Move]) -> set[frozenset[str]]:
    return {frozenset((move.state, move.next_state)) for move in moves}


def _signs_in_a_log(
    tried: dict[str, dict[str, int]], entered: set[str], usual: list[Move], absorbing: set[str]
) -> set[str]:
    """A log does not list the actions. These states show that they have some that it lacks."""
    signs = {state for state in entered if not tried[state]}
    names = {action for counts in tried.values() for action in counts}
    if names == {str(number) for number in range(len(names))}:
        for state, counts in tried.items():
            if counts and max(map(int, counts)) >= len(counts) and state not in absorbing:
                signs.add(state)
    # Where moves can be undone, one that was not is a sign, unless its landing has a full set of actions.
    ends = absorbing | exit_states(usual)
    links = {(move.state, move.next_state) for move in usual if move.next_state not in ends}
    one_way = [landing for state, landing in links if (landing, state) not in links]
    sizes = Counter(len(counts) for counts in tried.values() if counts)
    has_one_route = 2 * sizes[1] > sizes.total() and len(names) > 1
    if len(one_way) < 0.8 * len(links) or len(links) < 20 or has_one_route:
        full = max(2, *sizes, len(names) if has_one_route else 0) if sizes else 2
        signs |= {state for state in one_way if len(tried[state]) < full}
    return signs


def _may_hide_an_action(counts: dict[str, int], states: int) -> bool:
    """Whether one more action, as rare as the rarest seen, could well have been missed."""
    if not counts:
        return False
    visits, rarest = sum(counts.values()), min(counts.values())
    return bool((visits / (visits + rarest)) ** visits > RISK / states)


def exit_states(usual: list[Move]) -> set[str]:
    """States that can only end the epoch: by an action such as `exit` that does nothing else, or by several."""
    moving = {move.action for move in usual if not move.terminal}
    staying = {move.state for move in usual if not move.terminal}
    ways_out: dict[str, list[Move]] = {}
    for move in usual:
        if move.state not in staying:
            ways_out.setdefault(move.state, []).append(move)
    exits = set()
    for state, moves in ways_out.items():
        if len({move.next_state for move in moves}) == 1 and (len(moves) > 1 or moves[0].action not in moving):
            exits.add(state)
    return exits
