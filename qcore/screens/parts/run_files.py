"""Saving the shared run with its screen, and opening it again."""

from functools import partial
from typing import NamedTuple

from qcore import limits
from qcore.errors import InputError, quoted
from qcore.runs.run import Run
from qcore.runs.saved import run_from_json, run_to_json, saved_screen
from qcore.runtime.watching import OnProgress
from qcore.screens.base.offered import open_named
from qcore.screens.base.options import names_of, options_about
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Download, Workspace
from qcore.screens.parts import controls, fields
from qcore.text.files import naming
from qcore.text.markup import Markup, tag
from qcore.worlds.formats.log_file import LOG_HEADER, format_log_rows

_LOG_STEPS = 1_000_000
_RUN_PAGES = ("step_through", "state_diagram")


class _Saved(NamedTuple):
    run: Run
    page: str | None
    screen: dict[str, str]


def save_and_open() -> Markup:
    return fields.section(
        "Save and share",
        tag("p.small.about-the-address", "The address in the browser is a link to exactly what is on screen."),
        controls.download_button("Save this run", "save-run"),
        controls.download_button("Save its log", "save-log"),
        tag("p.small", f"The log holds the first {_LOG_STEPS:,} steps."),
        fields.upload("open-run", "Open a saved run", [".json"]),
    )


def _saved_run(workspace: Workspace, _: Event) -> Download:
    saved_names = names_of(*options_about("run", "world"))
    screen = {name: text for name, text in workspace.options.items() if name in saved_names}
    return Download("run.json", run_to_json(workspace.run, {"page": workspace.page} | screen))


def _log(workspace: Workspace, _: Event) -> Download:
    run = workspace.run.copy()
    blocks = run.seek(min(run.steps, _LOG_STEPS)).rows()
    return Download("log.csv", LOG_HEADER + "".join(format_log_rows(run.world, rows) for rows in blocks))


def _open_run(workspace: Workspace, event: Event) -> None:
    def show(saved: _Saved) -> None:
        workspace.replace_run(saved.run, f"Opened {event.value}.")
        # A run saved by the command has no screen, and is shown in the visitor's own way.
        workspace.clear(options_about("run", "world") if saved.page else options_about("world"))
        workspace.set_all(saved.screen)
        workspace.go_to(saved.page or workspace.page)

    workspace.take_time(f"Opening {event.value}", partial(_read_run, event), show)


def _read_run(event: Event, progress: OnProgress) -> _Saved:
    text = event.file_text()
    with naming(event.value):
        run = run_from_json(text, open_named, limits.APP_STEPS)
        screen = saved_screen(text)
        page = screen.pop("page", None)
        if page is not None and page not in _RUN_PAGES:
            raise InputError(f"Its screen names the page {quoted(page)}, which shows no run.")
        for name in screen.keys() - set(names_of(*options_about("run", "world"))):
            raise InputError(f"Its screen has an unknown part, {quoted(name)}.")
        Workspace(run).set_all(screen)  # refuses a bad value before anything is replaced
    progress(1)
    return _Saved(run, page, screen)


ACTIONS: dict[str, Action] = {
    "save-run": controls.downloading(_saved_run),
    "save-log": controls.downloading(_log),
    "open-run": _open_run,
}
