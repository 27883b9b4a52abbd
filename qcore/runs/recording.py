"""Takes one step with the ledger on, and reads the ledger into a Step."""

from collections.abc import Sequence

from qcore.learning.ledger import KINDS, SLIPPED, OptionRow, UpdateRow, new_ledger
from qcore.learning.method import Setup
from qcore.learning.progress import Stop
from qcore.learning.update import Option, Update
from qcore.runs.learner import Learner
from qcore.runs.step import Step
from qcore.runtime.arrays import Floats
from qcore.worlds.environments import NO_ACTION
from qcore.worlds.transitions import ACTION, EPOCH, NEXT_STATE, REWARD, STATE, TERMINAL, TRUNCATED
from qcore.worlds.world import MOVES, World

LISTED_UPDATES = 1024


def recorded_step(learner: Learner, previous: Step | None) -> tuple[Step, Floats]:
    """The step, and its row of transition columns."""
    stage, progress = learner.stage, learner.progress
    _, world, settings, _ = stage
    width, before = world.legal.shape[1], progress.steps
    was_planned, weights_before = progress.planned_action != NO_ACTION, learner.weights
    epsilon_factor = 1.0 if stage.before == before and "epsilon" in stage.changed else progress.epsilon_factor
    ledger = new_ledger(1, LISTED_UPDATES, width)
    learner.advance(Stop(before + 1), 1, ledger)

    row = ledger.moves[0].tolist()
    state, action, next_state = (int(row[column]) for column in (STATE, ACTION, NEXT_STATE))
    forced = learner.course.forced_at(before) is not None
    options = named_options(world.actions[state], ledger.options)
    if was_planned and previous and not forced:
        options = previous.next_options  # it was chosen a step early, before that step's update
    setup = learner.setup(stage)
    updates = tuple(_update(each, setup) for each in ledger.updates[: ledger.filled.updates])
    planned = learner.progress.planned_action
    next_action = None if planned == NO_ACTION else world.actions[next_state][planned]
    if row[TRUNCATED] and settings.method == "sarsa" and updates:
        next_action = updates[0].next_action
    usual = world.outcomes[state][action][0].next_state if world.has_model and not world.is_random else None
    step = Step(
        number=before + 1,
        epoch=int(row[EPOCH]),
        state=world.states[state],
        options=options,
        action=world.actions[state][action],
        forced=forced,
        scripted=world.script is not None,
        next_state=world.states[next_state],
        reward=row[REWARD],
        slipped=bool(row[SLIPPED]),
        fell=_fell(world, state, next_state, row[REWARD]),
        usual_state=None if usual is None else world.states[usual],
        terminal=bool(row[TERMINAL]),
        truncated=bool(row[TRUNCATED]),
        next_options=() if row[TERMINAL] else named_options(world.actions[next_state], ledger.options[width:]),
        next_action=next_action,
        updates=updates,
        update_count=ledger.filled.updates,
        epsilon=settings.epsilon * epsilon_factor,
        weights_before=weights_before,
        weights=learner.weights,
        settings=settings,
    )
    return step, ledger.moves


def named_options(actions: Sequence[str], rows: Sequence[OptionRow]) -> tuple[Option, ...]:
    pairs = zip(actions, rows, strict=False)
    return tuple(Option(action, row.q, row.visits, row.probability, row.bonus) for action, row in pairs)


def _fell(world: World, state: int, next_state: int, reward: float) -> bool:
    """Whether this is where a move over a cliff leads from here, and what it pays."""
    grid = world.grid
    if grid is None or not grid.cliffs or not world.outcomes[state]:
        return False
    row, column = grid.cells[state]
    for direction, outcomes in zip(grid.directions[state], world.outcomes[state], strict=True):
        down, right = MOVES.get(direction, (0, 0))
        if (row + down, column + right) in grid.cliffs and outcomes[0][:2] == (next_state, reward):
            return True
    return False


def _update(row: UpdateRow, setup: Setup) -> Update:
    world, method = setup.world, setup.settings.learner
    return Update(
        kind=KINDS[row.kind],
        state=world.states[row.state],
        action=None if method.learns == "V" else world.actions[row.state][row.column],
        old=row.old,
        new=row.new,
        target=row.target,
        td_error=row.td_error,
        alpha=row.alpha,
        visits=row.times,
        trace=row.trace,
        reward=row.reward,
        span=row.span,
        bonus=row.bonus,
        terminal=bool(row.terminal),
        next_state=world.states[row.next_state],
        next_action=None if row.next_action < 0 else world.actions[row.next_state][row.next_action],
        next_value=row.next_value,
        parts=method.parts(row, setup),
    )
