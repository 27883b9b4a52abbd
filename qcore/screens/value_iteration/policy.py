"""The policy to evaluate or to start from: chosen, drawn, uploaded, downloaded, or handed to TD."""

import zlib

import numpy as np

from qcore.errors import InputError, quoted
from qcore.planning.dynamics import evenly
from qcore.planning.policies import POLICY_NAMES, format_policy, policy_chances, sheet_chances
from qcore.runs.run import Run
from qcore.runtime.arrays import Floats
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Download, Workspace
from qcore.screens.parts import controls, fields, heatmaps, player
from qcore.screens.parts.fields import Steps
from qcore.screens.value_iteration import options
from qcore.screens.value_iteration.plan import follows_a_policy
from qcore.screens.value_iteration.timeline import PlanTimeline
from qcore.text.files import SHEET_SUFFIXES, naming
from qcore.text.markup import Markup, tag
from qcore.text.numerals import counted, percent
from qcore.text.typed_numbers import parse_whole

_OWN = "own"
_KEYED_ACTIONS = 9


def undo_topic(workspace: Workspace) -> str:
    """One list for each set of states and actions, so that Undo never brings in another world's policy."""
    world = workspace.run.now.world
    return world.derived("policy topic", lambda: f"policy-{zlib.crc32(repr((world.states, world.actions)).encode())}")


def is_drawing(workspace: Workspace) -> bool:
    return follows_a_policy(workspace) and workspace.get(options.DRAWING)


def sidebar(workspace: Workspace) -> object:
    text = workspace.get(options.POLICY)
    chosen = text if text in POLICY_NAMES else _OWN
    titles = {name: name.title() for name in POLICY_NAMES} | ({_OWN: "Your own"} if chosen == _OWN else {})
    shown: list[object] = [
        fields.choice("policy", "First policy" if _iterates(workspace) else "Policy", titles, chosen)
    ]
    if _iterates(workspace):
        each = options.SWEEPS_EACH
        about = "After this many, or once they settle, the evaluation is finished exactly."
        steps = Steps(1, each.low, each.high)
        shown.append(fields.number(workspace, controls.setting(each), each.label, workspace.get(each), steps, about))
    files = fields.section(
        "Policy files",
        controls.download_button("This policy (CSV)", "save-policy"),
        fields.upload("open-policy", "Open a policy", SHEET_SUFFIXES),
        tag("p.small", "Its columns are state and action, and perhaps probability."),
    )
    return [shown, controls.button("Let TD learn this policy", "hand-over"), files]


def drawing_bar(workspace: Workspace, chances: Floats) -> Markup:
    """The chosen state's actions, which is also the keyboard's way to draw."""
    world, state = workspace.run.now.world, _state_in_hand(workspace)
    buttons = []
    for action, name in enumerate(world.actions[state]):
        key = str(action + 1) if action < _KEYED_ACTIONS else ""
        chance = float(chances[state, action])
        words = f"{name} {percent(chance)}" if chance else name
        buttons.append(controls.button(words, "take", key, action, "quiet", pressed=chance > 0))
    return tag(
        "div.toolbar.drawing",
        tag("span", "In state ", tag("b", world.states[state]), ":" if buttons else " the episode is over."),
        tag("span.toolbar.pills", buttons, role="group", aria_label="Its actions"),
        controls.button(
            options.MIXING.label, f"flip:{options.MIXING.name}", "M", kind="quiet", pressed=_mixes(workspace)
        ),
    )


def drawing_hint(workspace: Workspace) -> str:
    where = "Click the side of a cell" if workspace.run.now.world.grid else "Click an entry of Q"
    if _mixes(workspace):
        return f"{where} to add or remove that action. A state draws evenly among its actions."
    return f"{where} to take only that action there. A second click makes the state random again."


def _iterates(workspace: Workspace) -> bool:
    return workspace.get(options.METHOD) == options.POLICY_ITERATION


def _mixes(workspace: Workspace) -> bool:
    return workspace.get(options.MIXING)


def _state_in_hand(workspace: Workspace) -> int:
    chosen = heatmaps.selected_state(workspace)
    return workspace.run.now.world.starts[0][0] if chosen is None else chosen


def _replace(workspace: Workspace, text: str, label: str) -> None:
    player.pause(workspace)
    if text != workspace.get(options.POLICY):
        workspace.remember(undo_topic(workspace), label, [options.POLICY])
        workspace.set(options.POLICY, text)
    if _iterates(workspace):
        workspace.clear([options.POSITION])  # later frames show later policies


def _choose(workspace: Workspace, event: Event) -> None:
    if event.value in POLICY_NAMES:
        _replace(workspace, event.value, "the earlier policy")


def _open(workspace: Workspace, event: Event) -> None:
    world, text = workspace.run.now.world, event.file_text()
    with naming(event.value):
        chances = sheet_chances(world, text, workspace.run.now.settings.p)
    # Written out in full, so that it still holds when more noise brings further states within reach.
    _replace(workspace, format_policy(world, chances), "the earlier policy")
    taken = (chances > 0).sum(axis=1)
    single, several = counted(int((taken == 1).sum()), "state"), int((taken > 1).sum())
    news = f"{event.value} is a policy with one action in {single}, and a draw among several in {several:,}."
    workspace.say(news, undo_topic(workspace))


def _draw(workspace: Workspace, state: int, action: int) -> None:
    world, settings = workspace.run.now.world, workspace.run.now.settings
    chances = policy_chances(world, workspace.get(options.POLICY), settings.gamma, settings.p)
    taken = chances[state] > 0
    wanted = np.arange(len(taken)) == action
    wanted = taken ^ wanted if _mixes(workspace) else wanted
    if not wanted.any() or np.array_equal(wanted, taken):
        wanted = world.legal[state]
    chances[state] = evenly(wanted[None])[0]
    is_random = np.array_equal(chances, evenly(world.legal))
    _replace(workspace, "random" if is_random else format_policy(world, chances), "the last change to the policy")
    workspace.set(heatmaps.SELECTED_STATE, world.states[state])


def _take(workspace: Workspace, event: Event) -> None:
    state, action = _state_in_hand(workspace), parse_whole(event.value, "The action")
    if not 0 <= action < len(workspace.run.now.world.actions[state]):
        raise InputError(f"State {quoted(workspace.run.now.world.states[state])} has no action {action + 1}.")
    _draw(workspace, state, action)


def _click(workspace: Workspace, event: Event) -> None:
    """While drawing, a click takes the nearest entry of Q. On a grid, V has the same cells, so it serves too."""
    board, world = heatmaps.current_board(workspace), workspace.run.now.world
    on_entries = event.subject == "q" or board.v.centres == board.q.centres
    if not (is_drawing(workspace) and on_entries):
        heatmaps.ACTIONS[event.verb](workspace, event)
        return
    x, y = event.point(board.q.width, board.q.height)
    state, width = board.q.state_at(x, y), world.legal.shape[1]
    if state is None:
        return
    distances = {}
    for entry, (across, down) in zip(board.q.entries, board.q.anchors, strict=True):
        if entry // width == state:
            distances[entry % width] = np.hypot(across - x, down - y)
    if distances:
        _draw(workspace, state, min(distances, key=distances.__getitem__))
    else:
        workspace.set(heatmaps.SELECTED_STATE, world.states[state])


def _flip_drawing(workspace: Workspace, _: Event) -> None:
    player.pause(workspace)
    workspace.set(options.DRAWING, not workspace.get(options.DRAWING))
    if is_drawing(workspace) and _iterates(workspace):
        workspace.clear([options.POSITION])


def _on_screen(workspace: Workspace) -> Floats:
    frame = PlanTimeline(workspace).frame
    if frame is None:
        raise InputError("The plan is still being worked out. Try again in a moment.")
    if frame.policy is None:
        raise InputError("Value iteration follows no policy.")
    return frame.policy


def _download(workspace: Workspace, _: Event) -> Download:
    return Download("policy.csv", format_policy(workspace.run.now.world, _on_screen(workspace)))


def _hand_over(workspace: Workspace, _: Event) -> None:
    workspace.require_no_refusals()
    world, chances = workspace.run.now.world, _on_screen(workspace)
    text = "random" if np.array_equal(chances, evenly(world.legal)) else format_policy(world, chances)
    settings = workspace.run.now.settings.changed(world, method="td", strategy="policy", policy=text)
    if settings != workspace.run.now.settings:
        news = "A new run began, in which TD learns the values of the policy from Planning."
        workspace.replace_run(Run(world, settings), news)
    workspace.go_to("step_through")


ACTIONS: dict[str, Action] = {
    "policy": _choose,
    "open-policy": _open,
    "save-policy": controls.downloading(_download),
    "hand-over": _hand_over,
    "drawing": _flip_drawing,
    "take": _take,
    "click-state": _click,
}
