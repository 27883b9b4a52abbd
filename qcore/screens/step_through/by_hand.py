"""Choosing the agent's next action by hand."""

from qcore.screens.base.screen import Event
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls, player, run_player
from qcore.text.letters import action_label, state_label
from qcore.text.markup import Markup, tag

_MOVE_KEYS = {"up": "W", "left": "A", "down": "S", "right": "D"}


def buttons(workspace: Workspace) -> Markup | None:
    run = workspace.run
    if run.world.script is not None:
        return None
    names = run.world.actions[run.position]
    if run.world.grid and not run.world.hidden and set(names) <= set(_MOVE_KEYS):
        # The same four buttons in every cell, so that quick keys always find theirs.
        choices = [
            controls.button(name, "force:direction", key, name, "quiet", off=name not in names)
            for name, key in _MOVE_KEYS.items()
        ]
    else:
        keys = names if set(names) <= set("0123456789") else tuple("123456789")
        choices = [
            controls.button(action_label(name), "force:place", keys[place] if place < len(keys) else "", place, "quiet")
            for place, name in enumerate(names)
        ]
    return tag("span.toolbar.by-hand", tag("span.label", f"Choose in {state_label(run.state)}:"), choices)


def force(workspace: Workspace, event: Event) -> None:
    """The event names a direction or a place in the list, since a quick key may arrive after the agent has moved."""
    run = workspace.run
    timeline = run_player.RunTimeline(workspace)
    names = run.world.actions[run.position]
    choices = [str(place) for place in range(len(names))]
    if event.subject == "direction" and run.world.grid:
        choices = list(run.world.grid.directions[run.position])
    if event.value not in choices or timeline.at >= timeline.end:
        return
    player.pause(workspace)
    action = names[choices.index(event.value)]
    timeline.steer(lambda steered: steered.step(action), ask=True)
