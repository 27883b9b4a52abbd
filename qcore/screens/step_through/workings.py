"""Beside the heatmaps, what a method has of its own: its updates, its waiting steps, its model, its weights."""

import math
from collections.abc import Sequence

from qcore.learning.storage.model import Estimate
from qcore.learning.update import Update
from qcore.learning.values import ONLY_COLUMN
from qcore.runs.run import Run
from qcore.runs.step import Step
from qcore.screens.base.screen import Event
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls, player, run_player
from qcore.screens.parts.run_player import SHOWN_UPDATES
from qcore.screens.parts.weight_bars import Moved, weight_bars
from qcore.screens.parts.worked_step import lettered
from qcore.text.letters import action_label, state_label
from qcore.text.markup import Markup, tag
from qcore.text.numerals import counted, short
from qcore.text.typed_numbers import parse_whole
from qcore.worlds.transitions import ACTION, REWARD, STATE

_ROWS, _PLACES = 40, 5


def shown_updates(workspace: Workspace) -> int:
    """How many of the last step's updates the screen has reached; 0 for all at once."""
    step = workspace.run.last
    if step is None or run_player.is_holding_back(workspace):
        return 0
    return min(workspace.get(SHOWN_UPDATES), len(step.updates))


def aside(workspace: Workspace, revealed: Run) -> Markup | None:
    run, shown = workspace.run, shown_updates(workspace)
    if not (run.method.workings or run.features):
        return None
    step = run.last if revealed is run else None
    listed = step.updates if step and run.method.workings else ()
    body = [
        _weights(revealed, run.last, step is not None),
        _model(revealed, run.last),
        _updates(
            listed, shown, step.update_count if step else 0, "Return" if run.method.workings == "Returns" else "Target"
        ),
        _waiting(run),
    ]
    if not any(body):
        body = [tag("p", "The updates of each step appear here.")]
    title = [run.method.workings or "Weights", len(listed) > 1 and _stepper(shown, len(listed))]
    return controls.panel(title, tag("div.scroll.fill.workings", body, tabindex=0), kind="aside")


def next_update(workspace: Workspace, event: Event) -> None:
    """From all at once to the first, on to the last, and round again."""
    player.pause(workspace)
    step = workspace.run.last
    if step and not run_player.is_holding_back(workspace):
        shown = shown_updates(workspace) + parse_whole(event.value, "The shift")
        workspace.set(SHOWN_UPDATES, shown % (len(step.updates) + 1))


def _stepper(shown: int, count: int) -> Markup:
    return tag(
        "span.toolbar",
        controls.button("Previous", "next-update", ",", -1, "quiet", aria_label="Previous update"),
        controls.button("All" if shown == count else "Next" if shown else "One by one", "next-update", ".", 1, "quiet"),
    )


def _updates(updates: Sequence[Update], shown: int, count: int, target: str) -> Markup | None:
    if not updates:
        return None
    is_trace = updates[0].kind == "trace"
    first = max(0, shown - 4) if shown else 0
    rows = []
    for number, update in enumerate(updates[first : first + _ROWS], first + 1):
        entry = controls.button(lettered(update).entry, controls.setting(SHOWN_UPDATES), value=number, kind="link")
        cells = [short(update.trace if is_trace else update.target, 3), short(update.old, 3), short(update.new, 3)]
        is_to_come = 0 < shown < number
        row = [tag("th", entry, scope="row"), [tag("td", "" if is_to_come else cell) for cell in cells]]
        rows.append(tag("tr.now" if number == shown else "tr", row))
    middle = "Trace" if is_trace else target
    imagined = sum(update.kind == "imagined" for update in updates)
    caption = counted(count, "update") + (f", {imagined:,} imagined" if imagined and count == len(updates) else "")
    if count > len(rows):
        caption += f"; {first + 1:,} to {first + len(rows):,} shown"
    return _table(caption, ["Entry", middle, "From", "To"], rows)


def _waiting(run: Run) -> Markup | None:
    """The steps that are not yet paid for, with what they have gathered so far."""
    count = run.method.waiting(run.epoch_steps)
    if not count:
        return None
    world, gamma, gathered, rows = run.world, run.now.settings.gamma, 0.0, []
    for row in run.recent(min(count, _ROWS)).tolist()[::-1]:
        state, gathered = int(row[STATE]), row[REWARD] + gamma * gathered
        name = state_label(world.states[state])
        if run.method.learns == "Q":
            name += f", {action_label(world.actions[state][int(row[ACTION])])}"
        rows.append(tag("tr", tag("th", name, scope="row"), tag("td", short(row[REWARD])), tag("td", short(gathered))))
    caption = f"{counted(count, 'step')} waiting, latest first"
    return _table(caption, ["From", "Reward", "Sum so far"], rows)


def _model(run: Run, step: Step | None) -> Markup | None:
    estimates = run.model
    if not estimates:
        return None

    def distance(each: Estimate) -> tuple[bool, bool]:
        return (step is None or each.state != step.state), (step is None or each.action != step.action)

    rows = []
    for each in sorted(estimates, key=distance)[:_ROWS]:
        landing = "end" if each.terminal and each.state == each.next_state else state_label(each.next_state)
        outcome = f"{state_label(each.state)}, {action_label(each.action)} → {landing}"
        cells = [f"{each.times:,}", short(each.probability, 3), short(each.reward, 3)]
        row = [tag("th", outcome, scope="row"), [tag("td", cell) for cell in cells]]
        rows.append(tag("tr" if any(distance(each)) else "tr.now", row))
    caption = counted(len(estimates), "outcome") + " seen" + (f"; {_ROWS} shown" if len(estimates) > _ROWS else "")
    return tag("div.model", _table(caption, ["Outcome", "Times", "T", "R"], rows))


def _weights(run: Run, step: Step | None, is_revealed: bool) -> Markup | None:
    if not run.features:
        return None
    weights, moved = run.weights, None
    if step:
        state = run.world.state_number(step.state)
        column = run.world.action_number(state, step.action) if run.method.learns == "Q" else ONLY_COLUMN
        moved = Moved(step.weights_before if is_revealed else weights, dict(run.features.active(state, column)))
    # Rounded up to a power of two, so that the axis seldom moves.
    reach = 2.0 ** math.ceil(math.log2(max(map(abs, weights)) or 1.0))
    low = -reach if min(weights) < 0 else 0.0
    return weight_bars(run.features.names, weights, moved, low, reach if max(weights) > 0 else 0.0, _PLACES, _ROWS)


def _table(caption: str, header: Sequence[str], rows: Sequence[Markup]) -> Markup:
    head = tag("thead", tag("tr", [tag("th", title, scope="col") for title in header]))
    return tag("table", tag("caption", caption), head, tag("tbody", rows))
