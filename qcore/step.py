"""One step's record: every number that went into the choice and the update."""

from dataclasses import dataclass

from qcore import engine, kernel
from qcore.kernel import Memory
from qcore.settings import Settings
from qcore.worlds.world import World


@dataclass(frozen=True)
class Option:
    """An action as the learner saw it at the moment of choosing."""

    action: str
    q: float
    visits: int
    probability: float


@dataclass(frozen=True)
class Step:
    number: int  # the first step is 1
    epoch: int  # the first epoch is 1
    state: str
    options: tuple[Option, ...]
    action: str
    forced: bool
    scripted: bool  # the action was read from a log
    next_state: str
    reward: float
    slipped: bool
    usual_state: str | None  # where the action leads without a slip, if the world says
    terminal: bool
    truncated: bool
    next_options: tuple[Option, ...]  # in the next state, before the update; none if terminal
    next_action: str | None  # SARSA only
    next_value: float  # what the method takes the next state to be worth
    target: float
    visits: int  # of this state and action, this one included
    alpha: float
    old_q: float
    new_q: float
    settings: Settings

    @property
    def td_error(self) -> float:
        return self.target - self.old_q

    def __str__(self) -> str:
        from qcore.explain import step_text

        return step_text(self)

    def _repr_html_(self) -> str:
        from qcore.explain import notebook_html

        return notebook_html(self)


def recent_row(memory: Memory, number: int) -> list[float]:
    row: list[float] = memory.recent[(number - 1) % len(memory.recent)].tolist()
    return row


def options_at(world: World, settings: Settings, memory: Memory, state: int, undo: int = 0) -> tuple[Option, ...]:
    """A state's actions as they stood before the last `undo` steps."""
    count = len(world.actions[state])
    if count == 0:
        return ()
    rows = slice(state, state + 1)
    scratch = memory._replace(
        **{name: getattr(memory, name)[rows].copy() for name in ("q", "visits", "values", "odds", "odds_totals")}
    )
    steps = int(memory.counts[kernel.STEPS])
    for number in range(steps, steps - undo, -1):
        row = recent_row(memory, number)
        if row[kernel.STATE] == state:
            scratch.q[0, int(row[kernel.ACTION])] = row[kernel.OLD_Q]
            scratch.visits[0, int(row[kernel.ACTION])] -= 1
    kernel.refresh(settings.rules(), engine.as_memoryviews(scratch), 0, count)
    columns = (scratch.q[0], scratch.visits[0], scratch.odds[0] / scratch.odds_totals[0])
    return tuple(map(Option, world.actions[state], *(column.tolist() for column in columns)))


def last_step(world: World, settings: Settings, memory: Memory, forced: bool) -> Step:
    number = int(memory.counts[kernel.STEPS])
    row = recent_row(memory, number)
    state, action, next_state = (int(row[at]) for at in (kernel.STATE, kernel.ACTION, kernel.NEXT_STATE))
    terminal, next_action = bool(row[kernel.TERMINAL]), int(row[kernel.NEXT_ACTION])
    # SARSA chooses an action one step early, before the previous update.
    chosen_early = number > 1 and _planned_ahead(recent_row(memory, number - 1)) and not forced
    usual = world.outcomes[state][action][0].next_state if world.has_model and not world.is_random else None
    return Step(
        number=number,
        epoch=int(row[kernel.EPOCH]),
        state=world.states[state],
        options=options_at(world, settings, memory, state, undo=2 if chosen_early else 1),
        action=world.actions[state][action],
        forced=forced,
        scripted=world.script is not None,
        next_state=world.states[next_state],
        reward=row[kernel.REWARD],
        slipped=bool(row[kernel.SLIPPED]),
        usual_state=None if usual is None else world.states[usual],
        terminal=terminal,
        truncated=bool(row[kernel.TRUNCATED]),
        next_options=() if terminal else options_at(world, settings, memory, next_state, undo=1),
        next_action=None if next_action == kernel.NO_ACTION else world.actions[next_state][next_action],
        next_value=row[kernel.NEXT_VALUE],
        target=row[kernel.TARGET],
        visits=int(memory.visits[state, action]),
        alpha=row[kernel.ALPHA],
        old_q=row[kernel.OLD_Q],
        new_q=row[kernel.NEW_Q],
        settings=settings,
    )


def _planned_ahead(row: list[float]) -> bool:
    return row[kernel.NEXT_ACTION] != kernel.NO_ACTION and not row[kernel.TRUNCATED]
