"""The state diagram as it grows: the picture, its buttons and its animation."""

from qcore.diagram import Diagram, Tally, infer_diagram
from qcore.diagram.exercise import comparison, missed_edges, true_diagram
from qcore.diagram.explore import explore
from qcore.diagram.seating import Seating, aligned
from qcore.figures.diagram import Overlay, diagram_figure
from qcore.figures.diagram_files import KEY, sentence
from qcore.figures.scenes import steady_scale
from qcore.markup import Markup, tag
from qcore.numerals import counted
from qcore.run import Run
from qcore.ui import controls, options, run_player
from qcore.ui.stage import Event, Stage
from qcore.ui.workspace import Workspace

_FRAMES, _FRAME_MS, _ANIMATED_STATES = 24, 45, 300


def current_diagram(workspace: Workspace) -> Diagram:
    return infer_diagram(_tally(workspace).experience())


def truth_of(workspace: Workspace) -> Diagram | None:
    world = workspace.run.world
    return world.derived("diagram", lambda: true_diagram(world)) if world.has_model else None


def handle(workspace: Workspace, event: Event) -> None:
    if event.act == "explore":
        run, workspace.playing = workspace.run, False
        before = run.steps
        with run_player.branching(workspace):
            finished = explore(run)
        outcome = (
            "every action within reach has been tried"
            if finished
            else "that is as many as can be steered; go on with random exploration"
        )
        opening = f"After {counted(run.steps - before, 'steered step')}" if run.steps > before else "No step was needed"
        workspace.say(f"{opening}: {outcome}.")
    elif event.act == "hint":
        workspace.set(options.HINTS, min(options.HINTS.high, workspace.get(options.HINTS) + 1))
    elif event.act == f"flip:{options.ARRANGED.name}":
        small = len(workspace.run.world.states) <= _ANIMATED_STATES
        workspace.scratch["frames left"] = (_FRAMES - workspace.scratch.get("frames left", 0)) * small
        workspace.set(options.SHOW_TRUTH, False)
    elif event.act == "tick" and workspace.scratch.get("frames left"):
        workspace.scratch["frames left"] -= 1
    else:
        run_player.handle_run(workspace, event)


def tick_ms(workspace: Workspace) -> int | None:
    return _FRAME_MS if workspace.scratch.get("frames left") else run_player.tick_ms(workspace)


def picture(stage: Stage, workspace: Workspace, diagram: Diagram) -> Markup:
    run, arranged = workspace.run, workspace.get(options.ARRANGED)
    seating = workspace.memo("seating", run, Seating)
    seating.make_room(run, diagram)
    remaining = workspace.scratch.get("frames left", 0) / _FRAMES
    positions = seating.between(1 - remaining if arranged else remaining)
    truth = truth_of(workspace) if workspace.get(options.SHOW_TRUTH) else None
    unseen = [state for state in truth.states if state not in diagram.positions] if truth else []
    if truth:
        positions = aligned(truth.positions, seating.arranged)
        title = f"The true world: {truth.rule}. {comparison(diagram, truth)}"
    else:
        seen = f"{counted(len(diagram.states), 'state')} and {counted(len(diagram.edges), 'edge')} seen"
        title = sentence(diagram) if arranged else f"{seen}, in number order. Is there a better arrangement?"
    values = run.V
    acted = {move.state for move in diagram.usual} | set(diagram.absorbing)
    overlay = Overlay(
        values={state: values[state] for state in acted},
        scale=steady_scale(run.world, run.settings) if workspace.get(options.COLOUR_BY_V) else None,
        policy=_policy(run, diagram) if workspace.get(options.SHOW_POLICY) else (),
        agent=step.next_state if (step := run.last) else run.state,
        mismoves=workspace.get(options.SHOW_MISMOVES),
        missed=missed_edges(diagram, truth) if truth else (),
        unseen=unseen,
    )
    box = stage.figure(
        "diagram", diagram_figure(diagram, positions, overlay), "The state diagram; the table view has the same"
    )
    return tag("section.panel", tag("p.rule-sentence", title), box)


def display_bar(workspace: Workspace, diagram: Diagram) -> Markup:
    run = workspace.run
    return tag(
        "div.toolbar.display",
        steady_scale(run.world, run.settings).legend() if workspace.get(options.COLOUR_BY_V) else tag("div.legend"),
        controls.option_toggle(workspace, options.COLOUR_BY_V, "Colour by V"),
        controls.option_toggle(workspace, options.SHOW_POLICY, "Policy"),
        bool(diagram.mismoves) and controls.option_toggle(workspace, options.SHOW_MISMOVES, "Mismoves"),
        controls.save_button("diagram"),
    )


def hint(workspace: Workspace) -> str:
    return (
        KEY if workspace.run.steps else "Press Step or Play: each new state and edge appears as the learner meets it."
    )


def _tally(workspace: Workspace) -> Tally:
    tally = workspace.memo("tally", workspace.run, lambda: Tally(workspace.run))
    tally.catch_up(workspace.run)
    return tally


def _policy(run: Run, diagram: Diagram) -> list[tuple[str, str]]:
    """Greedy actions, where they have been seen to lead and where the learner has a preference."""
    greedy, q = run.policy, run.Q
    return [
        (move.state, move.next_state)
        for move in diagram.usual
        if move.action in greedy[move.state] and move.state != move.next_state and any(q[move.state].values())
    ]
