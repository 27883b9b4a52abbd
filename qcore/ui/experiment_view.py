"""Runs the chosen experiment, with progress and cancel, and shows its answer."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from qcore import limits
from qcore.batch import Effort
from qcore.errors import InputError
from qcore.experiments.answer import Answer
from qcore.experiments.sweep import combinations, step_cap, sweep
from qcore.figures.charts import is_crowded
from qcore.figures.report import homework_report, plot_figure
from qcore.markup import table, tag
from qcore.numerals import parse_many, parse_number, parse_whole
from qcore.run import Run
from qcore.settings import METHODS, STRATEGIES, TITLES
from qcore.ui import controls, options, run_sidebar
from qcore.ui.offered import open_named
from qcore.ui.stage import Stage
from qcore.ui.widgets import bound, download, guarded, option_widget, prose
from qcore.ui.workspace import Workspace
from qcore.worlds.world import World

_LABELS = {"epochs": "Epochs", "k": "k", "p": "p", "alpha": "α", "epsilon": "ε", "gamma": "γ"}
_LIST_LENGTH, _KEPT_ANSWERS = 50, 40
_EFFORT = Effort(most_steps=limits.APP_SWEEP_STEPS, background=True)

# A class asks the same question at the same time, and an answer depends on its key alone.
_answers: OrderedDict[Hashable, Answer] = OrderedDict()
_answers_lock = threading.Lock()


def world_of(workspace: Workspace) -> World:
    if workspace.get(options.EXPERIMENT_WORLD) == "mystery":
        return open_named("mystery")
    run = workspace.run
    if run.settings.gamma == run.world.gamma:
        return run.world
    return workspace.memo(
        "discounted", (run.world, run.settings.gamma), lambda: replace(run.world, gamma=run.settings.gamma)
    )


def sidebar(workspace: Workspace, key: str) -> None:
    if key != "cliff":
        option_widget(workspace, options.EXPERIMENT_WORLD, "Experiment in", st.radio)
        if workspace.get(options.EXPERIMENT_WORLD) == "run":
            run_sidebar.world_settings(workspace, mismoves=False)
    if key == "sweep":
        for option, label, names in (
            (options.SWEEP_STRATEGIES, "Exploration", STRATEGIES),
            (options.SWEEP_METHODS, "Update", METHODS),
        ):
            chosen = [name for name in workspace.get(option).split() if name in names]
            change = partial(_set_words, workspace, option)
            bound(
                workspace,
                st.pills,
                label,
                option.name,
                chosen,
                change,
                options=list(names),
                format_func=TITLES.get,
                selection_mode="multi",
            )
    lists = options.EXPERIMENT_LISTS[key]
    columns = st.columns(2) if key == "sweep" else [st.container()]
    for place, (name, option) in enumerate(lists.items()):
        option_widget(workspace, option, _LABELS[name], columns[place % len(columns)].text_input, placeholder="default")
    left, right = st.columns(2)
    option_widget(workspace, options.SEEDS, "Seeds", left.number_input)
    option_widget(workspace, options.FIRST_SEED, "First seed", right.number_input)
    if key != "cliff":
        option_widget(workspace, options.EXPERIMENT_CAP, "Step cap (0: automatic)")
    option_widget(workspace, options.GUESS_FIRST, "Let the class guess first")


def answer_for(workspace: Workspace, key: str) -> Answer | None:
    """None if the visitor cancelled it."""
    world, runs, seed, cap = _shared(workspace)
    values: dict[str, Any] = {
        name: _values(name, text)
        for name, option in options.EXPERIMENT_LISTS[key].items()
        if (text := workspace.get(option).strip())
    }
    if key == "sweep":
        epochs = values.pop("epochs", [100])
        words = {
            "strategy": workspace.get(options.SWEEP_STRATEGIES).split(),
            "method": workspace.get(options.SWEEP_METHODS).split(),
        }
        if not all(words.values()):
            raise InputError("Choose at least one kind of exploration and one update.")
        settings = combinations(world, limits.APP_SWEEP_SETTINGS, seed=seed, max_steps=cap, **words, **values)
        job: Callable[..., Answer] = partial(sweep, world, settings, runs, epochs)
        identity: Hashable = (world, runs, tuple(settings.values()), tuple(epochs))
    else:
        job = partial(options.EXPERIMENTS[key].answer, world, runs, seed, cap, **values)
        identity = (key, world, runs, seed, cap, repr(values))
    if (answer := _answers.get(identity)) is None and (answer := _with_progress(workspace, identity, job)):
        with _answers_lock:
            _answers[identity] = answer
            while len(_answers) > _KEPT_ANSWERS:
                _answers.popitem(last=False)
    return answer


def show(workspace: Workspace, key: str, answer: Answer) -> bool:
    """False while the results are held back for the class to guess."""
    stage = Stage(workspace, "experiment")
    stage.handle()
    revealed = workspace.get(options.REVEALED).split()
    if workspace.get(options.GUESS_FIRST) and key not in revealed:
        reveal = controls.button(
            "Reveal the answer", f"set:{options.REVEALED.name}", "ArrowRight PageDown", key, "primary"
        )
        stage.show(tag("p.large", "The answer is ready. What does the class expect?"), reveal)
        return False
    crowded = any(is_crowded(plot.lines) for plot in answer.plots)
    layout = "crowded" if crowded else "halves" if len(answer.plots) == 4 else ""
    charts = [
        tag(
            "section.panel",
            stage.figure(
                f"{key}-{n}",
                plot_figure(plot),
                f"{plot.y_title}; the table has the numbers",
                "chart" if layout == "halves" else "chart.tall",
            ),
            controls.save_button(f"{key}-{n}"),
        )
        for n, plot in enumerate(answer.plots, 1)
    ]
    stage.show(
        tag("p.large.verdict.finding", answer.finding),
        tag(f"div.row.plots.{layout}", charts),
        answer.why and tag("p.why", tag("b", "Why: "), answer.why),
        bool(charts) and tag("div.scroll", table(answer.table.header, answer.table.texts()), tabindex=0),
        tag("p.small", answer.method),
    )
    return bool(charts)


def follow_ups(workspace: Workspace, key: str, answer: Answer) -> None:
    def open_run() -> None:
        settings = replace(answer.settings[st.session_state[f"open-{key}"]], seed=st.session_state["open-seed"])
        # The experiment's world may be a copy with another γ, which links and commands know nothing of.
        world = workspace.run.world if workspace.run.world.name == answer.world.name else answer.world
        workspace.replace_run(Run(world, settings).train(answer.epochs, last_step=limits.APP_STEPS), "")
        workspace.go_to("step_through")

    first = next(iter(answer.settings.values())).seed
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("One run of this experiment", list(answer.settings), key=f"open-{key}", width=300)
        st.number_input("Its seed", first, first + answer.runs - 1, key="open-seed", width=130)
        st.button("Open in Step through", on_click=guarded(workspace, open_run))
        download("Table (CSV)", f"{key}.csv", answer.table.csv)
        if key in options.QUESTIONS:
            download("All six (HTML)", "questions.html", partial(homework_report, *_shared(workspace), _EFFORT))


def _shared(workspace: Workspace) -> tuple[World, int, int, int]:
    world = world_of(workspace)
    cap = workspace.get(options.EXPERIMENT_CAP) or step_cap(world)
    return world, workspace.get(options.SEEDS), workspace.get(options.FIRST_SEED), cap


def _set_words(workspace: Workspace, option: options.Option[str], words: list[str]) -> None:
    workspace.set(option, " ".join(words))


def _values(name: str, text: str) -> list[Any]:
    values = parse_many(text, lambda item: (parse_whole if name == "epochs" else parse_number)(item, _LABELS[name]))
    limits.at_most(len(values), _LIST_LENGTH, f"values of {_LABELS[name]}")
    return values


def _with_progress(workspace: Workspace, identity: Hashable, job: Callable[..., Answer]) -> Answer | None:
    """Any click makes Streamlit raise from the next progress report, which stops the work."""
    if workspace.scratch.get("cancelled") == identity:
        prose("Cancelled.")
        st.button("Run it after all", on_click=workspace.scratch.pop, args=("cancelled", None))
        return None
    slot = st.empty()
    with slot.container(horizontal=True, vertical_alignment="center"):
        bar = st.progress(0.0)
        st.button("Cancel", on_click=workspace.scratch.update, args=({"cancelled": identity},))
    try:
        answer = job(effort=replace(_EFFORT, progress=bar.progress))
    except InputError:
        slot.empty()
        raise
    slot.empty()
    return answer
