"""The state diagram as it grows: the picture, and its glide into an arrangement."""

from dataclasses import replace
from typing import NamedTuple

from qcore.diagram import Diagram
from qcore.diagram.exercise import comparison, missed_edges
from qcore.diagram.seating import aligned, between
from qcore.diagram.sketch import ROW_HEIGHT
from qcore.figures import diagram_parts, diagram_svg, svg
from qcore.figures.diagram_files import KEY, sentence
from qcore.figures.diagram_parts import Overlay
from qcore.figures.diagram_pictures import diagram_picture, seen
from qcore.figures.diagram_svg import View
from qcore.figures.drawing import MUTED
from qcore.figures.network import SPACING
from qcore.figures.scenes import steady_scale
from qcore.runs.run import Run
from qcore.screens.base.offers import Offers
from qcore.screens.base.options import LARGE_TYPE
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls, facts, notices, run_player
from qcore.screens.state_diagram import arranging, gestures, options, zoom
from qcore.screens.state_diagram.seen import seating_for, truth_of
from qcore.text.markup import Markup, tag
from qcore.worlds.shapes import Point

GLIDE_FRAME_MS = 45
_GLIDE_FRAMES, _ANIMATED_STATES = 24, 300
_GLIDE = "frames left to glide"


class _Scene(NamedTuple):
    title: object
    positions: dict[str, Point]
    overlay: Overlay
    can_be_dragged: bool


def begin_glide(workspace: Workspace) -> None:
    """A glide that is under way turns back from where it is."""
    if len(workspace.run.world.states) <= _ANIMATED_STATES:
        workspace.scratch[_GLIDE] = _GLIDE_FRAMES - glide_frames_left(workspace)


def advance_glide(workspace: Workspace) -> None:
    workspace.scratch[_GLIDE] -= 1


def glide_frames_left(workspace: Workspace) -> int:
    return int(workspace.scratch.get(_GLIDE, 0))


def picture(workspace: Workspace, offers: Offers, diagram: Diagram) -> tuple[Markup, Markup]:
    """The panel, and the bar that goes under it."""
    scene, world = _scene(workspace, diagram), workspace.run.world
    title = scene.title if isinstance(scene.title, str) else seen(diagram)
    offers.picture("The diagram", lambda: diagram_picture(diagram, title, scene.positions, scene.overlay))
    at = diagram_svg.in_pixels(scene.positions)
    whole = diagram_svg.whole_view(at)
    view = zoom.view_of(workspace, whole, at[diagram.starts[0]])
    handles = {state: world.state_number(state) for state in diagram.states} if scene.can_be_dragged else None
    parts = [
        scene.can_be_dragged and _lattice(workspace.get(options.SNAP), view),
        diagram_svg.contents(diagram, at, scene.overlay, view, handles),
    ]
    if view != whole:
        label = "The view. Drag it, or use the arrow keys."
        parts = [
            tag("g", _sheet(view, "transparent"), parts, data_drag="pan", data_at="0 0", tabindex=0, aria_label=label)
        ]
    label = "The state diagram; the table view has the same"
    drawn = tag("svg", parts, viewBox=view.box, role="group", aria_label=label, data_drags=gestures.answered(workspace))
    box = svg.box(drawn, (view.width, view.height), _focus(scene, at, view, whole), "diagram")
    panel = tag("section.panel", tag("p.rule-sentence", scene.title), box)
    return panel, _display_bar(workspace, diagram, whole)


def _scene(workspace: Workspace, diagram: Diagram) -> _Scene:
    overlay, seating = _overlay(workspace, diagram), seating_for(workspace, diagram)
    is_arranged, remaining = workspace.get(options.ARRANGED), glide_frames_left(workspace) / _GLIDE_FRAMES
    truth = truth_of(workspace) if workspace.get(options.SHOW_TRUTH) else None
    if truth:
        unseen = [state for state in truth.states if state not in diagram.positions]
        overlay = replace(overlay, missed=missed_edges(diagram, truth), unseen=unseen)
        title = f"The true world: {truth.rule}. {comparison(diagram, truth)}"
        return _Scene(
            title, aligned(truth.positions, seating.arranged_like(arranging.moved(workspace))), overlay, False
        )
    positions = arranging.own_places(workspace, diagram)
    if is_arranged or remaining:
        arranged = seating.arranged_like(arranging.moved(workspace))
        positions = between(positions, arranged, 1 - remaining if is_arranged else remaining) if remaining else arranged
    if is_arranged:
        return _Scene(sentence(diagram), positions, overlay, False)
    can_be_dragged = not remaining and arranging.can_be_arranged(workspace, diagram)
    how = "as you have arranged them." if workspace.get(options.SKETCH) else "in number order. Is there a better way?"
    crossings = can_be_dragged and bool(diagram.edges) and f"{arranging.crossings_left(workspace, diagram)}."
    title_parts = [f"{seen(diagram)}, {how} ", crossings and tag("span.crossings", crossings, role="status")]
    return _Scene(title_parts, positions, replace(overlay, wraps=False), can_be_dragged)


def _focus(scene: _Scene, at: dict[str, Point], view: View, whole: View) -> svg.Focus | None:
    """The agent, unless the visitor has zoomed in on another part."""
    shown = [state for state, place in at.items() if view.holds(place)]
    if not 0 < len(shown) <= diagram_parts.NAMED_STATES:
        return None
    names, _ = diagram_parts.labels(shown, at, scene.overlay)
    x, y = at.get(scene.overlay.agent or "", view.centre) if view == whole else view.centre
    return svg.Focus((x - view.left, y - view.top), min(name.size for name in names))


def _overlay(workspace: Workspace, diagram: Diagram) -> Overlay:
    run, revealed = workspace.run, run_player.revealed_run(workspace)
    values = revealed.V
    acted = {move.state for move in diagram.usual} | set(diagram.absorbing)
    return Overlay(
        values={state: values[state] for state in acted},
        scale=steady_scale(run.world, run.settings) if workspace.get(options.COLOUR_BY_V) else None,
        policy=_policy(revealed, diagram) if workspace.get(options.SHOW_POLICY) else (),
        agent=step.next_state if (step := run.last) else run.state,
        large_names=workspace.get(LARGE_TYPE),
        mismoves=workspace.get(options.SHOW_MISMOVES),
    )


def _lattice(snap: str, view: View) -> object:
    """Faint dots where a state can land."""
    if snap == "none":
        return None
    row = SPACING * (ROW_HEIGHT if snap == "triangular" else 1)
    second = SPACING / 2 if snap == "triangular" else 0
    edge = SPACING / 4
    dots = [tag("circle", cx=edge + x, cy=edge + y, r=3.5, fill=MUTED, opacity=0.5) for x, y in ((0, 0), (second, row))]
    size = {"x": -edge, "y": -edge, "width": SPACING, "height": 2 * row}
    return [tag("pattern", dots, id="lattice", patternUnits="userSpaceOnUse", **size), _sheet(view, "url(#lattice)")]


def _sheet(view: View, fill: str) -> Markup:
    """Wider than the view, which seldom has the shape of its box."""
    sheet = diagram_svg.view_around(view.centre, 5 * view.width, 5 * view.height)
    return tag("rect", x=round(sheet.left), y=round(sheet.top), width=sheet.width, height=sheet.height, fill=fill)


def _display_bar(workspace: Workspace, diagram: Diagram, whole: View) -> Markup:
    run = workspace.run
    return tag(
        "div.toolbar.display",
        steady_scale(run.world, run.settings).legend() if workspace.get(options.COLOUR_BY_V) else tag("div.legend"),
        facts.of_world(run),
        zoom.buttons(workspace, whole),
        controls.option_toggle(workspace, options.COLOUR_BY_V),
        run.method.learns == "Q" and controls.option_toggle(workspace, options.SHOW_POLICY),
        bool(diagram.mismoves) and controls.option_toggle(workspace, options.SHOW_MISMOVES),
        workspace.get(run_player.PREDICT) and controls.option_toggle(workspace, run_player.PREDICT, "P"),
    )


def hint(workspace: Workspace) -> Markup:
    first = "Press Step or Play: each new state and edge appears as the learner meets it."
    return notices.tip(KEY if workspace.run.steps else first)


def _policy(run: Run, diagram: Diagram) -> list[tuple[str, str]]:
    """Greedy actions, where they have been seen to lead and where the learner has a preference."""
    if run.method.learns == "V":
        return []
    greedy, q = run.policy, run.Q
    return [
        (move.state, move.next_state)
        for move in diagram.usual
        if move.action in greedy[move.state] and move.state != move.next_state and any(q[move.state].values())
    ]
