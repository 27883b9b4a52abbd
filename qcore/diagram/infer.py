"""From counted moves to a diagram: its edges, what is still unknown, its shape and its rule."""

import functools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import networkx as nx

from qcore.diagram.arrange import Arrangement, arrange
from qcore.diagram.experience import Experience, Move, experience_of
from qcore.diagram.usual import sort_moves
from qcore.numerals import counted
from qcore.run import Run
from qcore.worlds.shapes import Point

Edge = tuple[str, str]

_THOROUGH_TRIES = 20


@dataclass(frozen=True)
class Diagram:
    states: list[str]
    starts: list[str]
    absorbing: list[str]
    usual: list[Move]
    mismoves: list[Move]
    edges: list[Edge]  # usual transitions between two different states, without direction
    uncertain: list[Edge]  # seen too seldom to tell from mismoves; not among the edges
    untried: dict[str, list[str]]
    unfinished: list[str]  # states that may still have something to show
    shape: str
    size: tuple[int, ...]
    rule: str
    positions: dict[str, Point]

    @property
    def is_complete(self) -> bool:
        return not (self.unfinished or self.uncertain)

    @property
    def graph(self) -> nx.Graph:
        """The states and the edges, with their counts, actions and mean rewards as attributes."""
        graph = nx.Graph(shape=self.shape, rule=self.rule)
        starts, absorbing = set(self.starts), set(self.absorbing)
        for state, (x, y) in self.positions.items():
            graph.add_node(state, x=float(x), y=float(y), start=state in starts, absorbing=state in absorbing)
        graph.add_edges_from(self.edges, count=0, moves="")
        for move in self.usual:
            if data := graph.get_edge_data(move.state, move.next_state):
                data["count"] += move.times
                data["moves"] += (
                    "; " if data["moves"] else ""
                ) + f"from {move.state} by {move.action}, reward {move.reward:g}"
        return graph

    def to_json(self) -> dict[str, Any]:
        lists = {"usual": self.usual, "mismoves": self.mismoves}
        return (
            vars(self)
            | {name: [move._asdict() for move in moves] for name, moves in lists.items()}
            | {"complete": self.is_complete}
        )


def infer_diagram(source: Run | Experience) -> Diagram:
    """From a run up to where it stands, or from moves that were counted elsewhere."""
    experience = experience_of(source) if isinstance(source, Run) else source
    states, moves = experience.states, sort_moves(experience.moves)
    order = {state: number for number, state in enumerate(states)}

    def pairs(some: Iterable[Move]) -> set[tuple[int, int]]:
        ends = ((order[move.state], order[move.next_state]) for move in some if move.state != move.next_state)
        return {(min(pair), max(pair)) for pair in ends}

    edges = pairs(moves.usual)
    main = _main_part(len(states), edges, noisy=bool(moves.mismoves or moves.doubtful))
    uncertain = (pairs(moves.doubtful) - edges) | {edge for edge in edges if edge[0] not in main}
    edges -= uncertain
    absorbing = _absorbing(experience)
    untried, open_ended, little_seen = _gaps(experience, moves.usual, absorbing)
    open_ended |= {state for state, _ in moves.unsettled}
    thin = len(open_ended) > 0 or bool(uncertain)

    place = {states[state]: number for number, state in enumerate(main)}
    actions = Counter((move.state, move.action) for move in moves.usual)
    steps = {
        (place[move.state], place[move.next_state]): move.action
        for move in moves.usual
        if move.state != move.next_state and move.state in place and actions[move.state, move.action] == 1
    }
    arrangement = _arranged(
        tuple(place),
        tuple((place[states[one]], place[states[other]]) for one, other in sorted(edges)),
        frozenset(place[state] for state in place.keys() & (open_ended | absorbing)),
        thin,
        tuple(steps.items()),
    )
    apart = [state for state in states if state not in place]
    positions = {state: arrangement.positions[number] for state, number in place.items()}
    positions |= _parked(apart, positions.values())
    unfinished = open_ended | little_seen | set(apart if moves.mismoves else ())
    clauses = arrangement.clauses + ([f"{counted(len(apart), 'state')} not joined to the rest"] if apart else [])
    return Diagram(
        states=states,
        starts=list(experience.starts),
        absorbing=[state for state in states if state in absorbing],
        usual=moves.usual,
        mismoves=moves.mismoves,
        edges=[(states[one], states[other]) for one, other in sorted(edges)],
        uncertain=[(states[one], states[other]) for one, other in sorted(uncertain)],
        untried=untried,
        unfinished=[state for state in states if state in unfinished],
        shape=arrangement.shape,
        size=arrangement.size,
        rule=("so far, " if unfinished or uncertain else "") + "; ".join(clauses),
        positions={state: positions[state] for state in states},
    )


@functools.lru_cache(maxsize=32)
def _arranged(
    names: tuple[str, ...],
    edges: tuple[tuple[int, int], ...],
    loose: frozenset[int],
    thin: bool,
    steps: tuple[tuple[tuple[int, int], str], ...],
) -> Arrangement:
    """Cached, because most steps of a run show nothing new."""
    graph = nx.empty_graph(len(names))
    graph.add_edges_from(edges)
    if not edges:
        return Arrangement("unknown", ["unknown: no move between two states has been seen"], {0: (0, 0)})
    return arrange(graph, names, loose, thin, dict(steps))


def _main_part(size: int, edges: set[tuple[int, int]], noisy: bool) -> dict[int, None]:
    """The states to arrange. Mismoves strand small islands, which wait aside until an edge ties them on."""
    graph = nx.empty_graph(size)
    graph.add_edges_from(edges)
    largest = max(nx.connected_components(graph), key=len)
    if not edges or (noisy and len(largest) >= 0.6 * size):
        return dict.fromkeys(sorted(largest))
    return dict.fromkeys(state for state in graph if graph[state])


def _absorbing(experience: Experience) -> set[str]:
    """Where an epoch has ended, and from which no move has led elsewhere."""
    left = {move.state for move in experience.moves if move.next_state != move.state}
    return {move.next_state for move in experience.moves if move.terminal} - left


def _gaps(
    experience: Experience, usual: list[Move], absorbing: set[str]
) -> tuple[dict[str, list[str]], set[str], set[str]]:
    """Untried actions; states with a sign of more to see; and states seen too little to rule that out."""
    tried: dict[str, Counter[str]] = {state: Counter() for state in experience.states}
    for move in experience.moves:
        tried[move.state][move.action] += move.times
    ended = absorbing - {
        move.next_state for move in experience.moves if not move.terminal and move.next_state != move.state
    }
    if experience.offered is not None:
        entered = {*experience.starts, *(move.next_state for move in experience.moves if not move.terminal)}
        untried = {
            s: [a for a in actions if a not in tried[s]] for s, actions in experience.offered.items() if s in entered
        }
        untried = {state: actions for state, actions in untried.items() if actions}
        return untried, set(untried), set()
    # A log does not list the actions. But where moves can mostly be undone, one that was not is a sign.
    links = {(move.state, move.next_state) for move in usual if move.next_state not in absorbing}
    one_way = [landing for state, landing in links if (landing, state) not in links]
    open_ended = {state for state in tried if not tried[state]} - ended
    open_ended |= set(one_way) if len(one_way) < 0.8 * len(links) or len(links) < 20 else set()
    little_seen = {s for s, counts in tried.items() if s not in absorbing and counts.total() < 3 * len(counts)}
    return {}, open_ended, little_seen


def _parked(states: list[str], others: Iterable[Point]) -> dict[str, Point]:
    """In rows under the drawing."""
    xs, ys = zip(*others, strict=True)
    left, top, width = (int(min(xs)), int(max(ys)) + 2, max(8, int(max(xs) - min(xs)) + 1, int(len(states) ** 0.5)))
    return {state: (left + number % width, top + number // width) for number, state in enumerate(states)}


def is_exhausted(experience: Experience) -> bool:
    """Whether every action on offer has been tried: once, or often enough to judge if outcomes vary."""
    moves = sort_moves(experience.moves)
    tries = Counter[tuple[str, str]]()
    for move in experience.moves:
        tries[move.state, move.action] += move.times
    if moves.unsettled or moves.doubtful or _gaps(experience, moves.usual, _absorbing(experience))[0]:
        return False
    if len(tries) == len(experience.moves):
        return True
    # A state that only mismoves reach suggests a usual move that bad luck has hidden so far.
    links = nx.Graph((move.state, move.next_state) for move in moves.usual)
    in_one_piece = len(links) == len(experience.states) and nx.is_connected(links)
    return min(tries.values()) >= _THOROUGH_TRIES * (1 if in_one_piece else 20)
