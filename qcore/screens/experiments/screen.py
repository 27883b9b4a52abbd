"""The Experiments screen. Its work runs as jobs, with progress and Cancel."""

from qcore.errors import InputError
from qcore.experiments.textbook import TEXTBOOK
from qcore.runs.run import Run
from qcore.screens.base.jobs import JOB_TICK_MS
from qcore.screens.base.offered import open_named
from qcore.screens.base.options import LARGE_TYPE, names_of
from qcore.screens.base.screen import Action, Event, Figures, Screen, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.experiments import options, request, results, work
from qcore.screens.experiments.sidebar import sidebar, toggle_pill
from qcore.screens.parts import controls, notices, player, run_sidebar
from qcore.text.markup import Markup, tag

_BOOK = "Sutton and Barto"
_BEFORE_DIAGRAM = "d3"
_ABOUT_SWEEP = "Every combination of the values in the sidebar. Lists look like 1, 2, 5."


def _view(workspace: Workspace, figures: Figures) -> View:
    preset = options.PRESETS.get(workspace.get(options.TAB))
    try:
        body = _body(workspace, figures)
    except InputError as error:
        body = notices.problem(error)
    heading = tag("h3.question", preset.text if preset else _ABOUT_SWEEP)
    # A job may finish just after a tick, so the ticks go on for as long as a result is owed.
    tick_ms = JOB_TICK_MS if work.pending(workspace) else None
    main = [_tabs(workspace), notices.notice_line(workspace), _report_progress(workspace), heading, body]
    return View(main, tick_ms=tick_ms)


def _tabs(workspace: Workspace) -> list[Markup]:
    """The textbook's experiments have a quieter row of their own."""
    chosen, act = workspace.get(options.TAB), controls.setting(options.TAB)
    first: list[Markup] = []
    second = [tag("span.caption", _BOOK)]
    for name, title in options.TAB.titles.items():
        row, kind = (second, "quiet") if name in TEXTBOOK else (first, "")
        row.append(controls.button(title, act, value=name, kind=kind, pressed=name == chosen))
        if name == _BEFORE_DIAGRAM:
            row.append(controls.button("Question 4: the diagram", "open-diagram"))
    return [
        tag("div.tabs", first, role="group", aria_label=options.TAB.label),
        tag("div.tabs.textbook", second, role="group", aria_label=_BOOK),
    ]


def _body(workspace: Workspace, figures: Figures) -> object:
    if workspace.refusals:
        return tag("p", "Nothing is run until the marked box is mended.")
    if workspace.get(options.CANCELLED):
        return [tag("p", "Cancelled."), controls.button("Run it after all", f"flip:{options.CANCELLED.name}")]
    job = work.answer_job(workspace)
    if not job.finished:
        return controls.progress(job, "Running", "cancel")
    answer = job.result()
    if workspace.get(options.GUESS_FIRST) and workspace.get(options.TAB) not in workspace.get(options.REVEALED).split():
        reveal = controls.button("Reveal the answer", "reveal", player.STEP_KEYS, kind="primary")
        return [tag("p.large", "The answer is ready. What does the class expect?"), reveal]
    return results.results(workspace, figures, answer)


def _report_progress(workspace: Workspace) -> Markup | None:
    if "report" not in work.pending(workspace):
        return None
    return controls.progress(work.report_job(workspace), "Answering all six", "cancel-report")


def _asking_anew(change: Action) -> Action:
    """After any change it is another question: not yet revealed, cancelled or waited for."""

    def action(workspace: Workspace, event: Event) -> None:
        before = (dict(workspace.options), workspace.run)
        change(workspace, event)
        if (workspace.options, workspace.run) != before and event.subject != LARGE_TYPE.name:
            workspace.clear([options.REVEALED, options.CANCELLED, options.OPENED_SEED])
            work.forget_answer(workspace)

    return action


def _open_diagram(workspace: Workspace, _: Event) -> None:
    """In the world that the other questions are asked in."""
    world = workspace.run.course.world if workspace.get(options.WORLD) == "run" else open_named("mystery")
    if world is not workspace.run.course.world:
        workspace.replace_run(Run(world, strategy="random"), f"A new run began in {world.name}, to draw its diagram.")
    workspace.go_to("state_diagram")


def _link(workspace: Workspace) -> list[str]:
    experiment = workspace.get(options.TAB)
    names = names_of(*options.SHARED, *options.LISTS[experiment].values())
    if experiment == options.SWEEP:
        names += names_of(*options.PILLS.values())
    if not request.own_world(workspace):
        names += names_of(options.WORLD, options.STEP_CAP)
        if workspace.get(options.WORLD) == "run":
            names += ["world", "file", "gamma"]
    return names


_CHANGES = controls.ACTIONS | run_sidebar.ACTIONS | {"pill": toggle_pill}

EXPERIMENTS = Screen(
    name=options.PAGE,
    title="Experiments",
    view=_view,
    sidebar=sidebar,
    actions={
        **{verb: _asking_anew(change) for verb, change in _CHANGES.items()},
        "pick": controls.set_option,
        "reveal": lambda workspace, _: workspace.set(options.REVEALED, workspace.get(options.TAB)),
        "save": lambda workspace, event: work.ask_for(workspace, event.subject),
        "open-one-run": lambda workspace, _: work.ask_for(workspace, "run"),
        "open-two-runs": lambda workspace, _: work.ask_for(workspace, "pair"),
        "tick": lambda workspace, _: work.deliver_ready(workspace),
        "open-diagram": _open_diagram,
        "cancel": work.cancel,
        "cancel-report": work.cancel_report,
    },
    link=_link,
)
