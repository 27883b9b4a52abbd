"""A run's diagram, step after step, without inferring all of it again each time."""

from dataclasses import replace
from typing import NamedTuple

from qcore.diagram.experience import Counts, Move, Tally
from qcore.diagram.infer import Diagram, infer_diagram, parked
from qcore.runs.run import Run
from qcore.text.spelling import ordered_names

LARGE = 5_000  # different moves; inference takes about 20 µs for each
STEPS_BETWEEN_INFERENCES = 200


class _Inferred(NamedTuple):
    step: int
    counts: Counts
    diagram: Diagram
    is_certain: bool  # nothing is left to chance, so counts are not evidence


class LiveDiagram:
    """The latest steps are added to the last inference where they cannot change it.

    In a large diagram a few are added even where they might, and the rule then says when it was inferred.
    """

    def __init__(self, run: Run) -> None:
        self._tally = Tally(run)
        self._inferred: _Inferred | None = None
        self._shown: tuple[Counts, Diagram] | None = None

    def at(self, run: Run) -> Diagram:
        self._tally.catch_up(run)
        if self._shown is None or self._shown[0] is not self._tally.counts:
            self._shown = self._tally.counts, self._extended() or self._infer()
        return self._shown[1]

    def _infer(self) -> Diagram:
        experience = self._tally.experience()
        has_one_outcome_each = len({move[:2] for move in experience.moves}) == len(experience.moves)
        diagram, is_certain = infer_diagram(experience), experience.deterministic and has_one_outcome_each
        self._inferred = _Inferred(self._tally.steps, self._tally.counts, diagram, is_certain)
        return diagram

    def _extended(self) -> Diagram | None:
        tally, last = self._tally, self._inferred
        if last is None or not tally.counts.has_all_of(last.counts) or tally.starts != last.diagram.starts:
            return None
        is_exact = last.is_certain and tally.is_deterministic and len(tally.counts.keys) == len(last.counts.keys)
        is_recent = abs(tally.steps - last.step) <= STEPS_BETWEEN_INFERENCES
        if not is_exact and not (is_recent and len(last.counts.keys) > LARGE):
            return None
        recounted, fresh = tally.changes_since(last.counts)
        diagram = _recounted(last.diagram, recounted)
        if is_exact:
            return diagram
        diagram = _with_moves(diagram, fresh, tally)
        if last.diagram.untried and not diagram.untried:
            return None  # the rule may have become final
        return replace(diagram, rule=f"{diagram.rule} (as inferred at step {last.step:,})")


def _recounted(diagram: Diagram, recounted: dict[Move, Move]) -> Diagram:
    states = {move.state for move in recounted}

    def renewed(moves: list[Move]) -> list[Move]:
        return [recounted.get(move, move) if move.state in states else move for move in moves]

    return replace(diagram, usual=renewed(diagram.usual), mismoves=renewed(diagram.mismoves))


def _with_moves(diagram: Diagram, fresh: list[Move], tally: Tally) -> Diagram:
    """For now, an action's first outcome counts as its usual one, and any other as a mismove."""
    if not fresh:
        return diagram
    origins = {move.state for move in fresh}
    tried = {move[:2] for move in (*diagram.usual, *diagram.mismoves) if move.state in origins}
    usual: list[Move] = []
    mismoves: list[Move] = []
    for move in sorted(fresh, key=lambda move: -move.times):
        (mismoves if move[:2] in tried else usual).append(move)
        tried.add(move[:2])

    landings = {move.next_state: move.terminal for move in fresh if move.next_state not in diagram.positions}
    states = ordered_names([*diagram.states, *landings]) if landings else diagram.states
    order = {state: number for number, state in enumerate(states)}
    ways = [(move.state, move.next_state) for move in usual if move.state != move.next_state]
    edges = [(one, other) if order[one] < order[other] else (other, one) for one, other in ways]
    entered = [state for state, is_end in landings.items() if not is_end]

    untried = diagram.untried | {state: list(tally.offered(state)) for state in entered}
    for state in origins & untried.keys():
        untried[state] = [action for action in untried[state] if (state, action) not in tried]
    return replace(
        diagram,
        states=states,
        absorbing=[*diagram.absorbing, *(state for state, is_end in landings.items() if is_end)],
        usual=diagram.usual + usual,
        mismoves=diagram.mismoves + mismoves,
        edges=list(dict.fromkeys([*diagram.edges, *edges])),
        untried={state: actions for state, actions in untried.items() if actions},
        unfinished=diagram.unfinished + entered,
        positions=diagram.positions | parked(list(landings), diagram.positions.values()),
    )
