"""From counted moves to a diagram: its edges, what is still unknown, its shape and its rule."""

import functools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import networkx as nx

from qcore.diagram.arrange import Arrangement, arrange
from qcore.diagram.clues import Pair, Sighting
from qcore.diagram.evidence import Gaps, exit_states, gaps_in
from qcore.diagram.exceptions import with_exceptions
from qcore.diagram.experience import Experience, Move, experience_of
from qcore.diagram.usual import Sorted, sort_moves
from qcore.runs.run import Run
from qcore.text.numerals import counted
from qcore.worlds.shapes import Point

type Edge = tuple[str, str]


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
    exceptions: list[Edge] = field(default_factory=list)  # the edges that the shape leaves out: jumps and exits
    flaws: int = 0  # the shape's walls and empty cells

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
    gaps = gaps_in(experience, moves)

    def pairs(some: Iterable[Move]) -> set[Pair]:
        ends = ((order[move.state], order[move.next_state]) for move in some if move.state != move.next_state)
        return {(min(pair), max(pair)) for pair in ends}

    def named(some: Iterable[Pair]) -> list[Edge]:
        return [(states[one], states[other]) for one, other in sorted(some)]

    exits = exit_states(moves.usual) - gaps.untried.keys()
    leaving = _moves_off_the_map(moves.usual, exits, experience.absorbing)
    edges = pairs(moves.usual) - pairs(leaving)
    main = _main_part(len(states), edges, noisy=bool(moves.mismoves or moves.doubtful))
    uncertain = (pairs(moves.doubtful) - edges) | {edge for edge in edges if edge[0] not in main}
    edges -= uncertain

    place = {states[state]: number for number, state in enumerate(main)}
    seen = _sighting(place, moves, gaps, experience.absorbing | exits, bool(uncertain))
    arrangement = _arranged(tuple((place[one], place[other]) for one, other in named(edges)), seen)
    jumps = [(seen.names[one], seen.names[other]) for one, other in arrangement.jumps]
    apart = [state for state in states if state not in place]
    positions = {state: arrangement.positions[number] for state, number in place.items()}
    positions |= parked(apart, positions.values())

    clauses = list(arrangement.clauses)
    if jumps or leaving:
        clauses = with_exceptions(clauses, arrangement, jumps, leaving, moves.usual)
    if stranded := set(apart) - {move.next_state for move in leaving}:
        clauses.append(f"{counted(len(stranded), 'state')} not joined to the rest")
    return Diagram(
        states=states,
        starts=list(experience.starts),
        absorbing=[state for state in states if state in experience.absorbing],
        usual=moves.usual,
        mismoves=moves.mismoves,
        edges=named(edges | pairs(leaving)),
        uncertain=named(uncertain),
        untried=gaps.untried,
        unfinished=[state for state in states if state in gaps.unfinished],
        shape=arrangement.shape,
        size=arrangement.size,
        rule=("" if seen.final else "so far, ") + "; ".join(clauses),
        positions={state: positions[state] for state in states},
        exceptions=jumps + named(pairs(leaving)),
        flaws=arrangement.flaws,
    )


def _moves_off_the_map(usual: list[Move], exits: set[str], absorbing: set[str]) -> list[Move]:
    """Moves into a state such as END, which only exits lead to and which so has no place of its own."""
    ending = [move for move in usual if move.next_state in absorbing and move.state != move.next_state]
    on_the_map = {move.next_state for move in ending if move.state not in exits}
    leaving = [move for move in ending if move.next_state not in on_the_map]
    entered = {move.next_state for move in usual if move.state not in exits}
    return leaving if all(move.state in entered for move in leaving) else []


def _sighting(place: dict[str, int], moves: Sorted, gaps: Gaps, ends: set[str], has_doubts: bool) -> Sighting:
    """`place` numbers the states that are to be arranged."""
    outcomes = Counter((move.state, move.action) for move in moves.usual)
    closed = {place[state] for state in place.keys() - gaps.open_ended - ends}
    ways: dict[Pair, None] = {}
    steps = {}
    for move in moves.usual:
        if move.state != move.next_state and move.state in place and move.next_state in place:
            way = place[move.state], place[move.next_state]
            ways[way] = None
            if outcomes[move.state, move.action] == 1:
                steps[way] = move.action
    return Sighting(
        names=tuple(place),
        loose=frozenset(place.values()) - closed,
        thin=bool(gaps.open_ended) or has_doubts,
        steps=tuple(steps.items()),
        one_way=tuple(way for way in ways if way[1] in closed and way[::-1] not in ways),
        final=not (gaps.unfinished or has_doubts),
    )


@functools.lru_cache(maxsize=32)
def _arranged(edges: tuple[Pair, ...], seen: Sighting) -> Arrangement:
    """Cached, because most steps of a run show nothing new."""
    if not edges:
        return Arrangement("unknown", ["unknown: no move between two states has been seen"], {0: (0, 0)})
    graph = nx.empty_graph(len(seen.names))
    graph.add_edges_from(edges)
    return arrange(graph, seen)


def _main_part(size: int, edges: set[tuple[int, int]], noisy: bool) -> dict[int, None]:
    """The states to arrange. Mismoves strand small islands, which wait aside until an edge ties them on."""
    graph = nx.empty_graph(size)
    graph.add_edges_from(edges)
    largest = max(nx.connected_components(graph), key=len)
    if not edges or (noisy and len(largest) >= 0.6 * size):
        return dict.fromkeys(sorted(largest))
    return dict.fromkeys(state for state in graph if graph[state])


def parked(states: list[str], others: Iterable[Point]) -> dict[str, Point]:
    """In rows under the drawing."""
    xs, ys = zip(*others, strict=True)
    left, top, width = (int(min(xs)), int(max(ys)) + 2, max(8, int(max(xs) - min(xs)) + 1, int(len(states) ** 0.5)))
    return {state: (left + number % width, top + number // width) for number, state in enumerate(states)}
