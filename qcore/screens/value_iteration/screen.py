"""The Planning screen."""

import numpy as np

from qcore.figures.heatmaps import Scene
from qcore.planning.planner import Frame
from qcore.screens.base import addresses
from qcore.screens.base.options import names_of
from qcore.screens.base.screen import Event, Figures, Screen, View
from qcore.screens.base.undo import RUN
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls, facts, heatmaps, notices, player
from qcore.screens.value_iteration import options, policy, rules, sums
from qcore.screens.value_iteration.plan import Plan, follows_a_policy
from qcore.screens.value_iteration.timeline import PlanTimeline
from qcore.text.markup import Markup, tag
from qcore.text.numerals import counted
from qcore.worlds.summary import called


def _view(workspace: Workspace, figures: Figures) -> View:
    timeline = PlanTimeline(workspace)
    if isinstance(timeline.work, Plan):
        body = _plan_view(workspace, figures, timeline.work, timeline.at)
    else:
        label = f"Planning over {counted(len(workspace.run.now.world.states), 'state')}"
        body = [notices.notice_line(workspace, None, RUN), controls.progress(timeline.work, label)]
    screen = tag(
        "div.screen",
        _method_bar(workspace, timeline),
        tag("div.toolbar", player.transport(timeline), player.slider(timeline)),
        body,
    )
    return View(screen, tick_ms=player.tick_ms(timeline))


def _method_bar(workspace: Workspace, timeline: PlanTimeline) -> Markup:
    chosen = workspace.get(options.METHOD)
    tabs = [
        controls.button(title, "method", value=name, kind="quiet", pressed=name == chosen)
        for name, title in options.METHOD.titles.items()
    ]
    is_last = timeline.next_improvement == timeline.at
    improve = controls.button("Next improvement", "improve", "I", kind="quiet", off=is_last)
    draw = controls.button(options.DRAWING.label, "drawing", "D", kind="quiet", pressed=policy.is_drawing(workspace))
    return tag(
        "div.toolbar.methods",
        tag("div.tabs", tabs, role="group", aria_label=options.METHOD.label),
        chosen == options.POLICY_ITERATION and improve,
        follows_a_policy(workspace) and draw,
    )


def _plan_view(workspace: Workspace, figures: Figures, plan: Plan, position: int) -> list[object]:
    planner, drawing = plan.planner, policy.is_drawing(workspace)
    frame, first_policy = planner[position], planner[0].policy
    state = heatmaps.selected_state(workspace)
    if state is None and drawing:
        state = planner.world.starts[0][0]
    elif state is None and position:
        state = sums.telling_state(planner, frame)
    shows_policy = _shows_policy(workspace)
    scene = _scene(plan, frame, shows_policy, state)
    hint = policy.drawing_hint(workspace) if drawing else sums.status(planner, frame)
    has_choice = follows_a_policy(workspace) and not drawing and workspace.get(heatmaps.PANELS) != "table"
    when = f"improvement {frame.improvements}" if frame.kind == "improvement" else f"sweep {frame.sweeps:,}"
    title = f"{options.METHOD.titles[workspace.get(options.METHOD)]} in {called(planner.world)}: {when}"
    figures.offers.heatmaps(title, scene, heatmaps.current_board(workspace))
    return [
        notices.notice_line(workspace, hint, _undo_topic(workspace)),
        _warnings(plan, position),
        drawing and first_policy is not None and policy.drawing_bar(workspace, first_policy),
        heatmaps.pair(workspace, figures, scene, (_v_title(frame, shows_policy), "Q, one entry for each action")),
        heatmaps.display_bar(
            workspace,
            scene,
            facts.of_world(workspace.run),
            tag("span", "State: "),
            heatmaps.state_stepper(workspace),
            has_choice and controls.option_select(workspace, options.ARROWS),
        ),
        sums.explanation(figures.offers, planner, frame, state or 0),
    ]


def _shows_policy(workspace: Workspace) -> bool:
    """Rather than the greedy actions, which are what the table's column names."""
    if not follows_a_policy(workspace) or workspace.get(heatmaps.PANELS) == "table":
        return False
    return policy.is_drawing(workspace) or workspace.get(options.ARROWS) == "policy"


def _scene(plan: Plan, frame: Frame, shows_policy: bool, state: int | None) -> Scene:
    legal = plan.planner.world.legal
    taken = np.zeros_like(legal) if frame.policy is None else frame.policy > 0
    arrows = taken if shows_policy else frame.greedy & (frame.kind != "start")
    new_actions = np.flatnonzero(taken & frame.switched[:, None]).tolist()
    return Scene(frame.values, frame.q, legal, arrows, plan.scale, changed=new_actions, selected=state)


def _v_title(frame: Frame, shows_policy: bool) -> str:
    if not shows_policy:
        return "V, with the greedy actions"
    return "V, with the improved policy" if frame.switched.any() else "V, with the policy's actions"


def _warnings(plan: Plan, position: int) -> list[Markup]:
    planner = plan.planner
    shown = []
    if plan.warning and (isinstance(planner.exact, str) or position == len(planner) - 1):
        shown.append(notices.problem(plan.warning))
    for step, _ in planner.world.changes[:1]:
        shown.append(
            tag("p.small", f"This world changes after {counted(step, 'step')}. The plan is for its first map.")
        )
    return shown


def _undo_topic(workspace: Workspace) -> str:
    topic = policy.undo_topic(workspace)
    edits = workspace.undo_lists.get(topic)
    return topic if follows_a_policy(workspace) and edits and (edits.earlier or edits.later) else RUN


def _choose_method(workspace: Workspace, event: Event) -> None:
    if event.value != workspace.get(options.METHOD):
        workspace.set(options.METHOD, event.value)
        workspace.clear([options.POSITION])
        workspace.refusals.clear()
        player.pause(workspace)


def _improve(workspace: Workspace, _: Event) -> None:
    player.pause(workspace)
    timeline = PlanTimeline(workspace)
    timeline.seek(timeline.next_improvement)


def _link(workspace: Workspace) -> list[str]:
    # Where the rules change on the way, those in force depend on where the run stands.
    run = workspace.run
    has_changed = run.now is not run.course.stages[0] or bool(run.course.changes)
    names = [
        *(addresses.WHOLE_RUN if has_changed else addresses.WORLD_ONLY),
        *names_of(options.METHOD, options.POSITION, *heatmaps.OPTIONS),
    ]
    if follows_a_policy(workspace):
        names += names_of(options.POLICY, options.ARROWS, options.DRAWING, options.MIXING)
    if workspace.get(options.METHOD) == options.POLICY_ITERATION:
        names += names_of(options.SWEEPS_EACH)
    return names


VALUE_ITERATION = Screen(
    name="value_iteration",
    title="Planning",
    view=_view,
    sidebar=lambda workspace: [rules.sidebar(workspace), follows_a_policy(workspace) and policy.sidebar(workspace)],
    actions={
        **player.actions(PlanTimeline),
        **heatmaps.ACTIONS,
        **rules.ACTIONS,
        **policy.ACTIONS,
        "method": _choose_method,
        "improve": _improve,
    },
    link=_link,
)
