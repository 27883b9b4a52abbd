"""Plays an exercise update by update."""

import numpy as np

from qcore.exercises import Exercise, printed
from qcore.figures.heatmaps import Scene, board_for, q_heatmap, v_heatmap
from qcore.figures.linear_drawings import weights_picture
from qcore.learning.terms import equation_html
from qcore.runs import explain, worked
from qcore.runs.step import Step
from qcore.screens.base.offers import Offers
from qcore.screens.base.screen import Figures, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.exercises import options, tables
from qcore.screens.exercises.timeline import ExerciseTimeline, Moment, goes_one_by_one
from qcore.screens.parts import controls, notices, player
from qcore.screens.parts.weight_bars import Moved, weight_bars
from qcore.text.markup import Markup, tag

_FORMS = {"blend": "As a blend", "error": "With the TD error"}
_WEIGHT_PLACES = 6
_MOST_BARS = 9


def view(workspace: Workspace, figures: Figures) -> View:
    timeline = ExerciseTimeline(workspace)
    exercise, moment, scene = timeline.exercise, timeline.now, timeline.scene()
    has_features = exercise.settings.has_features
    panels = [] if has_features else [controls.panel("Episodes", tables.episodes(exercise, moment), kind="narrow")]
    if workspace.get(options.HEATMAPS):
        panels += _heatmaps(exercise, scene, figures)
        figures.offers.heatmaps(_picture_title(exercise, moment), scene, board_for(exercise.task.log))
    else:
        learns = exercise.settings.learner.learns
        numbers = tables.values(exercise.task.log, learns, scene, moment)
        panels.append(controls.panel(f"{learns} values", numbers, kind="narrow" if has_features else ""))
    if has_features:
        panels.append(
            controls.panel("Features and weights", _bars(workspace, figures.offers, exercise, moment), kind="bars")
        )
    form = not has_features and controls.select("edit:form", "Write the update", _FORMS, exercise.form)
    hint = "Press Step, or the → key. To work your own question, paste its episodes in the sidebar."
    if moment.step:
        hint = "Pink marks the entry just updated; dots mark what the update read."
    screen = tag(
        "div.screen.lower.exercise",
        tag("div.toolbar", player.transport(timeline), player.slider(timeline)),
        notices.notice_line(workspace, notices.tip(hint)),
        notes(exercise, with_answers=timeline.is_over),
        tag("div.maps", panels),
        tag("div.toolbar.display", controls.option_toggle(workspace, options.HEATMAPS, "H"), form),
        tag("div.explanation", _working(figures.offers, exercise, moment), aria_live="polite"),
    )
    below = has_features and controls.panel("Episodes", tables.episodes(exercise, moment), kind="narrow")
    return View(screen, below, player.tick_ms(timeline))


def notes(exercise: Exercise, with_answers: bool = True) -> list[Markup]:
    shown = exercise.notes if with_answers else exercise.notes_without_answers
    return [tag("p.hint.small", note.replace("Give --actions ", "Under Actions, give ")) for note in shown]


def _picture_title(exercise: Exercise, moment: Moment) -> str:
    when = f"step {moment.step.number:,}" if moment.step else "before the first step"
    return f"{printed.title_of(exercise)}: {when}"


def _heatmaps(exercise: Exercise, scene: Scene, figures: Figures) -> list[Markup]:
    """Beside the weights, there is room for one."""
    board, learns = board_for(exercise.task.log), exercise.settings.learner.learns
    panels = []
    if learns == "V" or not exercise.settings.has_features:
        panels.append(controls.panel("V", figures.box("v", v_heatmap(board, scene), "Heatmap: V")))
    if learns == "Q":
        panels.append(controls.panel("Q", figures.box("q", q_heatmap(board, scene), "Heatmap: Q"), share=board.q_share))
    return [tag("div.pair.stacked" if board.stacked else "div.pair", panels)]


def _bars(workspace: Workspace, offers: Offers, exercise: Exercise, moment: Moment) -> Markup:
    features, log, steps = exercise.task.features, exercise.task.log, exercise.steps
    assert features is not None

    def axis() -> tuple[float, float]:
        reach = np.array([steps[0].weights_before, *(step.weights for step in steps)])
        return reach.min(initial=0), reach.max(initial=0)

    step, update, moved = moment.step, moment.update, None
    if step and update:
        state = log.state_number(update.state)
        column = 0 if update.action is None else log.action_number(state, update.action)
        moved = Moved(step.weights_before, dict(features.active(state, column)))
    weights = step.weights if step else steps[0].weights_before
    offers.picture("Weights", lambda: weights_picture(_picture_title(exercise, moment), features.names, weights))
    low, high = workspace.memo("exercise axis", exercise, axis)
    return weight_bars(features.names, weights, moved, low, high, _WEIGHT_PLACES, _MOST_BARS)


def _working(offers: Offers, exercise: Exercise, moment: Moment) -> Markup:
    step, update = moment.step, moment.update
    if step is None:
        setting = [tag("p.large", line) for line in printed.setting(exercise).splitlines()]
        return controls.panel(printed.title_of(exercise), setting, kind="update")
    sentence = tag("p", _move(exercise, step), " ", explain.method_sentence(step))
    if update is None:
        return controls.panel("No update", sentence, kind="update")
    settings = step.settings
    title: list[object] = [tag("span.rule", worked.rule_text(update, settings, exercise.form))]
    if step.update_count > 1:
        which = moment.place + 1 if goes_one_by_one(step) else "the first"
        title.append(tag("small", f" · {which} of {step.update_count:,} updates"))
    lines = [worked.equation_terms(update, settings, exercise.form)]
    if update.kind == "trace" and not settings.has_features:
        lines.insert(0, worked.error_terms(step.updates[0], settings))
    offers.update(worked.rule_text(update, settings, exercise.form), lines)
    return controls.panel(title, [equation_html(line) for line in lines], sentence, kind="update")


def _move(exercise: Exercise, step: Step) -> list[object]:
    action = [" it took ", tag("b", step.action)] if exercise.task.log.names_actions else " it went on"
    return ["In ", tag("b", step.state), action, ". ", explain.move_sentence(step)]
