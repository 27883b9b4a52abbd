"""The question beside a box for the answer. A link for students shows nothing else."""

from functools import partial

from qcore.errors import InputError, listed
from qcore.exercises import Exercise, printed
from qcore.screens.base.screen import Figures, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.exercises import options, question
from qcore.screens.parts import answers, controls, fields, handing_out, notices
from qcore.text.markup import Markup, tag


def view(workspace: Workspace, _: Figures) -> View:
    return View(_columns(workspace, question.exercise_of(workspace), None))


def for_students(workspace: Workspace, _: Figures) -> View:
    has_variant = "variant" in question.texts_of(workspace)
    variant = has_variant and fields.text(workspace, "variant", "Variant", workspace.get(options.TEXTS["variant"]))
    try:
        exercise = question.exercise_of(workspace)
    except InputError as error:
        return View([notices.notice_line(workspace), notices.problem(error), tag("div.form-row", variant)])
    sheet = controls.download_button("Sheet (HTML)", "save-paper", "sheet.html")
    return View(_columns(workspace, exercise, tag("div.form-row", variant, sheet)))


def _columns(workspace: Workspace, exercise: Exercise, extras: object) -> Markup:
    shown = workspace.memo(
        "exercise question",
        exercise,
        lambda: handing_out.on_screen(printed.title_of(exercise), printed.question_blocks(exercise)),
    )
    boxes = [_box(workspace, exercise, episode) for episode in printed.asked_episodes(exercise)]
    request = tag("h3", printed.request(exercise))
    answering = tag("div.stack.answering", request, notices.notice_line(workspace, answers.HINT), boxes, extras)
    return tag("div.columns", shown, answering)


def _box(workspace: Workspace, exercise: Exercise, episode: int) -> Markup:
    labels = [blank.label for blank in exercise.blanks(episode).orders[0]]
    place = printed.asked_episodes(exercise).index(episode)
    example = ", ".join(f"{label} = …" for label in labels[:2])
    check = partial(exercise.check, episode=episode)
    return answers.box(
        workspace, options.ANSWERS, place, f"After episode {episode}: {listed(labels, 8)}", check, example
    )
