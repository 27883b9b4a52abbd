"""Arranging the states by hand: the moves, the hint, the mark and the answer."""

from qcore.diagram import Diagram, sketch
from qcore.diagram.crossings import tangle_of
from qcore.diagram.sketch import Places
from qcore.diagram.sketch_marks import mark_sketch, next_placement, tangle_words
from qcore.errors import InputError
from qcore.figures.diagram_parts import DETAILED_EDGES, NAMED_STATES, Overlay
from qcore.figures.diagram_svg import svg_file
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.undo import RUN
from qcore.screens.base.workspace import Download, Workspace
from qcore.screens.parts import controls
from qcore.screens.state_diagram import gestures, options
from qcore.screens.state_diagram.seen import current_diagram, fullest_diagram, seating_for
from qcore.text.markup import tag
from qcore.text.typed_numbers import parse_whole, require_whole
from qcore.worlds.shapes import Point

_SKETCHED_WORLD = "the world that the moves to undo were made in"


def moved(workspace: Workspace) -> dict[str, Point]:
    states = workspace.run.world.states
    places = sketch.parse_sketch(workspace.get(options.SKETCH))
    return {states[number]: place for number, place in places.items() if number < len(states)}


def own_places(workspace: Workspace, diagram: Diagram) -> dict[str, Point]:
    """The tangle, with the student's moves. It also has places for states that are yet to be seen."""
    tangled = seating_for(workspace, diagram).tangled
    return tangled | {state: place for state, place in moved(workspace).items() if state in tangled}


def can_be_arranged(workspace: Workspace, diagram: Diagram) -> bool:
    return len(seating_for(workspace, diagram).tangled) <= NAMED_STATES and len(diagram.edges) <= DETAILED_EDGES


def crossings_left(workspace: Workspace, diagram: Diagram) -> str:
    return tangle_words(tangle_of(_seen_places(workspace, diagram), diagram.edges))


def undo_topic(workspace: Workspace) -> str:
    """Undo takes back moves while there are any, and otherwise a replaced run."""
    world = workspace.run.course.world
    if workspace.scratch.setdefault(_SKETCHED_WORLD, world) is not world:
        workspace.scratch[_SKETCHED_WORLD] = world
        workspace.undo_lists.pop(options.PAGE, None)
    moves = workspace.undo_lists[options.PAGE]
    return options.PAGE if moves.earlier or moves.later else RUN


def tools(workspace: Workspace, diagram: Diagram) -> list[object]:
    if not can_be_arranged(workspace, diagram):
        return [tag("p", f"Up to {NAMED_STATES} states and {DETAILED_EDGES:,} edges can be arranged by hand.")]
    has_moved = bool(workspace.get(options.SKETCH))
    verdict = workspace.get(options.MARKED) and mark_sketch(
        _seen_places(workspace, diagram), diagram, fullest_diagram(workspace, diagram)
    )
    helps = [
        controls.option_select(workspace, options.SNAP),
        controls.button("Place one for me", "place", "O"),
        controls.option_toggle(workspace, options.MARKED, "M"),
        has_moved and controls.button("Start over", "start-over"),
        has_moved and controls.download_button("Save my answer", "answer"),
    ]
    how = "Drag the states until the rule is plain, or Tab to one and use the arrow keys."
    for option in (options.ARRANGED, options.SHOW_TRUTH):
        if workspace.get(option):
            how = f"To drag the states yourself, switch off “{option.label}”."
    return [
        tag("p", how),
        tag("div.toolbar", helps),
        verdict and tag("p.verdict.arrangement", verdict, role="status"),
    ]


def _seen_places(workspace: Workspace, diagram: Diagram) -> dict[str, Point]:
    places = own_places(workspace, diagram)
    return {state: places[state] for state in diagram.states}


def _keep(workspace: Workspace, places: Places, label: str) -> None:
    """Make these the student's moves, with a way back, and show them."""
    text = sketch.format_sketch(places, workspace.run.world.states)
    workspace.clear([options.ARRANGED, options.SHOW_TRUTH])
    workspace.say("")
    if text != workspace.get(options.SKETCH):
        undo_topic(workspace)
        workspace.remember(options.PAGE, label, [options.SKETCH])
        workspace.set(options.SKETCH, text)


def _move(workspace: Workspace, event: Event) -> None:
    gestures.note_answered(workspace)
    states, snap = workspace.run.world.states, workspace.get(options.SNAP)
    number = parse_whole(event.subject, "A state")
    require_whole("A state", number, 0, len(states) - 1)
    state, shown = states[number], _seen_places(workspace, current_diagram(workspace))
    if state not in shown:
        raise InputError(f"State {state} has not been seen by this step.")
    if event.value in gestures.ARROWS:
        point = sketch.nudged(shown, state, gestures.ARROWS[event.value], snap)
    else:
        point = sketch.snapped(gestures.point_of(event), snap)
    _keep(workspace, moved(workspace) | sketch.dropped(shown, state, point), f"moving {state}")


def _place_one(workspace: Workspace, _: Event) -> None:
    diagram = current_diagram(workspace)
    shown = _seen_places(workspace, diagram)
    placement = next_placement(shown, moved(workspace), diagram, fullest_diagram(workspace, diagram))
    if placement is None:
        workspace.say("Every state seen so far is in place.", options.PAGE)
        return
    state, point = placement
    _keep(workspace, moved(workspace) | sketch.dropped(shown, state, point), f"placing {state}")
    workspace.say(f"State {state} goes here.", options.PAGE)


def _answer(workspace: Workspace, _: Event) -> Download:
    """Just the student's own drawing: no values, and nothing that they did not find themselves."""
    diagram = current_diagram(workspace)
    return Download("my_diagram.svg", svg_file(diagram, _seen_places(workspace, diagram), Overlay(wraps=False)))


ACTIONS: dict[str, Action] = {
    "move": _move,
    "place": _place_one,
    "start-over": lambda workspace, _: _keep(workspace, {}, "starting over"),
    "answer": controls.downloading(_answer),
}
