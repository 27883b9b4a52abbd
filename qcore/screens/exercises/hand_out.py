"""The exercise's wording, its variants, and its downloads, beside a preview of its sheet."""

import re

from qcore.errors import InputError
from qcore.exercises import Exercise, printed
from qcore.exercises.paper import Paper
from qcore.exercises.variants import MOST_VARIANTS
from qcore.screens.base.screen import Action, Event, Figures, View
from qcore.screens.base.workspace import Download, Workspace
from qcore.screens.exercises import options, question, watch
from qcore.screens.parts import controls, fields, handing_out, notices
from qcore.screens.parts.fields import Steps
from qcore.text.markup import tag
from qcore.text.typed_numbers import parse_whole, require_whole

_ABOUT_VARIANTS = "Each number has other rewards and other answers, the same for everyone. 0 is the exercise as given."


def view(workspace: Workspace, _: Figures) -> View:
    texts = question.texts_of(workspace)
    variant = texts.get("variant", "0").strip()
    number = int(variant) if re.fullmatch("[0-9]{1,9}", variant) else 0
    form = tag(
        "div.stack",
        fields.text(workspace, "edit:title", "Title", texts.get("title", ""), placeholder="Exercise"),
        fields.text(workspace, "edit:question", "Question, in your own words", texts.get("question", ""), lines=4),
        fields.side_by_side(
            fields.number(workspace, "variant", "Variant", number, Steps(1, 0, MOST_VARIANTS), _ABOUT_VARIANTS),
            tag("div"),
        ),
        handing_out.paper_buttons(),
        tag("div", controls.download_button("The exercise as a file", "save-exercise")),
        tag("div", handing_out.student_link(workspace, options.FOR_STUDENTS, options.TEXTS.values())),
    )
    try:
        exercise = question.exercise_of(workspace)
        sheet = workspace.memo("exercise sheet", exercise, lambda: handing_out.on_screen(*exercise.sheet()))
        preview = tag("div.preview", watch.notes(exercise), sheet)
    except InputError as error:
        preview = notices.problem(error)
    return View([notices.notice_line(workspace), tag("div.columns.wording", form, preview)])


def _choose_variant(workspace: Workspace, event: Event) -> None:
    number = parse_whole(event.value, "Variant")
    require_whole("Variant", number, 1 if workspace.get(options.FOR_STUDENTS) else 0, MOST_VARIANTS)
    question.change(workspace, {"variant": str(number or "")}, "the variant")


def _stem(exercise: Exercise) -> str:
    return "-".join(re.findall(r"\w+", printed.title_of(exercise).lower()))[-80:] or "exercise"


def _paper(workspace: Workspace, is_key: bool) -> tuple[str, Paper]:
    exercise = question.exercise_of(workspace)
    return _stem(exercise), exercise.key() if is_key else exercise.sheet()


def _file(workspace: Workspace, _: Event) -> Download:
    exercise = question.exercise_of(workspace)
    return Download(f"{_stem(exercise)}.toml", exercise.toml())


ACTIONS: dict[str, Action] = {
    "variant": _choose_variant,
    "save-exercise": controls.downloading(_file),
    **handing_out.paper_action(_paper),
}
