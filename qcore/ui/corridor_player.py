"""Plays the scripted trials frame by frame, and lets the arrow keys add to them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from qcore import explain
from qcore.linear import Problem, Trial, narration, worksheet
from qcore.linear.features import ACTIONS
from qcore.linear.problem import decimal
from qcore.linear.trials import Update, WorkedTrial, work
from qcore.markup import Markup, table, tag
from qcore.ui import controls, options
from qcore.ui import corridor_picture as picture
from qcore.ui.controls import button
from qcore.ui.corridor_picture import PLACES
from qcore.ui.corridor_setup import set_trials, trials_of, worked_of
from qcore.ui.stage import Event, Stage
from qcore.ui.workspace import Workspace

_FRAME_MS = 1400
_TABLE_ROWS, _TABLE_TRIALS, _SHOWN_ACTIONS = 40, 4, 14


class Frame(NamedTuple):
    trial: WorkedTrial
    update: Update | None  # None: the trial is about to begin


def frames_of(worked: Sequence[WorkedTrial]) -> list[Frame]:
    return [Frame(trial, update) for trial in worked for update in (None, *trial.updates)]


def play(workspace: Workspace, problem: Problem) -> None:
    def handle(event: Event) -> None:
        if event.act in ("drive", "undrive"):
            _drive(workspace, problem, event)
        end = len(frames_of(worked_of(workspace, problem))) - 1
        at = end if event.act in ("drive", "undrive") else min(end, workspace.get(options.FRAME))
        workspace.set(options.FRAME, controls.move_position(workspace, event, at, end))

    stage = Stage(workspace, "corridor")
    stage.handle(handle)
    worked = worked_of(workspace, problem)
    frames = frames_of(worked)
    at = min(workspace.get(options.FRAME), len(frames) - 1)
    trial, update = frames[at]
    reach = np.array([0.0, *problem.weights, *(w for each in worked for step in each.updates for w in step.after)])
    bars = picture.weight_bars(
        problem, update.after if update else trial.first_weights, update, reach.min(), reach.max()
    )
    where = (
        "Trial ",
        tag("b", trial.number),
        " · step ",
        tag("b", update.step if update else 0),
        f" of {len(trial.updates)}",
    )
    screen = tag(
        "div.screen.loose",
        tag("div.toolbar", _buttons(workspace, at, len(frames) - 1), controls.timeline(at, len(frames) - 1, where)),
        controls.notice_line(workspace, _script(trial, update), undo=False),
        _corridor(problem, frames[at]),
        tag("div.row.wide", controls.panel("Features and weights", bars), _working(problem, frames[: at + 1])),
    )
    stage.show(screen, _results(problem, frames[: at + 1]), tick_ms=_FRAME_MS if workspace.playing else None)


def _buttons(workspace: Workspace, at: int, end: int) -> list[Markup]:
    driving = workspace.get(options.DRIVING)
    if driving:
        moves = [
            button(name, "drive", key, number, "primary")
            for number, (name, key) in enumerate(zip(ACTIONS, ("ArrowLeft", "ArrowRight"), strict=True))
        ]
        moves.append(button("Take back", "undrive", "Backspace"))
    else:
        moves = controls.transport(workspace, at, end)
    return [*moves, controls.option_toggle(workspace, options.DRIVING, "Drive", "D")]


def _drive(workspace: Workspace, problem: Problem, event: Event) -> None:
    """A move extends the last trial, or begins a new one at S if that has ended."""
    trials = trials_of(workspace, problem)
    if event.act == "undrive":
        last = trials.pop()
        if len(last.actions) > 1 or not trials:
            trials.append(last._replace(actions=last.actions[:-1]))
    elif worked_of(workspace, problem)[-1].exited:
        trials.append(Trial(problem.start, (int(event.value == "1"),)))
    else:
        trials[-1] = trials[-1]._replace(actions=(*trials[-1].actions, int(event.value == "1")))
    work(problem, trials)  # refuses too many before anything is changed
    set_trials(workspace, trials)
    workspace.playing, workspace.needs_full_rerun = False, True


def _script(trial: WorkedTrial, update: Update | None) -> list[object]:
    step = update.step if update else 0
    first = max(0, step - 1) // _SHOWN_ACTIONS * _SHOWN_ACTIONS
    actions = [
        tag("span.chip.now" if number == step else "span.chip", ACTIONS[action])
        for number, action in enumerate(trial.trial.actions[first : first + _SHOWN_ACTIONS], first + 1)
    ]
    more = " …" if len(trial.trial.actions) > first + _SHOWN_ACTIONS else ""
    return [
        f"From cell {trial.trial.start}: ",
        "… " if first > 0 else "",
        actions,
        more,
        trial.note and tag("span.aside-note", trial.note),
    ]


def _corridor(problem: Problem, frame: Frame) -> Markup:
    trial, update = frame
    if update is None:
        lanes = picture.q_lanes(problem, "Q(s, {})", problem.q_table(trial.first_weights))
        return picture.corridor(problem, trial.trial.start, picture.robot(trial.trial.start, False, True), lanes)
    before, after = problem.q_table(update.before), problem.q_table(update.after)
    marks = {
        (cell, action): "up" if after[cell, action] > before[cell, action] else "down"
        for cell, action in np.argwhere(before != after).tolist()
    }
    marks[update.cell, update.action] = marks.get((update.cell, update.action), "") + ".taken"
    robot = picture.robot(
        update.cell if update.next_cell is None else update.next_cell, update.next_cell is None, False
    )
    return picture.corridor(problem, trial.trial.start, robot, picture.q_lanes(problem, "Q(s, {})", after, marks))


def _working(problem: Problem, so_far: list[Frame]) -> Markup:
    trial, update = so_far[-1]
    if update is None:
        carried = (
            "The weights carry over from the trial before."
            if trial.number > 1
            else "Press Step, or the → key, to take the first action."
        )
        rule = (
            "Each step works out one TD error, δ = r + γ · max Q(s′, a′) − Q(s, a), "
            "and then moves every weight by α · δ · f."
        )
        return controls.panel(
            f"Trial {trial.number} begins in cell {trial.trial.start}",
            tag("p", carried),
            tag("p", rule),
            kind="working",
        )
    visited = {frame.update.cell for frame in so_far if frame.update} | {
        update.cell if update.next_cell is None else update.next_cell
    }
    summed = " + ".join(
        f"w{i}" if f == 1 else f"{decimal(f, 3)}·w{i}"
        for i, f in problem.features.active[update.cell][update.action][:8]
    )
    if len(problem.features.active[update.cell][update.action]) > 8:
        summed += " + …"
    nudge = problem.alpha * update.td_error
    move = "it exits" if update.next_cell is None else f"it moves to cell {update.next_cell}"
    return controls.panel(
        f"{ACTIONS[update.action]} in cell {update.cell}: {move}",
        tag(
            "p",
            f"Before the update, Q({update.cell}, {ACTIONS[update.action]}) = {summed or 0} "
            f"{narration.equals(update.old_q, PLACES)} {decimal(update.old_q, PLACES)}.",
        ),
        explain.equation_html(narration.error_terms(problem, update, PLACES)),
        tag(
            "p.large",
            f"Each weight moves by f times α · δ {narration.equals(nudge, PLACES)} ",
            tag("b", decimal(nudge, PLACES)),
        ),
        tag("p", narration.reason(problem, update, visited)),
        kind="working",
    )


def _results(problem: Problem, so_far: list[Frame]) -> list[object]:
    """Only what has been played, so that the page gives nothing away early."""
    finished = [trial for trial, update in so_far if update and update is trial.updates[-1]]
    done = [(trial.number, update) for trial, update in so_far if update]
    rows = [worksheet.update_row(*each) for each in done[-_TABLE_ROWS:]]
    caption = "Updates so far" + (f" (the last {_TABLE_ROWS}; the download has all)" if len(done) > _TABLE_ROWS else "")
    return [
        [
            tag(
                "section.after",
                tag("h3", f"After trial {trial.number}"),
                tag("div.scroll", worksheet.result_tables(problem, trial)),
            )
            for trial in finished[-_TABLE_TRIALS:]
        ],
        bool(rows) and tag("div.scroll", table(worksheet.update_header(problem), rows, caption), tabindex=0),
    ]
