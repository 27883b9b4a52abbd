"""Logs of transitions. A log that has been read is a World whose runs follow it."""

import re
from dataclasses import replace

import numpy as np

from qcore import kernel, limits
from qcore.errors import InputError, listed, quoted
from qcore.kernel import Floats
from qcore.sheet import Sheet, format_rows, ordered_names, read_sheet, refuse_case_twins
from qcore.worlds.world import World

LOG_HEADER = "state,action,next_state,reward,terminal,epoch\n"


def parse_log(text: str, name: str, world: World | None = None) -> World:
    """With a world, names are checked against it. Without, a state's actions are those in the log."""
    sheet = read_sheet(text, ("state", "action", "next_state"), ("reward", "terminal", "epoch"))
    # A world settles which spelling is meant, so only without one must the log agree with itself.
    states, next_states, names = (sheet.names("state"), sheet.names("next_state"), []) if world else sheet.states()
    actions = sheet.names("action")
    known = world or _world_shown_by(name, names, states, actions, sheet.lines)
    script = np.zeros((len(states), kernel.TRANSITION_COLUMNS))
    triples = list(zip(states, actions, next_states, strict=True))
    first_lines = dict(zip(reversed(triples), reversed(sheet.lines), strict=True))
    numbered = {triple: _numbered(known, *triple, first_lines[triple]) for triple in dict.fromkeys(triples)}
    script[:, : kernel.TERMINAL + 1] = [numbered[triple] for triple in triples]
    if "reward" in sheet.columns:
        script[:, kernel.REWARD] = sheet.numbers("reward", 0.0)
    _mark_epochs(script, sheet, known)
    return replace(known, name=name, script=script, starts=((int(script[0, kernel.STATE]), 1.0),))


def format_log_rows(world: World, rows: Floats) -> str:
    """Lines to go under LOG_HEADER. Each different transition is formatted once."""
    lines: dict[tuple[float, ...], str] = {}
    out = []
    transitions = map(tuple, rows[:, : kernel.TERMINAL + 1].tolist())
    for transition, epoch in zip(transitions, rows[:, kernel.EPOCH].astype(int).tolist(), strict=True):
        if transition not in lines:
            state, action, next_state = map(int, transition[: kernel.REWARD])
            names = (world.states[state], world.actions[state][action], world.states[next_state])
            cells = (*names, transition[kernel.REWARD], bool(transition[kernel.TERMINAL]))
            lines[transition] = format_rows([cells])[:-1]
        out.append(f"{lines[transition]},{epoch}\n")
    return "".join(out)


def _world_shown_by(name: str, names: list[str], states: list[str], actions: list[str], lines: list[int]) -> World:
    refuse_case_twins(reversed(dict.fromkeys(actions)), actions, lines, "action")
    shown: dict[str, list[str]] = {state: [] for state in names}
    for state, action in dict.fromkeys(zip(states, actions, strict=True)):
        shown[state].append(action)
    limits.at_most(max(map(len, shown.values())), limits.ACTIONS, "actions in one state")
    legal = tuple(tuple(ordered_names(each)) for each in shown.values())
    return World(name, tuple(names), legal, outcomes=((),) * len(names))


def _numbered(world: World, state: str, action: str, next_state: str, line: int) -> tuple[float, ...]:
    """State, action and next state as numbers, with the reward and the end that the world gives them."""
    origin, landing = (_find(name, world.states, f"Line {line}: {world.name}", "state") for name in (state, next_state))
    choice = _find(action, world.actions[origin], f"Line {line}: state {quoted(state)}", "action")
    # A mismove is another action's transition, so this action is searched first and then the rest.
    row = world.outcomes[origin]
    matches = [o for outcomes in (*row[choice : choice + 1], *row) for o in outcomes if o.next_state == landing]
    if matches:
        return origin, choice, landing, matches[0].reward, matches[0].terminal
    return origin, choice, landing, 0.0, bool(row) and not world.actions[landing]


def _find(name: str, names: tuple[str, ...], owner: str, what: str) -> int:
    if name in names:
        return names.index(name)
    alike = [
        number
        for number, other in enumerate(names)
        if other.casefold() == re.sub(r"(?<=[0-9])\.0+$", "", name.casefold())
    ]
    if len(alike) != 1:
        raise InputError(f"{owner} has no {what} {quoted(name)}. It has {listed(names) or 'none'}.")
    return alike[0]


def _mark_epochs(script: Floats, sheet: Sheet, world: World) -> None:
    """An epoch ends at a terminal row, where the epoch column changes, or where the agent jumps."""
    breaks = np.append(script[1:, kernel.STATE] != script[:-1, kernel.NEXT_STATE], False)
    epochs = np.array([cell.strip() for cell in sheet.columns.get("epoch", [""])])
    if all(epochs):
        breaks[:-1] |= epochs[1:] != epochs[:-1]
    ends = script[:, kernel.TERMINAL] > 0
    if "terminal" in sheet.columns:
        ends |= sheet.flags("terminal")
    else:
        # A state that is never acted in is absorbing once the log is seen to restart after it.
        landings = script[:, kernel.NEXT_STATE].astype(int)
        ends |= np.isin(landings, landings[breaks & ~world.legal[landings, 0]])
    script[:, kernel.TERMINAL] = ends
    script[:, kernel.TRUNCATED] = breaks & ~ends
    script[:, kernel.EPOCH] = np.cumsum(np.append(True, (breaks | ends)[:-1]))
