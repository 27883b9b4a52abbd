"""For a student who wants to find the shape first: hints, and the truth."""

from collections import Counter

from qcore.diagram.experience import Experience, Move
from qcore.diagram.guesses import TITLES, mark_guess
from qcore.diagram.infer import Diagram, Edge, infer_diagram
from qcore.errors import listed
from qcore.text.numerals import counted
from qcore.worlds.world import World

__all__ = ["TITLES", "comparison", "hints", "mark_guess", "missed_edges", "true_diagram"]


def hints(diagram: Diagram) -> list[str]:
    """Degrees, then corners, then the shape."""
    degrees = Counter(state for edge in diagram.edges for state in edge)
    if not degrees:
        return ["No move between two states has been seen yet. Step the learner first."] * 3
    so_far = "" if diagram.is_complete else " so far"
    tally = sorted(Counter(degrees.values()).items())
    counts = ", ".join(f"{states:,} {'has' if states == 1 else 'have'} {degree}" for degree, states in tally)
    fewest = [state for state in diagram.states if degrees[state] == tally[0][0]]
    if len(tally) == 1:
        corners = f"Every state has the same number of neighbours{so_far}, so none is an end, a corner or an edge."
    else:
        corners = (
            f"The fewest neighbours{so_far}: {listed(fewest)}. Put these at the ends or corners, and work inwards."
        )
    return [
        f"Count each state's neighbours{so_far}: {counts}.",
        corners,
        f"The edges{so_far} make {TITLES[diagram.shape]}.",
    ]


def true_diagram(world: World) -> Diagram:
    """What complete experience would show. Only for comparing with, after the inference is done."""
    moves, queue = [], [state for state, _ in world.starts]
    seen = set(queue)
    for state in queue:
        for action, outcomes in zip(world.actions[state], world.outcomes[state], strict=True):
            for outcome in outcomes:
                times = max(1, round(outcome.probability * 10_000))
                moves.append(
                    Move(
                        world.states[state],
                        action,
                        world.states[outcome.next_state],
                        times,
                        outcome.reward,
                        outcome.terminal,
                    )
                )
                if outcome.next_state not in seen and not outcome.terminal:
                    seen.add(outcome.next_state)
                    queue.append(outcome.next_state)
    return infer_diagram(
        Experience(moves, [world.states[state] for state, _ in world.starts], offered={}, deterministic=True)
    )


def missed_edges(diagram: Diagram, truth: Diagram) -> list[Edge]:
    found = set(map(frozenset, diagram.edges))
    return [edge for edge in truth.edges if frozenset(edge) not in found]


def comparison(diagram: Diagram, truth: Diagram) -> str:
    missed, extra = len(missed_edges(diagram, truth)), len(missed_edges(truth, diagram))
    unseen = len(set(truth.states) - set(diagram.states))
    verdict = (
        f"It missed {counted(missed, 'edge')} and {counted(unseen, 'state')}, drawn dashed in orange."
        if missed
        else "It missed nothing."
    )
    wrong = f" {counted(extra, 'edge')} that it took for usual came from mismoves." if extra else ""
    return f"The learner found {len(truth.edges) - missed:,} of {counted(len(truth.edges), 'edge')}. {verdict}{wrong}"
