"""Marks uploaded logs of students' programs, by the settings in the sidebar."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from qcore import limits
from qcore.errors import InputError
from qcore.exercises.programs import MARKS_HEADER, MarkedLog, mark_log
from qcore.exercises.texts import log_under, settings_in
from qcore.learning.settings import Settings
from qcore.runs import packing
from qcore.runtime.watching import OnProgress
from qcore.screens.base.jobs import Job
from qcore.screens.base.screen import Action, Event, Figures, View
from qcore.screens.base.workspace import Download, Upload, Workspace
from qcore.screens.exercises import question
from qcore.screens.parts import controls, fields, notices
from qcore.text.files import SHEET_SUFFIXES
from qcore.text.markup import Markup, table, tag
from qcore.text.numerals import counted
from qcore.text.sheet import format_rows

_MOST_LOGS, _MOST_MEGABYTES = 300, 50
_WORDING = ("title", "question", "variant", "form", "episodes")
_SIGNS = {"right": "✓ right", "wrong": "✗ wrong"}
_ABOUT = (
    "Upload one log or a whole class's. Each needs the columns state, action, next_state, reward and q, the value "
    "after that row's update. They are marked by the world, method, α and γ in the sidebar."
)


def view(workspace: Workspace, _: Figures) -> View:
    chooser = fields.upload("add-log", "Programs' logs", SHEET_SUFFIXES, multiple=True)
    top = [notices.notice_line(workspace), tag("div.columns", tag("p.large", _ABOUT), chooser)]
    if not workspace.uploads:
        return View(top)
    job = _marking(workspace)
    if not job.finished:
        return View([top, controls.progress(job, "Marking", "clear-logs")])
    results = job.result()
    rows = [[each.file, _chip(each.row[1]), *each.row[2:]] for each in results]
    buttons = [controls.download_button("Marks (CSV)", "save-marks"), controls.button("Clear", "clear-logs")]
    marks = tag("div.marks", table([name.capitalize() for name in MARKS_HEADER], rows))
    return View([top, marks, tag("div.toolbar", buttons), [_details(each) for each in results]])


def _chip(mark: str) -> Markup:
    return tag(f"span.chip.{mark}" if mark in _SIGNS else "span.chip", _SIGNS.get(mark, mark))


def _details(marked: MarkedLog) -> Markup | None:
    if marked.first_wrong_step:
        lines = [tag("p.large", line) for line in (*marked.worked[1:], marked.comparison)]
        title = tag("h3", f"{marked.file}, {marked.place}")
        return tag("section.answers.marked-log", title, lines, tag("p.verdict", marked.explanation))
    if said := marked.error or marked.explanation:
        return tag("section.answers.marked-log", tag("h3", marked.file), tag("p", said))
    return None


def _marking(workspace: Workspace) -> Job[list[MarkedLog]]:
    texts = {key: text for key, text in question.texts_of(workspace).items() if key not in _WORDING}
    uploads = tuple(workspace.uploads)
    # Files arrive one by one, and each arrival starts the job again.
    done: dict[Upload, MarkedLog] = workspace.memo("marked logs", texts, dict)

    def mark_all(report: OnProgress) -> list[MarkedLog]:
        for number, upload in enumerate(uploads):
            report(number / len(uploads))
            if upload not in done:
                done[upload] = _marked(upload, texts)
        return [done[upload] for upload in uploads]

    return workspace.jobs.want("marking logs", (tuple(texts.items()), uploads), mark_all)


def _marked(upload: Upload, texts: Mapping[str, str]) -> MarkedLog:
    if upload.error:
        return MarkedLog(upload.name, error=upload.error)
    try:
        log = log_under(texts, upload.name, upload.text)
        assert log.script is not None
        settings = Settings.for_world(log, **settings_in(texts))
        work = len(log.script) * settings.learner.work(log, settings)
        limits.at_most(work, 10 * limits.TRAINING_STEPS, "updates to mark in the app")
        return replace(mark_log(log, settings), file=upload.name)
    except InputError as error:
        return MarkedLog(upload.name, error=str(error).removeprefix(f"{upload.name}: "))


def _add(workspace: Workspace, event: Event) -> None:
    uploads = workspace.uploads
    try:
        text = event.file_text()
        upload = Upload(event.value, text, packing.store_text(text))
    except InputError as error:
        upload = Upload(event.value, error=str(error).removeprefix(f"{event.value}: "))
    if upload not in uploads:
        limits.at_most(len(uploads) + 1, _MOST_LOGS, "logs at once")
        megabytes = sum(len(each.text) for each in (*uploads, upload)) / 2**20
        limits.at_most(megabytes, _MOST_MEGABYTES, "megabytes of logs at once")
        # A whole class may call its file log.csv.
        names = (f"{upload.name} ({number})" if number > 1 else upload.name for number in count(1))
        taken = {each.name for each in uploads}
        uploads.append(upload._replace(name=next(name for name in names if name not in taken)))
    workspace.say(f"Read {event.value}. That makes {counted(len(uploads), 'log')}.")


def _clear(workspace: Workspace, _: Event) -> None:
    workspace.uploads.clear()
    workspace.jobs.cancel("marking logs")
    workspace.memo("marked logs", None, dict)
    workspace.say("")


def _marks_csv(workspace: Workspace, _: Event) -> Download:
    job = _marking(workspace)
    if not job.finished:
        raise InputError("The marking has not finished yet.")
    rows = [[*each.row, each.error or f"{each.comparison} {each.explanation}".strip()] for each in job.result()]
    return Download("marks.csv", format_rows([[*MARKS_HEADER, "explanation"], *rows]))


ACTIONS: dict[str, Action] = {"add-log": _add, "clear-logs": _clear, "save-marks": controls.downloading(_marks_csv)}
