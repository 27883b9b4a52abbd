"""Uploading a world, and downloading the current one."""

from dataclasses import replace

from qcore.errors import InputError
from qcore.handout import library_zip
from qcore.runs.run import Run
from qcore.screens.base.screen import Action, Event, Figures, View
from qcore.screens.base.workspace import Download, Workspace
from qcore.screens.parts import controls, fields, notices
from qcore.screens.worlds import editor, opening
from qcore.text.files import SHEET_SUFFIXES
from qcore.text.markup import Markup, tag
from qcore.text.numerals import short
from qcore.worlds import is_grid_file
from qcore.worlds.builtin import GRID_FILES
from qcore.worlds.formats.grid_file import format_grid, parse_grid
from qcore.worlds.formats.table_file import format_table
from qcore.worlds.summary import describe
from qcore.worlds.world import WorldFile

_SUFFIXES = (".toml", *SHEET_SUFFIXES, ".json")
_TABLE_EXAMPLE = """\
state,action,next_state,reward,probability
cool,slow,cool,1,1
cool,fast,cool,2,1/2
cool,fast,warm,2,1/2
warm,fast,overheated,-10,1"""


def view(workspace: Workspace, _: Figures) -> View:
    bringing = tag(
        "div.stack",
        tag("h3", "Bring your own world"),
        fields.upload("open-world", "A grid or a table", _SUFFIXES),
        tag(
            "div",
            tag("p", "A grid, in a .toml file. A .txt file may hold just the map:"),
            tag("pre", GRID_FILES["aima"].strip()),
        ),
        tag("div", tag("p", "A table, whose first row is the start:"), tag("pre", _TABLE_EXAMPLE)),
    )
    return View([notices.notice_line(workspace), tag("div.columns", bringing, _downloads(workspace.run))])


def _downloads(run: Run) -> Markup:
    world, file = run.world, _present_file(run)
    gamma, p = short(run.settings.gamma, 12), short(run.settings.p, 12)
    parts = [
        tag("h3", f"Download {world.name}"),
        tag("p", describe(world), " ", world.description),
    ]
    if file and is_grid_file(file):
        buttons = [controls.download_button("Its file", "save-world"), controls.button("Edit a copy", "edit-world")]
        note = f"The file holds the present γ = {gamma} and p = {p}" + (
            ", and the first map." if world.changes else "."
        )
        parts += [tag("div.toolbar", buttons), tag("p.small", note)]
    elif file:
        note = f"The file is as you gave it. It has no place for the present γ = {gamma} and p = {p}; a saved run has."
        parts += [controls.download_button("Its file", "save-world"), tag("p.small", note)]
    if world.has_model and len(world.starts) == 1:
        note = f"The table writes out mismoves at the present p = {p}. It does not hold γ."
        parts += [controls.download_button("As a table (CSV)", "save-table"), tag("p.small", note)]
    if world.has_model:
        note = "world.h and world.c with the homework's interface, and starters in C and Python, for students to link."
        parts += [controls.download_button("As a C library (zip)", "save-library"), tag("p.small", note)]
    return tag("div.stack", parts)


def _present_file(run: Run) -> WorldFile | None:
    """The world's own text. A grid's is rewritten only if γ or p has been changed, since that drops its comments."""
    world, settings = run.world, run.settings
    file = world.file
    if file is None and world.name in GRID_FILES:
        file = WorldFile(f"{world.name}.toml", GRID_FILES[world.name].lstrip())
    if file and is_grid_file(file) and (settings.gamma, settings.p) != (world.gamma, world.p):
        grid = replace(parse_grid(file.text), gamma=settings.gamma, p=settings.p)
        return file._replace(text=format_grid(grid))
    return file


def _required_file(workspace: Workspace) -> WorldFile:
    file = _present_file(workspace.run)
    if file is None:
        raise InputError(f"{workspace.run.world.name} has no file.")
    return file


def _own_file(workspace: Workspace, _: Event) -> Download:
    file = _required_file(workspace)
    # A log may bear any name, and must not come down as, say, a web page.
    return Download(file.name if file.name.lower().endswith(_SUFFIXES) else f"{file.name}.csv", file.text)


def _as_table(workspace: Workspace, _: Event) -> Download:
    return Download("world.csv", format_table(workspace.run.world, workspace.run.settings.p))


def _as_library(workspace: Workspace, _: Event) -> Download:
    return Download("world_library.zip", library_zip(workspace.run.course.world))


ACTIONS: dict[str, Action] = {
    "open-world": lambda workspace, event: opening.open_file(workspace, WorldFile(event.value, event.file_text())),
    "edit-world": lambda workspace, _: editor.open_copy(workspace, _required_file(workspace).text),
    "save-world": controls.downloading(_own_file),
    "save-table": controls.downloading(_as_table),
    "save-library": controls.downloading(_as_library),
}
