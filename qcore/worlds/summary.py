"""A world in words: what it is called, and one sentence that says what was read."""

from qcore.errors import listed
from qcore.text.numerals import counted
from qcore.worlds.transitions import EPOCH
from qcore.worlds.world import World


def describe(world: World) -> str:
    """As in "racing.csv is a table of 3 states (1 end) and 2 actions (slow, fast), starting in cool.\""""
    ends = sum(not actions for actions in world.actions)
    actions = list(dict.fromkeys(name for names in world.actions for name in names))
    contents = counted(len(world.states), "state") + (f" ({counted(ends, 'end')})" if ends else "")
    if world.names_actions:
        contents += f" and {counted(len(actions), 'action')} ({listed(actions, 6)})"
    remarks = list(world.remarks)
    if world.script is not None:
        length = f"{counted(len(world.script), 'step')} in {counted(int(world.script[-1, EPOCH]), 'epoch')}"
        sentence = f"{world.name} is a log of {length}, over {contents}"
    else:
        kind = f"{world.grid.rows}×{world.grid.columns} grid" if world.grid and not world.hidden else "table"
        start = world.states[world.starts[0][0]] if len(world.starts) == 1 else f"one of {len(world.starts):,}"
        sentence = f"{world.name} is a {kind} of {contents}, starting in {start}"
        if world.can_go_on_forever:
            remarks.append(f"an epoch may never end, so it stops after {world.step_cap:,} steps")
    return "; ".join([sentence, *remarks]) + "."


def called(world: World) -> str:
    """On a screen: a built-in world's title, or a file's name."""
    variant = world.name.partition(":")[2] if world.hidden else ""
    return f"{world.title} {variant}".strip() if world.title else world.name
