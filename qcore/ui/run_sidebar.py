"""The sidebar that sets up the shared run, and saves and opens it."""

from collections.abc import Callable

import streamlit as st

from qcore import limits
from qcore.numerals import exact, parse_number, parse_whole
from qcore.saved import run_from_json, run_to_json
from qcore.settings import METHODS, STRATEGIES, TITLES, new_seed
from qcore.textfile import naming
from qcore.ui.offered import open_named, world_names
from qcore.ui.widgets import bound, download, prose, upload
from qcore.ui.workspace import Workspace
from qcore.worlds.log_file import LOG_HEADER, format_log_rows

_LOG_STEPS = 1_000_000


def world_settings(workspace: Workspace, mismoves: bool = True) -> None:
    world = workspace.run.world
    family, _, variant = world.name.partition(":") if world.hidden else (world.name, "", "")
    names = list(dict.fromkeys([*world_names(), family]))
    bound(workspace, st.selectbox, "World", "world", family, lambda name: _open(workspace, name), options=names)
    if world.hidden:
        bound(
            workspace,
            st.number_input,
            "Variant",
            "variant",
            int(variant or 0),
            lambda number: _open(workspace, f"mystery:{number or 0}"),
            min_value=0,
            max_value=999_999_999,
            help="Each number is a different hidden world, the same for everyone who types it.",
        )
    if mismoves and not world.is_random:
        bound(
            workspace,
            st.toggle,
            "Non-deterministic",
            "noisy",
            not workspace.run.settings.deterministic,
            lambda noisy: workspace.change_settings(deterministic=not noisy),
            help="Moves may go astray, and updates use equation 3.",
        )
    fields = [("gamma", "Discount γ")]
    if mismoves and world.has_model and not (world.is_random or workspace.run.settings.deterministic):
        fields.append(("p", "Mismove p"))
    for (name, label), column in zip(fields, st.columns(len(fields)), strict=True):
        _number(workspace, name, label, column.number_input, max_value=1.0)


def learner_settings(workspace: Workspace) -> None:
    settings = workspace.run.settings
    if workspace.run.world.script is None:
        _choice(workspace, "strategy", "Exploration", list(STRATEGIES))
        if settings.strategy == "weighted":
            _number(workspace, "k", "k", st.number_input, step=0.25)
        elif settings.strategy == "epsilon-greedy":
            _number(workspace, "epsilon", "ε", st.number_input, max_value=1.0)
        _choice(workspace, "method", "Update", list(METHODS))
    usual = "1 (equation 2)" if settings.deterministic else "1 / (1 + visits)"

    def change_alpha(text: str) -> None:
        workspace.change_settings(alpha=parse_number(text, "α") if text.strip() else None)

    alpha = "" if settings.alpha is None else exact(settings.alpha)
    bound(workspace, st.text_input, "Constant α", "setting-alpha", alpha, change_alpha, placeholder=usual)
    if workspace.run.world.script is None:
        with st.expander("Seed and step cap", key="seed"):
            bound(
                workspace,
                st.text_input,
                "Seed",
                "setting-seed",
                str(settings.seed),
                lambda text: workspace.change_settings(seed=parse_whole(text, "The seed")),
            )
            st.button("New seed", on_click=lambda: workspace.change_settings(seed=new_seed()))
            _setting(
                workspace,
                "max_steps",
                "Most steps in an epoch",
                st.number_input,
                min_value=1,
                max_value=limits.MAX_STEPS,
            )


def save_and_open(workspace: Workspace) -> None:
    def open_run(name: str, text: str) -> None:
        with naming(name):
            workspace.replace_run(run_from_json(text, open_named, limits.APP_STEPS), f"Opened {name}.")

    def log_text() -> str:
        run = workspace.run.copy()
        blocks = run.seek(min(run.steps, _LOG_STEPS)).rows()
        return LOG_HEADER + "".join(format_log_rows(run.world, rows) for rows in blocks)

    with st.expander("Save and share", key="share"):
        prose("The address in the browser is a link to exactly what is on screen.", kind="small")
        download("Save this run", "run.json", lambda: run_to_json(workspace.run))
        download("Save its log", "log.csv", log_text)
        prose(f"The log holds the first {_LOG_STEPS:,} steps.", kind="small")
        upload(workspace, "Open a saved run", ["json"], open_run)


def _open(workspace: Workspace, name: str) -> None:
    workspace.change_world(open_named(name))


def _setting(workspace: Workspace, name: str, label: str, widget: Callable[..., object], /, **extras: object) -> None:
    def change(value: object) -> None:
        workspace.change_settings(**{name: value})

    bound(workspace, widget, label, f"setting-{name}", getattr(workspace.run.settings, name), change, **extras)


def _choice(workspace: Workspace, name: str, label: str, choices: list[str]) -> None:
    _setting(workspace, name, label, st.selectbox, options=choices, format_func=TITLES.get)


def _number(workspace: Workspace, name: str, label: str, widget: Callable[..., object], **extras: object) -> None:
    _setting(workspace, name, label, widget, **{"min_value": 0.0, "step": 0.05, "format": "%g"} | extras)
