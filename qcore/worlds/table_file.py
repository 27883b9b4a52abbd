"""Worlds as CSV tables of transitions, read and written."""

import math

from qcore.errors import InputError, quoted
from qcore.sheet import format_rows, read_sheet
from qcore.worlds.build import PROBABILITY_SLACK, make_world
from qcore.worlds.world import Outcome, World

_REQUIRED = ("state", "action", "next_state", "reward")
_OPTIONAL = ("probability", "terminal")


def parse_table(text: str, name: str) -> World:
    sheet = read_sheet(text, _REQUIRED, _OPTIONAL)
    (states, next_states, names), actions = sheet.states(), sheet.names("action")
    numbers = {state: number for number, state in enumerate(names)}
    outcomes = map(
        Outcome,
        [numbers[state] for state in next_states],
        sheet.numbers("reward", 0.0),
        sheet.flags("terminal"),
        sheet.numbers("probability", 1.0, blank_allowed=True),
    )
    dynamics: dict[str, dict[str, list[Outcome]]] = {state: {} for state in names}
    first_lines: dict[tuple[str, str], int] = {}
    for line, state, action, outcome in zip(sheet.lines, states, actions, outcomes, strict=True):
        if not 0 <= outcome.probability <= 1:
            raise InputError(f"Line {line}: probability must be from 0 to 1, not {outcome.probability:g}.")
        dynamics[state].setdefault(action, []).append(outcome)
        first_lines.setdefault((state, action), line)
    for (state, action), line in first_lines.items():
        total = math.fsum(outcome.probability for outcome in dynamics[state][action])
        if abs(total - 1) > PROBABILITY_SLACK:
            hint = "Write a third as 1/3." if abs(total - 1) < 0.02 else "A row without one counts as 1."
            raise InputError(
                f"Line {line}: the probabilities of state {quoted(state)}, action {quoted(action)} "
                f"add up to {total:.7g}, not 1. {hint}"
            )
    return make_world(name, dynamics, [(numbers[states[0]], 1.0)])


def format_table(world: World, p: float = 0.0) -> str:
    """Any world with one start, with mismoves of probability p written out."""
    if len(world.starts) > 1 or not world.has_model:
        raise InputError(f"A table holds one start and every transition, so it cannot hold {world.name}.")
    order = sorted(range(len(world.states)), key=lambda state: state != world.starts[0][0])
    rows = [
        (world.states[state], name, world.states[o.next_state], o.reward, o.probability, o.terminal)
        for state in order
        for action, name in enumerate(world.actions[state])
        for o in world.outcomes_under(p, state, action)
    ]
    return format_rows([_REQUIRED + _OPTIONAL, *rows])
