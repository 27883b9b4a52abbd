"""The parts of the step-through page that are about the last step and the next."""

from qcore import explain
from qcore.markup import Markup, tag
from qcore.numerals import percent, short
from qcore.run import Run
from qcore.step import Option
from qcore.ui import controls, options
from qcore.ui.workspace import Workspace

_MOVE_KEYS = {"up": "W", "left": "A", "down": "S", "right": "D"}
_MOST_BARS = 8


def by_hand(workspace: Workspace) -> Markup | None:
    run = workspace.run
    if run.world.script is not None:
        return None
    names, grid = run.world.actions[run.position], run.world.grid
    if grid and not run.world.hidden and set(names) <= set(_MOVE_KEYS):
        # The same four buttons in every cell, so that quick keys always find theirs.
        buttons = [
            controls.button(name, "force", key, f"move:{name}", "quiet", off=name not in names)
            for name, key in _MOVE_KEYS.items()
        ]
    else:
        keys = names if set(names) <= set("0123456789") else tuple("123456789")
        buttons = [
            controls.button(name, "force", keys[place] if place < len(keys) else "", f"place:{place}", "quiet")
            for place, name in enumerate(names)
        ]
    return tag("span.toolbar.by-hand", tag("span.label", f"Choose in {run.state}:"), buttons)


def explanation(run: Run, reveal: bool) -> Markup:
    step, kind = run.last, "choice.many" if run.world.legal.shape[1] > 4 else "choice"
    if step is None:
        bars = None if run.world.script is not None else _bars(run.options, None)
        choice = controls.panel(f"In state {run.state}, it will choose from", bars, kind=kind)
        about = (tag("p", run.world.description), tag("p", "Every Q value starts at 0. Each step changes one of them."))
        return tag("div.explanation", choice, controls.panel("The update appears here", about, kind="update"))
    bars = None if step.scripted else _bars(step.options, step.action)
    choice = controls.panel(
        ["In state ", tag("b", step.state), " it took ", tag("b", step.action)],
        bars,
        tag("p", explain.choice_sentence(step)),
        kind=kind,
    )
    update = controls.panel(
        [explain.rule_name(step), ": ", tag("span.rule", explain.rule_text(step))],
        explain.equation_html(explain.equation_terms(step, reveal)),
        tag("p", explain.outcome_sentence(step)),
        kind="update",
    )
    return tag("div.explanation", choice, update, aria_live="off" if run.steps == 0 else "polite")


def hint(workspace: Workspace) -> str:
    if workspace.get(options.PREDICT):
        return "Predict mode: Step moves the agent, and a second press reveals the new Q value."
    if workspace.run.steps == 0:
        return "Press Step, or the → key, to take one action. Epoch runs until the agent reaches an end."
    return (
        "Pink marks the agent, its path and the entry just updated; dots mark what the update read. "
        "Click a state for its history."
    )


def _bars(choices: tuple[Option, ...], taken: str | None) -> Markup:
    likeliest = sorted(choices, key=lambda option: (option.action != taken, -option.probability))[:_MOST_BARS]
    bars = [
        tag(
            "div.chance.taken" if option.action == taken else "div.chance",
            tag("span", option.action),
            tag("b", percent(option.probability), style=f"--share:{option.probability:.1%}"),
            tag("small", f"Q {short(option.q, 3)}" if option.visits else "untried"),
        )
        for option in choices
        if option in likeliest
    ]
    more = len(choices) > _MOST_BARS and tag("small", f"and {len(choices) - _MOST_BARS} more")
    return tag("div.chances", tag("div", bars, more, style=f"--count:{len(bars) + bool(more)}"))
