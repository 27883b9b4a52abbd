"""Marks a student's arrangement, and helps it on by one state."""

import math
from collections import Counter
from collections.abc import Collection

import networkx as nx

from qcore.diagram.crossings import Tangle, tangle_of
from qcore.diagram.infer import Diagram, Edge
from qcore.diagram.matching import best_match
from qcore.diagram.sketch import Places
from qcore.text.numerals import counted
from qcore.worlds.shapes import Point

_EVEN = 1.35  # the longest edge over the shortest
_WRAPPING = ("cylinder", "torus", "hypercube")
# Any drawing without crossings shows these: a cylinder as rings inside one another, a cube in perspective.
_SUPPLE = ("line", "ring", "tree", "cylinder", "hypercube", "unknown")


def mark_sketch(shown: Places, seen: Diagram, model: Diagram) -> str:
    """`shown` places the states of `seen`. `model` is the fullest diagram to be had, such as the true one."""
    edges = _shaped_edges(seen, model)
    if not edges:
        return "There is nothing to mark until some moves have been seen."
    joined = {state for edge in edges for state in edge}
    drawn = {state: shown[state] for state in seen.states if state in joined}
    tangle, in_place = tangle_of(drawn, edges), len(best_match(drawn, model).in_place)
    if tangle.overlaps:
        return "✗ Not yet: some states lie on top of each other."
    if in_place == len(drawn) or _shows_the_shape(drawn, edges, tangle, model.shape):
        if seen.is_complete and model.shape == "unknown":
            return "✓ As clear as it gets: this world has no simple shape."
        if seen.is_complete:
            return "✓ Right: this arrangement shows the rule. Can you put it in words?"
        return "? Right so far, but the states with a dotted ring may have more to show. Explore further."
    if model.shape == "unknown":
        return f"No simple shape is known for this world, so fewer crossings is all to aim for: {tangle_words(tangle)}."
    opening = "✗ Not yet" if tangle.crossings or tangle.covered else "✗ Untangled, but not yet regular"
    return f"{opening}: {in_place:,} of {counted(len(drawn), 'state')} are in place."


def tangle_words(tangle: Tangle) -> str:
    words = f"{counted(tangle.crossings, 'crossing')} left"
    return words + (f", and {counted(len(tangle.covered), 'edge')} through a state" if tangle.covered else "")


def next_placement(shown: Places, moved: Collection[str], seen: Diagram, model: Diagram) -> tuple[str, Point] | None:
    """A state and where it belongs, beside those that the student has right. None if all are in place."""
    match = best_match({state: shown[state] for state in seen.states if state in moved}, model)
    in_place = set(match.in_place)
    waiting = [state for state in seen.states if state not in in_place]
    ties = Counter(one for edge in _shaped_edges(seen, model) for one, other in (edge, edge[::-1]) if other in in_place)
    if not waiting:
        return None
    state = min(waiting, key=lambda state: (-ties[state], math.hypot(*match.places[state])))
    return state, match.places[state]


def _shaped_edges(seen: Diagram, model: Diagram) -> list[Edge]:
    """Jumps and exits may be drawn anyhow."""
    exceptions = set(map(frozenset, model.exceptions))
    return [edge for edge in seen.edges if frozenset(edge) not in exceptions]


def _shows_the_shape(drawn: Places, edges: list[Edge], tangle: Tangle, shape: str) -> bool:
    """A graph may have right drawings that are no turn or mirror image of the model's."""
    if shape == "hypercube" and _has_only_parallelograms(drawn, edges):
        return True
    if tangle.crossings or (tangle.covered and shape not in _WRAPPING):
        return False
    if shape in _SUPPLE and not tangle.covered:
        return True
    # An edge that wraps round runs back along its whole row.
    lengths = [math.dist(drawn[one], drawn[other]) for one, other in set(edges) - set(tangle.covered)]
    return len(lengths) > len(tangle.covered) and max(lengths) <= _EVEN * min(lengths)


def _has_only_parallelograms(drawn: Places, edges: list[Edge]) -> bool:
    """As in any projection of a cube."""
    misfits = []
    for cycle in nx.simple_cycles(nx.Graph(edges), length_bound=4):
        corners = [complex(*drawn[state]) for state in cycle]
        misfits.append(abs(sum(corners[::2]) - sum(corners[1::2])))
    return bool(misfits) and max(misfits) < 0.5
