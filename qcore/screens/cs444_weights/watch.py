"""Plays the scripted trials update by update, and lets the arrow keys add to them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from qcore.learning.terms import equation_html
from qcore.linear import Problem, Trial, narration, worksheet
from qcore.linear.features import ACTIONS, LEFT, RIGHT
from qcore.linear.problem import decimal
from qcore.linear.trials import Update, WorkedTrial, work
from qcore.screens.base.screen import Event, Figures, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.cs444_weights import for_slides, options, picture, setup
from qcore.screens.parts import controls, notices, player
from qcore.screens.parts.controls import button
from qcore.screens.parts.moments import Moments
from qcore.screens.parts.weight_bars import PLACES, Moved, weight_bars
from qcore.text.markup import Markup, table, tag

_DRIVE = "the drive"
_TABLE_ROWS, _TABLE_TRIALS, _SHOWN_ACTIONS, _SHOWN_TERMS = 40, 4, 14, 8


class Moment(NamedTuple):
    trial: WorkedTrial
    update: Update | None  # None: the trial is about to begin


class TrialsTimeline(Moments[Moment]):
    def __init__(self, workspace: Workspace) -> None:
        self.problem = setup.problem_of(workspace)
        self.worked = setup.worked_of(workspace, self.problem)
        moments = [Moment(trial, update) for trial in self.worked for update in (None, *trial.updates)]
        super().__init__(workspace, options.MOMENT, moments)

    def readout(self) -> object:
        trial, update = self.now
        step = update.step if update else 0
        return ["Trial ", tag("b", trial.number), " · step ", tag("b", step), f" of {len(trial.updates)}"]


def view(workspace: Workspace, figures: Figures) -> View:
    timeline = TrialsTimeline(workspace)
    problem, so_far = timeline.problem, timeline.moments[: timeline.at + 1]
    trial, update = so_far[-1]
    reach = np.array([problem.weights, *(step.after for each in timeline.worked for step in each.updates)])
    weights = update.after if update else trial.first_weights
    moved = Moved(update.before, dict(problem.features.active[update.cell][update.action])) if update else None
    bars = weight_bars(problem.features.names, weights, moved, reach.min(initial=0), reach.max(initial=0))
    for_slides.offer(figures.offers, problem, trial, update)
    buttons = _drive_buttons() if workspace.get(options.DRIVING) else player.transport(timeline)
    screen = tag(
        "div.screen.loose",
        tag("div.toolbar", buttons, controls.option_toggle(workspace, options.DRIVING, "D"), player.slider(timeline)),
        notices.notice_line(workspace, _script(trial, update)),
        _corridor(problem, so_far[-1]),
        tag("div.row.wide", controls.panel("Features and weights", bars), _working(problem, so_far)),
    )
    return View(screen, _results(problem, so_far), player.tick_ms(timeline))


def _drive_buttons() -> list[Markup]:
    return [
        button(ACTIONS[LEFT], "drive", "ArrowLeft", LEFT, "primary"),
        button(ACTIONS[RIGHT], "drive", "ArrowRight", RIGHT, "primary"),
        button("Take back", "take-back", "Backspace"),
    ]


def drive(workspace: Workspace, event: Event) -> None:
    """A move extends the trial on screen, or begins a new one at S if that has ended."""
    timeline = TrialsTimeline(workspace)
    trials, update = _played(timeline), timeline.now.update
    action = RIGHT if event.value == str(RIGHT) else LEFT
    if update and update.next_cell is None:
        trials.append(Trial(timeline.problem.start, (action,)))
    else:
        trials[-1] = trials[-1]._replace(actions=(*trials[-1].actions, action))
    _keep_driven(timeline, trials)


def take_back(workspace: Workspace, _: Event) -> None:
    timeline = TrialsTimeline(workspace)
    if timeline.at == 0:
        return
    trials = _played(timeline)
    last = trials.pop()
    if len(last.actions) > 1 or not trials:
        trials.append(last._replace(actions=last.actions[:-1]))
    _keep_driven(timeline, trials)


def _played(timeline: TrialsTimeline) -> list[Trial]:
    """The trials up to the moment on screen."""
    trial, update = timeline.now
    earlier = [each.trial for each in timeline.worked[: trial.number - 1]]
    return [*earlier, trial.trial._replace(actions=trial.trial.actions[: update.step if update else 0])]


def _keep_driven(before: TrialsTimeline, trials: list[Trial]) -> None:
    workspace, replaces_moves = before.workspace, not before.is_over
    work(before.problem, trials)  # refuses too many before anything is changed
    # A whole drive is one edit, so that no number of moves can push the given trials off the Undo list.
    earlier = workspace.undo_lists[options.PAGE].earlier
    if replaces_moves or not earlier or earlier[-1].label != _DRIVE:
        workspace.remember(options.PAGE, _DRIVE, [options.TRIALS, options.MOMENT])
    workspace.set(options.TRIALS, "\n".join(map(str, trials)))
    player.pause(workspace)
    if replaces_moves:
        workspace.say("The drive goes on from what was on screen, in place of the moves that came next.")
    timeline = TrialsTimeline(workspace)
    timeline.seek(timeline.end)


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


def _corridor(problem: Problem, moment: Moment) -> Markup:
    trial, update = moment
    if update is None:
        lanes = picture.q_lanes(problem, "Q(s, {})", problem.q_table(trial.first_weights))
        return picture.corridor(problem, trial.trial.start, picture.robot(trial.trial.start, jumps=True), lanes)
    before, after = problem.q_table(update.before), problem.q_table(update.after)
    marks = {
        (cell, action): "up" if after[cell, action] > before[cell, action] else "down"
        for cell, action in np.argwhere(before != after).tolist()
    }
    marks[update.cell, update.action] = marks.get((update.cell, update.action), "") + ".taken"
    robot = picture.robot(picture.cell_after(update), exited=update.next_cell is None)
    return picture.corridor(problem, trial.trial.start, robot, picture.q_lanes(problem, "Q(s, {})", after, marks))


def _working(problem: Problem, so_far: Sequence[Moment]) -> Markup:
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
    visited = {moment.update.cell for moment in so_far if moment.update} | {picture.cell_after(update)}
    active = problem.features.active[update.cell][update.action]
    summed = " + ".join(f"w{i}" if f == 1 else f"{decimal(f, 3)}·w{i}" for i, f in active[:_SHOWN_TERMS])
    if len(active) > _SHOWN_TERMS:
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
        equation_html(narration.error_terms(problem, update, PLACES)),
        tag(
            "p.large",
            f"Each weight moves by f times α · δ {narration.equals(nudge, PLACES)} ",
            tag("b", decimal(nudge, PLACES)),
        ),
        tag("p", narration.reason(problem, update, visited)),
        kind="working",
    )


def _results(problem: Problem, so_far: Sequence[Moment]) -> list[object]:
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
