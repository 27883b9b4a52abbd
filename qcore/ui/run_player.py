"""The buttons that drive the shared run, and what each one does to it."""

from collections.abc import Iterator
from contextlib import contextmanager

from qcore import kernel, limits
from qcore.errors import InputError
from qcore.markup import Markup, tag
from qcore.numerals import counted
from qcore.ui import controls, options
from qcore.ui.controls import BACK_KEYS, STEP_KEYS, button
from qcore.ui.stage import Event
from qcore.ui.workspace import Workspace

_SHORTEST_TICK_MS = 100
_MOVES = ("step", "back", "reset", "seek", "epoch", "epochs", "until", "force")


def transport(workspace: Workspace, *extras: object) -> Markup:
    run = workspace.run
    many = controls.option_number(workspace, options.MANY_EPOCHS, "Number of epochs")
    at_end = run.steps >= run.length
    return tag(
        "div.toolbar",
        button("Reset", "reset", "R", off=run.steps == 0),
        button("Back", "back", BACK_KEYS, off=run.steps == 0),
        button(
            "Reveal" if is_holding_back(workspace) else "Step",
            "step",
            STEP_KEYS,
            kind="primary",
            off=at_end and not is_holding_back(workspace),
        ),
        button("Epoch", "epoch", "E", off=at_end),
        tag("span.joined", many, button("epochs", "epochs", "N", off=at_end)),
        tag(
            "span.joined",
            controls.play_button(workspace),
            controls.option_select(workspace, options.SPEED, "Steps per second"),
        ),
        extras,
    )


def run_timeline(workspace: Workspace) -> Markup:
    run = workspace.run
    end = run.furthest if run.world.script is None else run.length
    epoch = int(run.recent(1)[0, kernel.EPOCH]) if run.steps else 1
    return controls.timeline(
        run.steps, end, "Step ", tag("b.step-count", f"{run.steps:,}"), " · epoch ", tag("b", f"{epoch:,}")
    )


def tick_ms(workspace: Workspace) -> int | None:
    return max(_SHORTEST_TICK_MS, 1000 // int(workspace.get(options.SPEED))) if workspace.playing else None


def is_holding_back(workspace: Workspace) -> bool:
    predicting = workspace.page == "step_through" and workspace.get(options.PREDICT)
    return predicting and 0 < workspace.run.steps == workspace.get(options.HELD_BACK)


def handle_run(workspace: Workspace, event: Event) -> None:
    run = workspace.run
    end = min(run.length, limits.APP_STEPS)
    if event.act == "play":
        workspace.playing = not workspace.playing
        return
    if event.act in _MOVES:
        workspace.playing, workspace.notice = False, None
    elif not (event.act == "tick" and workspace.playing):
        return
    was_holding, before = is_holding_back(workspace), run.steps
    workspace.set(options.HELD_BACK, 0)
    if was_holding and event.act in ("step", "tick"):
        return
    if event.act in ("step", "tick"):
        stride = int(workspace.get(options.SPEED)) * _SHORTEST_TICK_MS // 1000 if event.act == "tick" else 1
        run.seek(min(end, run.steps + max(1, stride)))
    elif event.act == "force" and run.steps < end:
        _force(workspace, event.value)
    elif event.act in ("epoch", "epochs"):
        run.train(workspace.get(options.MANY_EPOCHS) if event.act == "epochs" else 1, last_step=end)
    elif event.act == "until":
        _until_start_valued(workspace, end)
    elif event.act == "seek":
        run.seek(min(end, int(event.value)))
    elif event.act in ("back", "reset"):
        run.back(1 if event.act == "back" else run.steps)
    if event.act in ("step", "tick", "force") and run.steps == before + 1 and workspace.get(options.PREDICT):
        workspace.set(options.HELD_BACK, run.steps)
    if run.steps >= limits.APP_STEPS:
        raise InputError(f"A run in the app ends at {limits.APP_STEPS:,} steps. The qlearn command has no such limit.")
    if run.steps >= end:
        workspace.playing = False


def _force(workspace: Workspace, action: str) -> None:
    """`action` is a direction or a place in the list: quick keys may arrive after the agent has moved on."""
    run = workspace.run
    names = run.world.actions[run.position]
    kind, _, which = action.partition(":")
    choices = (
        run.world.grid.directions[run.position]
        if kind == "move" and run.world.grid
        else [str(n) for n in range(len(names))]
    )
    if which not in choices:
        return
    with branching(workspace):
        run.step(names[choices.index(which)])


@contextmanager
def branching(workspace: Workspace) -> Iterator[None]:
    """Steering a run that has gone back replaces its future, which Undo can then bring back."""
    run = workspace.run
    earlier = run.copy() if run.furthest > run.steps else None
    yield
    if earlier and run.forced != earlier.forced:
        workspace.remember(earlier)
        workspace.say(f"Your choice replaced the {counted(earlier.furthest - earlier.steps, 'step')} that came next.")


def _until_start_valued(workspace: Workspace, end: int) -> None:
    run, most = workspace.run, min(1_000_000, end - workspace.run.steps)
    run.until_start_valued(most)
    if run.start_valued is None:
        workspace.say(f"After {counted(most, 'more step')}, every Q value of the start is still 0.")
    else:
        step, epoch = run.start_valued
        run.seek(step)
        workspace.say(f"The start first got a value at step {step:,}, in epoch {epoch:,}.")
