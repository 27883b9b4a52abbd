"""Logs of transitions. A log that has been read is a World whose runs follow it."""

import re
from dataclasses import replace

import numpy as np

from qcore import kernel, limits
from qcore.errors import InputError, listed, quoted
from qcore.kernel import Flags, Floats
from qcore.sheet import format_rows, ordered_names, read_sheet, refuse_case_twins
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
    ends = (script[:, kernel.TERMINAL] > 0) | sheet.flags("terminal")
    if world is None and "terminal" not in sheet.columns:
        ends |= _stays(script) & [action.lower() == "exit" for action in actions]
    labels = np.array([cell.strip() for cell in sheet.columns.get("epoch", [""] * len(script))])
    script[:, kernel.TERMINAL] = ends
    script[:, kernel.EPOCH] = np.unique(labels, return_inverse=True)[1] if all(labels) else 0
    if world is None:
        known = _without_actions_in(_stuck_states(script, "terminal" in sheet.columns), known)
    # A program may try the actions of an absorbing state to find that out. Those are not steps.
    script = script[known.legal[script[:, kernel.STATE].astype(int), 0]]
    if len(script) == 0:
        raise InputError("Every row is in an absorbing state, so there is nothing to learn from.")
    _mark_epochs(script, known, "terminal" in sheet.columns)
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
    if origin == landing and not world.actions[origin]:
        return origin, 0, landing, 0.0, True
    choice = _find(action, world.actions[origin], f"Line {line}: state {quoted(state)}", "action")
    row = world.outcomes[origin]
    if not row:
        return origin, choice, landing, 0.0, False
    # A mismove is another action's transition, so this action is searched first and then the rest.
    for outcomes in (row[choice], world.outcomes_under(0.5, origin, choice), *row):
        if matches := [outcome for outcome in outcomes if outcome.next_state == landing]:
            return origin, choice, landing, matches[0].reward, all(outcome.terminal for outcome in matches)
    raise InputError(f"Line {line}: in {world.name}, no move leads from {quoted(state)} to {quoted(next_state)}.")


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


def _stays(script: Floats) -> Flags:
    stays: Flags = script[:, kernel.STATE] == script[:, kernel.NEXT_STATE]
    return stays


def _breaks(script: Floats) -> Flags:
    """The rows after which the epoch column changes, or the agent jumps."""
    jumps = script[1:, kernel.STATE] != script[:-1, kernel.NEXT_STATE]
    return np.append(jumps | (script[1:, kernel.EPOCH] != script[:-1, kernel.EPOCH]), False)


def _stuck_states(script: Floats, ends_are_marked: bool) -> set[int]:
    """Entered, never left, and the end of an epoch; but not a state whose own action is a paid exit."""
    stays, ends, landings = _stays(script), script[:, kernel.TERMINAL] > 0, script[:, kernel.NEXT_STATE].astype(int)
    ended_on_entry = set(landings[~stays & ends].tolist())
    restarted = set() if ends_are_marked else set(landings[_breaks(script)].tolist()) - set(landings[ends].tolist())
    left = set(script[~stays, kernel.STATE].astype(int).tolist())
    exits = set(landings[stays & ends].tolist()) & set(landings[~stays & ~ends].tolist())
    return (ended_on_entry | (restarted & set(landings[~stays].tolist()))) - left - exits


def _without_actions_in(absorbing: set[int], world: World) -> World:
    return replace(world, actions=tuple(() if state in absorbing else each for state, each in enumerate(world.actions)))


def _mark_epochs(script: Floats, world: World, ends_are_marked: bool) -> None:
    """An epoch ends at a terminal row or a break. Only the first stops the update from looking ahead."""
    breaks, ends = _breaks(script), script[:, kernel.TERMINAL] > 0
    if not ends_are_marked:
        # A state without actions is absorbing once the log is seen to restart after it.
        landings = script[:, kernel.NEXT_STATE].astype(int)
        ends |= np.isin(landings, landings[breaks & ~world.legal[landings, 0]])
    script[:, kernel.TERMINAL] = ends
    script[:, kernel.TRUNCATED] = breaks & ~ends
    script[:, kernel.EPOCH] = np.cumsum(np.append(True, (breaks | ends)[:-1]))
