"""Logs of transitions. A log that has been read is a World whose runs follow it."""

from contextlib import suppress
from dataclasses import replace
from itertools import compress

import numpy as np

from qcore.errors import InputError, quoted
from qcore.runtime.arrays import Flags, Floats, Integers
from qcore.text.numerals import counted, short
from qcore.text.sheet import Sheet, format_rows, read_sheet
from qcore.text.typed_numbers import parse_number
from qcore.worlds.formats.log_steps import Steps, breaks_after, steps_in_world, steps_shown
from qcore.worlds.script import Script
from qcore.worlds.transitions import EPOCH, NEXT_STATE, REWARD, STATE, TERMINAL, TRUNCATED
from qcore.worlds.world import LoggedValue, World, WorldFile

LOG_HEADER = "state,action,next_state,reward,terminal,epoch\n"
_OPTIONAL = ("action", "reward", "terminal", "truncated", "epoch", "next_action", "q")


def read_log(file: WorldFile, world: World | None) -> World:
    """With a world, names are checked against it. Without, a state's actions are those in the log."""
    if world and (file.actions or file.added):
        raise InputError(f"{world.name} already says which actions each state has, so no others can be given.")
    sheet = read_sheet(file.text, ("state", "next_state"), _OPTIONAL, columns=file.columns, guess=True)
    steps = steps_in_world(sheet, world) if world else steps_shown(sheet, file)
    kept = _real_steps(steps, sheet)
    script = steps.script.only(kept)
    _mark_epochs(script, steps.ends)
    remarks = sheet.remarks()
    if not kept.all():
        remarks.append(f"{counted(int((~kept).sum()), 'row')} that only tried an end's actions did not count")
    if "reward" not in sheet.columns and not world:
        remarks.append("there is no reward column, so every reward is 0")
    log = replace(
        steps.world,
        name=file.name,
        title="",
        script=script,
        starts=((int(script[0, STATE]), 1.0),),
        changes=(),
        suggested={},
        next_actions=_next_actions(steps, kept, script),
        logged_q=_logged_q(sheet, kept),
        names_actions="action" in sheet.columns,
        remarks=tuple(remarks),
    )
    log.table()  # refuses an oversized one now rather than at the first step
    return log


def format_log_rows(world: World, rows: Floats) -> str:
    """Lines to go under LOG_HEADER. Each different transition is formatted once."""
    lines: dict[tuple[float, ...], str] = {}
    out = []
    transitions = map(tuple, rows[:, : TERMINAL + 1].tolist())
    for transition, epoch in zip(transitions, rows[:, EPOCH].astype(int).tolist(), strict=True):
        if transition not in lines:
            state, action, next_state = map(int, transition[:REWARD])
            names = (world.states[state], world.actions[state][action], world.states[next_state])
            cells = (*names, transition[REWARD], bool(transition[TERMINAL]))
            lines[transition] = format_rows([cells])[:-1]
        out.append(f"{lines[transition]},{epoch}\n")
    return "".join(out)


def _real_steps(steps: Steps, sheet: Sheet) -> Flags:
    """A program may try the actions of an absorbing state to find that out. Those are not steps."""
    world, script = steps.world, steps.script
    kept: Flags = np.array(list(map(bool, world.actions)))[script[:, STATE]]
    for row in np.flatnonzero(~kept & (script[:, REWARD] != 0))[:1]:
        raise InputError(
            f"Line {sheet.lines[row]}: in {world.name}, state {quoted(world.states[int(script[row, STATE])])} is an "
            f"end, where nothing pays; but this row pays {short(script[row, REWARD])}."
        )
    if not kept.any():
        raise InputError("Every row is in an absorbing state, so there is nothing to learn from.")
    return kept


def _mark_epochs(script: Script, end_states: Flags) -> None:
    """An epoch ends at a terminal row or a break. Only the first stops the update from looking ahead."""
    breaks = breaks_after(script)
    ends = script[:, TERMINAL] | end_states[script[:, NEXT_STATE]]
    script[:, TERMINAL] = ends
    script[:, TRUNCATED] = breaks & ~ends
    script[:, EPOCH] = np.cumsum(np.append(True, (breaks | ends)[:-1]), dtype=np.int32)


def _next_actions(steps: Steps, kept: Flags, script: Script) -> Integers | None:
    if steps.next_actions is None:
        return None
    return np.where(script[:, TERMINAL], -1, steps.next_actions[kept])


def _logged_q(sheet: Sheet, kept: Flags) -> tuple[LoggedValue, ...] | None:
    if "q" not in sheet.columns:
        return None
    cells, marks = sheet.columns["q"], sheet.grouping_marks()
    values = {}
    for text in cells.texts:
        with suppress(InputError):  # a wrong answer to mark, and no reason not to replay the log
            values[text] = parse_number(text, "q", marks)
    rows = compress(zip(cells, sheet.lines, strict=True), kept.tolist())
    return tuple(LoggedValue(text.strip(), values.get(text), line) for text, line in rows)
