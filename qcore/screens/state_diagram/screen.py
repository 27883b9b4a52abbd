"""The State diagram screen."""

from qcore.diagram import infer_diagram
from qcore.diagram.explore import explore
from qcore.figures.diagram_files import WRITERS
from qcore.runs import links
from qcore.runs.run import Run
from qcore.runtime.watching import OnProgress
from qcore.screens.base import addresses
from qcore.screens.base.options import names_of
from qcore.screens.base.screen import Event, Figures, Screen, View
from qcore.screens.base.workspace import Download, Workspace
from qcore.screens.parts import (
    controls,
    fields,
    notices,
    player,
    run_files,
    run_player,
    run_sidebar,
)
from qcore.screens.state_diagram import arranging, options, picture, zoom
from qcore.screens.state_diagram.aside import aside
from qcore.screens.state_diagram.seen import current_diagram
from qcore.screens.worlds import opening
from qcore.text.files import SHEET_SUFFIXES
from qcore.text.markup import tag
from qcore.text.numerals import counted
from qcore.worlds import named_world
from qcore.worlds.world import WorldFile

_FORMATS = {".html": "HTML", ".graphml": "GraphML", ".dot": "DOT"}


def _view(workspace: Workspace, figures: Figures) -> View:
    timeline = run_player.RunTimeline(workspace)
    diagram = current_diagram(workspace)
    can_steer = workspace.run.world.script is None
    exploring = can_steer and controls.button("Explore until all is tried", "explore", "X")
    panel, display_bar = picture.picture(workspace, figures.offers, diagram)
    arrange = controls.button(options.ARRANGED.label, "arrange", "A", pressed=workspace.get(options.ARRANGED))
    screen = tag(
        "div.screen",
        tag("div.toolbar", player.transport(timeline), exploring),
        tag("div.toolbar", player.slider(timeline), arrange),
        notices.notice_line(workspace, picture.hint(workspace), arranging.undo_topic(workspace)),
        run_player.warnings(workspace),
        tag("div.maps", panel, aside(workspace, figures, diagram)),
        display_bar,
    )
    is_gliding = picture.glide_frames_left(workspace) > 0
    return View(screen, tick_ms=picture.GLIDE_FRAME_MS if is_gliding else player.tick_ms(timeline))


def _sidebar(workspace: Workspace) -> object:
    exports = [controls.download_button(f"Save as {title}", "export", suffix) for suffix, title in _FORMATS.items()]
    upload = fields.upload("open-log", "A log from your own program", SHEET_SUFFIXES)
    return [
        run_sidebar.all_fields(workspace),
        fields.section("Your log, and exports", upload, exports),
        run_files.save_and_open(),
    ]


def _open_a_hidden_world(workspace: Workspace) -> None:
    """The world that a visitor is first given has its map on show, which leaves nothing to find out."""
    parameters = workspace.run_parameters()
    if parameters.keys() == {"world", "seed"} and parameters["world"] == links.FIRST_WORLD:
        workspace.replace_run(Run(named_world("mystery"), seed=workspace.run.settings.seed))


def _explore(workspace: Workspace, _: Event) -> None:
    def explore_a_copy(progress: OnProgress) -> tuple[Run, bool]:
        steered = workspace.run.copy()
        return steered, explore(steered, progress)

    def conclude(outcome: tuple[Run, bool]) -> None:
        steered, finished = outcome
        steps = steered.steps - workspace.run.steps
        run_player.RunTimeline(workspace).adopt(steered)
        taken = f"After {counted(steps, 'steered step')}" if steps else "No step was needed"
        if finished:
            workspace.say(f"{taken}: every action within reach has been tried.")
        else:
            workspace.say(f"{taken}: that is as many as can be steered; go on with random exploration.")

    player.pause(workspace)
    workspace.take_time("Exploring", explore_a_copy, conclude)


def _arrange(workspace: Workspace, _: Event) -> None:
    workspace.set(options.ARRANGED, not workspace.get(options.ARRANGED))
    workspace.clear([options.SHOW_TRUTH])
    picture.begin_glide(workspace)


def _next_hint(workspace: Workspace, _: Event) -> None:
    workspace.set(options.HINTS, min(options.HINTS.high, workspace.get(options.HINTS) + 1))


def _tick(workspace: Workspace, event: Event) -> None:
    if picture.glide_frames_left(workspace):
        picture.advance_glide(workspace)
    else:
        run_player.ACTIONS["tick"](workspace, event)


def _open_log(workspace: Workspace, event: Event) -> None:
    opening.open_file(workspace, WorldFile(event.value, event.file_text(), is_log=True), options.PAGE, at_end=True)


def _export(workspace: Workspace, event: Event) -> Download:
    return Download(f"diagram{event.value}", WRITERS[event.value](infer_diagram(workspace.run.copy())))


STATE_DIAGRAM = Screen(
    name=options.PAGE,
    title="State diagram",
    view=_view,
    sidebar=_sidebar,
    actions={
        **run_player.ACTIONS,
        **run_sidebar.ACTIONS,
        **run_files.ACTIONS,
        **arranging.ACTIONS,
        **zoom.ACTIONS,
        "tick": _tick,
        "explore": _explore,
        "arrange": _arrange,
        "hint": _next_hint,
        "open-log": _open_log,
        "export": controls.downloading(_export),
    },
    link=lambda _: [*addresses.WHOLE_RUN, *names_of(*run_player.OPTIONS, *options.ALL)],
    arrive=_open_a_hidden_world,
)
