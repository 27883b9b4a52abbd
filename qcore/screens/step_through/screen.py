"""The Step through screen."""

from qcore.errors import InputError
from qcore.figures.heatmap_pictures import run_headings, run_title
from qcore.figures.heatmaps import Scene
from qcore.figures.linear_drawings import weights_picture
from qcore.figures.scenes import run_scene, table_scene
from qcore.runs.run import Run
from qcore.runs.worked import Form
from qcore.screens.base import addresses
from qcore.screens.base.options import Choice, Flag, names_of
from qcore.screens.base.screen import Figures, Screen, View
from qcore.screens.base.undo import RUN
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import (
    controls,
    facts,
    heatmaps,
    notices,
    player,
    run_files,
    run_player,
    run_sidebar,
)
from qcore.screens.parts.run_changes import GO_ON
from qcore.screens.step_through import by_hand, features, last_step, records, searches, slow_rate, walls, workings
from qcore.text.markup import tag

SHOWN = Choice(
    "view", "What the heatmaps show", {"values": "Values", "visits": "Visit counts", "error": "Error"}, about="run"
)
ERROR_FORM = Flag("td_form", "Write updates with the TD error", False, about="run")


def _view(workspace: Workspace, figures: Figures) -> View:
    run, revealed = workspace.run, run_player.revealed_run(workspace)
    timeline = run_player.RunTimeline(workspace)
    state = heatmaps.selected_state(workspace)
    shown = workings.shown_updates(workspace)
    scene = _scene(workspace, revealed, state, shown)
    if state is None:
        aside = workings.aside(workspace, revealed)
    else:
        aside = records.state_details(workspace, figures, revealed, state)
    tables = {name: table_scene(scene, run, revealed, name) for name in run.tables if workspace.get(SHOWN) == "values"}
    form: Form = "error" if workspace.get(ERROR_FORM) else "blend"
    figures.offers.heatmaps(run_title(run), scene, heatmaps.current_board(workspace))
    if run.features:
        names = run.features.names
        figures.offers.picture("Weights", lambda: weights_picture(run_title(run), names, revealed.weights))
    screen = tag(
        "div.screen",
        tag(
            "div.toolbar",
            player.transport(timeline, controls.button("Next change", "next-change", "C")),
            controls.button("Until the start has a value", "until", "V", kind="secondary"),
        ),
        tag(
            "div.toolbar.secondary",
            player.slider(timeline),
            player.position_box(workspace, "Go to step"),
            by_hand.buttons(workspace),
        ),
        notices.notice_line(workspace, _hint(workspace), RUN),
        run_sidebar.lesson_fields(workspace),
        run_player.warnings(workspace),
        (slow := slow_rate.explanation(revealed)) and tag("p.hint.slow-rate", slow),
        heatmaps.pair(workspace, figures, scene, run_headings(run, workspace.get(SHOWN)), aside, tables),
        heatmaps.display_bar(
            workspace,
            scene,
            facts.of_learner(run),
            controls.option_toggle(workspace, run_player.PREDICT, "P"),
            controls.option_select(workspace, SHOWN),
        ),
        last_step.explanation(figures.offers, run, revealed is run, shown, form),
    )
    below = [
        features.section(workspace),
        records.averages(run),
        records.curves(workspace, figures, revealed),
        records.changes(run),
        records.command_line(run),
        tag("p.small", controls.option_toggle(workspace, ERROR_FORM)),
        state is None and tag("p.small", "Choose a state by keyboard: ", heatmaps.state_stepper(workspace)),
    ]
    return View(screen, below, player.tick_ms(timeline))


def _scene(workspace: Workspace, revealed: Run, state: int | None, shown: int) -> Scene:
    try:
        return run_scene(workspace.run, revealed, workspace.get(SHOWN), state, shown)
    except InputError as error:
        workspace.complain(str(error))
        workspace.clear([SHOWN])
        return run_scene(workspace.run, revealed, SHOWN.default, state, shown)


def _hint(workspace: Workspace) -> object:
    if walls.is_on(workspace):
        return "Click a cell to build a wall there, or a wall to take it down."
    if workspace.get(run_player.PREDICT):
        return notices.tip("Predict mode: Step moves the agent, and a second press reveals the new value.")
    if workspace.run.steps == 0:
        lesson = controls.button("take a lesson", "lessons", kind="link")
        words = "Step takes one action; an episode (epoch) runs to an end. Press Next change to see a value move, or "
        return notices.tip(words, lesson, ".")
    return notices.tip(
        "Pink marks the agent, its path and the entry just updated; dots mark what the update read. "
        "Click a state for its history."
    )


STEP_THROUGH = Screen(
    name="step_through",
    title="Step through",
    view=_view,
    sidebar=lambda workspace: [run_sidebar.all_fields(workspace, walls.switch(workspace)), run_files.save_and_open()],
    actions={
        **run_player.ACTIONS,
        **run_sidebar.ACTIONS,
        **run_files.ACTIONS,
        **heatmaps.ACTIONS,
        **features.ACTIONS,
        "lessons": lambda workspace, _: workspace.go_to("lessons"),
        "force": by_hand.force,
        "next-change": searches.next_change,
        "until": searches.until_start_valued,
        "click-state": walls.click,
        "next-update": workings.next_update,
        "older-changes": records.turn_page,
        "drop-changes": records.drop_changes,
    },
    link=lambda _: [
        *addresses.WHOLE_RUN,
        *names_of(
            SHOWN, ERROR_FORM, GO_ON, walls.MOVES_WALLS, *run_player.OPTIONS, *heatmaps.OPTIONS, *features.OPTIONS
        ),
    ],
)
