"""The episodes and the values as tables that can be read from the back row."""

import numpy as np

from qcore.exercises import Exercise
from qcore.exercises.paper import decimal
from qcore.figures.heatmaps import Scene
from qcore.learning.features import columns_of
from qcore.learning.settings import takes
from qcore.screens.exercises.timeline import Moment
from qcore.text.markup import Markup, table, tag
from qcore.text.numerals import short
from qcore.worlds.world import World

_STEPS, _STATES = 8, 7  # that fit the screen; a longer table shows the stretch in use
_DIGITS = 6


def episodes(exercise: Exercise, moment: Moment) -> Markup:
    steps, now = exercise.steps, moment.step.number if moment.step else 0
    first = max(0, now - 1) // _STEPS * _STEPS
    has_actions, rows = exercise.task.log.names_actions, []
    for step in steps[first : first + _STEPS]:
        episode, number = exercise.task.place_of(step.number)
        cells = [step.state, *[step.action] * has_actions, step.next_state, decimal(step.reward)]
        heading = tag("th", episode, scope="row") if number == 1 or step is steps[first] else tag("td")
        kind = "now" if step.number == now else "to-come" if step.number > now else ""
        rows.append(tag(f"tr.{kind}.{'first' if number == 1 else ''}", heading, [tag("td", cell) for cell in cells]))
    head = tag("tr", [tag("th", name, scope="col") for name in ["No.", "s", *["a"] * has_actions, "s′", "r"]])
    rest = len(steps) > _STEPS and tag("small", f"Steps {first + 1}–{first + len(rows)} of {len(steps):,}")
    return tag("div.scroll.episodes", tag("table", tag("thead", head), tag("tbody", rows)), rest, tabindex=0)


def values(world: World, learns: str, scene: Scene, moment: Moment) -> Markup:
    """Ends are left out: they are always worth 0."""
    states = np.flatnonzero(columns_of(world, learns).any(axis=1)).tolist()
    update = moment.update
    changed = world.state_number(update.state) if update else states[0]
    first = states.index(changed) // _STATES * _STATES if changed in states else 0
    shown = states[first : first + _STATES]
    if update and (ahead := world.state_number(update.next_state)) in states:
        shown = sorted({*shown, ahead})
    names = list(dict.fromkeys(name for state in shown for name in world.actions[state])) if learns == "Q" else ["V"]
    rows = []
    for state in shown:
        if learns == "Q":
            cells = {name: _q_cell(world, scene, state, column) for column, name in enumerate(world.actions[state])}
        else:
            cells = {"V": _cell(scene, float(scene.v[state]), _v_mark(world.states[state], moment))}
        rows.append([world.states[state], *(cells.get(name, "") for name in names)])
    corner = "State" if len(shown) == len(states) else tag("small", f"{len(shown)} of {len(states):,} states")
    return tag("div.scroll.values", table([corner, *names], rows), tabindex=0)


def _v_mark(state: str, moment: Moment) -> str:
    step, update = moment.step, moment.update
    if step is None or update is None:
        return ""
    if update.state == state:
        return "taken"
    looks_ahead = not update.terminal and not takes(step.settings.learner, "every_visit")
    return "read" if looks_ahead and update.next_state == state else ""


def _q_cell(world: World, scene: Scene, state: int, column: int) -> Markup:
    place = state * world.legal.shape[1] + column
    mark = "taken" if place in scene.changed else "read" if place in scene.looked_at else ""
    return _cell(scene, float(scene.q[state, column]), mark)


def _cell(scene: Scene, value: float, mark: str) -> Markup:
    colour = int(scene.scale.bins(np.array([round(value, 12)]))[0])
    text = short(round(value, 12), _DIGITS)
    style = f"background:{scene.scale.colours[colour]};color:{scene.scale.text_colours[colour]}"
    return tag(f"div.value.{mark}", text, style=style)
