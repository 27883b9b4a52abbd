"""Replaying a trajectory that a visitor pastes or uploads."""

from qcore.errors import InputError
from qcore.screens.base.screen import Action, Event, Figures, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls, fields, notices
from qcore.screens.worlds import opening, options
from qcore.text.files import SHEET_SUFFIXES
from qcore.text.markup import Markup, tag
from qcore.worlds import action_list, source_of
from qcore.worlds.summary import describe
from qcore.worlds.world import WorldFile

_PASTED = "trajectory.csv"
_EXAMPLE = """\
Episode 1:
hall, east, kitchen, -1
kitchen, north, garden, +10

Episode 2:
hall, east, kitchen, -1"""
_ABOUT_FORMS = (
    "A row holds a state, an action, the next state and perhaps a reward. It may be printed as an exam or a program "
    "would: under a header, in brackets, with arrows, or as a table. Set α and γ on the next page."
)
_ABOUT_COLUMNS = "Needed only where there is no header and the rows fit several orders. _ skips a column."
_ABOUT_ACTIONS = "Left empty, a state has just the actions that the trajectory shows there."


def view(workspace: Workspace, _: Figures) -> View:
    log = options.PASTED_LOG
    pasting = tag(
        "div.stack",
        tag("h3", "Paste a trajectory, and step through its updates"),
        fields.text(workspace, "paste-log", log.label, workspace.get(log), lines=12, placeholder=_EXAMPLE),
        controls.button("Replay it", "replay-pasted", kind="primary"),
        _reading(workspace) if workspace.get(log).strip() else tag("p", _ABOUT_FORMS),
    )
    uploading = tag(
        "div.stack",
        tag("h3", "Or upload it"),
        fields.upload("replay-file", "A log", SHEET_SUFFIXES),
        tag("h3", "How to read either"),
        fields.side_by_side(
            fields.option(workspace, options.LOG_COLUMNS, _ABOUT_COLUMNS, placeholder="such as s,a,s',r"),
            fields.option(workspace, options.LOG_ACTIONS, _ABOUT_ACTIONS, placeholder="such as left, right"),
        ),
        fields.option(workspace, options.REPLAY_HERE),
        tag("p.small", _about_world(workspace)),
        _present_replay(workspace),
    )
    return View([notices.notice_line(workspace), tag("div.columns", pasting, uploading)])


def _about_world(workspace: Workspace) -> str:
    world = workspace.run.world
    base = world.file.replayed_in if world.file and world.file.is_log else world.name
    if base is None:
        return "The current run is a replay, with no world. Choose one in the Gallery to draw the updates on its map."
    return (
        f"That is {base if isinstance(base, str) else base.name}. The updates are then drawn on its map, "
        "and a maximum ranges over all of a state's actions."
    )


def _reading(workspace: Workspace) -> Markup:
    def attempt() -> Markup:
        try:
            return tag("p.verdict", describe(opening.read(_pasted_file(workspace))))
        except InputError as error:
            return notices.problem(error)

    key = workspace.run.world, [workspace.text_of(option) for option in options.REPLAY]
    return workspace.memo("pasted log", key, attempt)


def _present_replay(workspace: Workspace) -> object:
    run = workspace.run
    if not (run.world.file and run.world.file.is_log):
        return None
    assumed = workspace.memo("assumed", (run.world, run.settings), lambda: opening.assumed(run))
    return [
        tag("h3", "The current replay"),
        [tag("p", text) for text in (describe(run.world), *assumed)],
        controls.button("Read it again, as set above", "replay-again"),
    ]


def _paste(workspace: Workspace, event: Event) -> None:
    earlier = workspace.get(options.PASTED_LOG)
    if earlier and earlier != event.value:
        workspace.remember(options.PAGE, "the earlier trajectory", [options.PASTED_LOG])
    workspace.set(options.PASTED_LOG, event.value)


def _log_file(workspace: Workspace, name: str, text: str) -> WorldFile:
    base = None
    if workspace.get(options.REPLAY_HERE):
        base = source_of(workspace.run.world)
        if base is None:
            raise InputError(f"There is no current world. Choose one, or turn off “{options.REPLAY_HERE.label}”.")
    columns = workspace.get(options.LOG_COLUMNS).strip() or None
    return WorldFile(name, text, True, base, columns, action_list(workspace.get(options.LOG_ACTIONS)))


def _pasted_file(workspace: Workspace) -> WorldFile:
    return _log_file(workspace, _PASTED, workspace.get(options.PASTED_LOG))


def _replay_pasted(workspace: Workspace, _: Event) -> None:
    workspace.require_no_refusals()
    opening.open_file(workspace, _pasted_file(workspace))


def _replay_file(workspace: Workspace, event: Event) -> None:
    opening.open_file(workspace, _log_file(workspace, event.value, event.file_text()))


def _replay_again(workspace: Workspace, _: Event) -> None:
    workspace.require_no_refusals()
    file = workspace.run.world.file
    if file and file.is_log:
        opening.open_file(workspace, _log_file(workspace, file.name, file.text))


ACTIONS: dict[str, Action] = {
    "paste-log": _paste,
    "replay-pasted": _replay_pasted,
    "replay-file": _replay_file,
    "replay-again": _replay_again,
}
