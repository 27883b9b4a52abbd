"""An experiment's answer, and what can be done with it."""

from dataclasses import replace

from qcore.errors import InputError
from qcore.experiments.answer import Answer
from qcore.experiments.homework import QUESTIONS
from qcore.figures.charts import is_crowded
from qcore.figures.plots import plot_figure
from qcore.learning.settings import Settings
from qcore.runs.run import FOREVER, Run
from qcore.screens.base.screen import Figures
from qcore.screens.base.workspace import Workspace
from qcore.screens.compare.comparison import open_comparison
from qcore.screens.compare.moves import EPOCH, STEP, Stretch, format_moves
from qcore.screens.compare.options import MOVES
from qcore.screens.experiments import options, request
from qcore.screens.parts import controls, fields, notices
from qcore.text.markup import Markup, table, tag
from qcore.text.typed_numbers import parse_whole, require_whole
from qcore.worlds.world import World


def results(workspace: Workspace, figures: Figures, answer: Answer) -> object:
    return [
        [notices.problem(sentence) for sentence in request.unused_lists(workspace, answer)],
        tag("p.large.verdict.finding", answer.finding),
        _charts(workspace.get(options.TAB), figures, answer),
        answer.why and tag("p.why", tag("b", "Why: "), answer.why),
        bool(answer.plots) and _table(answer),
        tag("p.small", answer.method),
        bool(answer.plots) and _follow_ups(workspace, answer),
    ]


def open_run(workspace: Workspace, answer: Answer) -> None:
    settings = _with_seed(workspace, answer, _opened_setting(workspace, answer))
    workspace.replace_run(Run(_world_to_open(workspace, answer), settings))
    # No run finishes more epochs than it takes steps, so either count may go first.
    last_step = min(workspace.run.last_in_app, answer.epochs if answer.by_steps else FOREVER)
    workspace.run.train(answer.epochs, last_step=last_step)
    workspace.go_to("step_through")


def open_pair(workspace: Workspace, answer: Answer) -> None:
    if len(answer.settings) < 2:
        raise InputError("This experiment has only one setting, so there is nothing to compare it with.")
    left = _with_seed(workspace, answer, _opened_setting(workspace, answer))
    right = _with_seed(workspace, answer, _rival_setting(workspace, answer))
    open_comparison(workspace, _world_to_open(workspace, answer), left, right)
    workspace.set(MOVES, format_moves((Stretch(answer.epochs, STEP if answer.by_steps else EPOCH),)))


def _with_seed(workspace: Workspace, answer: Answer, name: str) -> Settings:
    settings, label = answer.settings[name], options.OPENED_SEED.label
    seed = parse_whole(_opened_seed(workspace, answer), label)
    require_whole(label, seed, settings.seed, settings.seed + answer.runs - 1)
    return replace(settings, seed=seed)


def _world_to_open(workspace: Workspace, answer: Answer) -> World:
    """The current world may have been copied with another γ, which links and commands know nothing of."""
    is_current = workspace.get(options.WORLD) == "run" and not request.own_world(workspace)
    return workspace.run.course.world if is_current else answer.world


def _charts(experiment: str, figures: Figures, answer: Answer) -> Markup:
    layout = "halves" if len(answer.plots) == 4 else ""
    if any(is_crowded(plot.lines) for plot in answer.plots):
        layout = "crowded"
    kind = "chart" if layout == "halves" else "chart.tall"
    panels = []
    for number, plot in enumerate(answer.plots, 1):
        name = f"{experiment}-{number}"
        box = figures.box(name, plot_figure(plot), f"{plot.y_title}; the table has the numbers", kind)
        panels.append(tag("section.panel", box))
    lines = max((len(plot.lines) for plot in answer.plots), default=0)
    return tag(f"div.row.plots.{layout}", panels, style=f"--lines:{lines}")


def _table(answer: Answer) -> Markup:
    """Across the whole page, a few numbers would be too far from their names."""
    width = f"max-width:{18 * len(answer.table.header)}em"
    return tag("div.scroll", table(answer.table.header, answer.table.texts()), tabindex=0, style=width)


def _follow_ups(workspace: Workspace, answer: Answer) -> object:
    setting, seed = options.OPENED_SETTING, options.OPENED_SEED
    names = {name: name for name in answer.settings}
    one_run = [
        fields.choice(f"pick:{setting.name}", setting.label, names, _opened_setting(workspace, answer)),
        fields.text(workspace, f"pick:{seed.name}", seed.label, _opened_seed(workspace, answer)),
        controls.button("Open in Step through", "open-one-run"),
        controls.download_button("Table (CSV)", "save:table"),
        workspace.get(options.TAB) in QUESTIONS and controls.download_button("All six (HTML)", "save:report"),
    ]
    return [tag("div.form-row.follow-ups", one_run), len(names) > 1 and _pair_row(workspace, answer)]


def _pair_row(workspace: Workspace, answer: Answer) -> Markup:
    rival, names = options.RIVAL_SETTING, {name: name for name in _rivals(workspace, answer)}
    return tag(
        "div.form-row.follow-ups",
        fields.choice(f"pick:{rival.name}", rival.label, names, _rival_setting(workspace, answer)),
        controls.button("Open both in Compare", "open-two-runs"),
    )


def _rivals(workspace: Workspace, answer: Answer) -> list[str]:
    opened = _opened_setting(workspace, answer)
    return [name for name in answer.settings if name != opened]


def _rival_setting(workspace: Workspace, answer: Answer) -> str:
    name, rivals = workspace.get(options.RIVAL_SETTING), _rivals(workspace, answer)
    return name if name in rivals else rivals[-1]


def _opened_setting(workspace: Workspace, answer: Answer) -> str:
    name = workspace.get(options.OPENED_SETTING)
    return name if name in answer.settings else next(iter(answer.settings))


def _opened_seed(workspace: Workspace, answer: Answer) -> str:
    return workspace.get(options.OPENED_SEED) or str(next(iter(answer.settings.values())).seed)
