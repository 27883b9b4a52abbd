"""The Compare screen."""

from qcore.errors import InputError
from qcore.figures.board import Board
from qcore.learning.terms import equation_html
from qcore.runs import explain, worked
from qcore.runs.run import Run
from qcore.screens.base.offers import Offers
from qcore.screens.base.options import names_of
from qcore.screens.base.screen import Event, Figures, Screen, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.compare import comparison, edits, maps, names, options, records, timeline
from qcore.screens.compare.comparison import LETTERS
from qcore.screens.compare.sidebar import sidebar
from qcore.screens.compare.timeline import PairTimeline
from qcore.screens.parts import controls, notices, player, worked_step
from qcore.text.markup import Markup, tag

_CURVE_TITLES = {name: title for name, title in options.CURVE.titles.items() if title}


def _view(workspace: Workspace, figures: Figures) -> View:
    try:
        pair = PairTimeline(workspace)
    except InputError as error:
        failed = notices.failed_view(workspace, f"This comparison cannot be opened. {error}")
        return View([failed.main, controls.button("Start a new comparison", "afresh")])
    now, runs = comparison.current(workspace), pair.runs
    own, shared = workspace.memo("compared names", now, lambda: (names.own_names(now), names.shared_words(now)))
    scenes, board = maps.scenes_of(workspace, runs), maps.board_of(workspace, runs[0])
    heatmaps = [maps.heatmap(workspace, figures, place, runs[place], scenes[place], own[place]) for place in (0, 1)]
    figures.offers.heatmaps(f"Both: {shared}", scenes[0], board)

    state, curve = maps.chosen_state(workspace, runs[0]), _curve_in_view(workspace, board, runs)
    aside = None if state is None else maps.state_numbers(runs, state)
    other_curves = list(options.CURVES)
    if aside is None and curve in other_curves:
        aside = records.chart(figures, runs, own, curve, "aside.curves")
        other_curves.remove(curve)

    screen = tag(
        "div.screen.compare",
        tag("div.toolbar", player.transport(pair), player.slider(pair)),
        notices.notice_line(workspace, _hint(now, pair)),
        [_warnings(letter, run) for letter, run in zip(LETTERS, runs, strict=True)],
        tag(
            "div.maps.flat" if board.is_flat else "div.maps",
            tag("div.pair.stacked" if board.stacked else "div.pair", heatmaps),
            aside,
        ),
        board.note and tag("p.small", board.note),
        tag(
            "div.toolbar.display",
            scenes[0].scale.legend(),
            tag("span.shared", f"Both: {shared}"),
            now.world.hidden and controls.option_toggle(workspace, options.REVEAL_MAP),
            any(run.method.learns == "Q" for run in runs) and controls.option_toggle(workspace, options.SHOW_Q, "Q"),
            controls.select(controls.setting(options.CURVE), options.CURVE.label, _CURVE_TITLES, curve),
        ),
        tag(
            "div.explanation",
            [_last_update(figures.offers, place, run) for place, run in enumerate(runs)],
            aria_live="polite",
        ),
    )
    has_curves = any(run.epochs for run in runs)
    charts = has_curves and tag("div.row", [records.chart(figures, runs, own, kind) for kind in other_curves])
    below = tag("div.stack.compared", records.averages(runs, own), charts, tag("div", records.commands(runs)))
    return View(screen, below, player.tick_ms(pair))


def _curve_in_view(workspace: Workspace, board: Board, runs: list[Run]) -> str:
    """Until the visitor chooses, curves share the screen only where they cost the maps little."""
    chosen = workspace.get(options.CURVE)
    if chosen != options.CURVE.default:
        return chosen
    if not board.stacked and board.v.width > 1.1 * board.v.height:
        return "none"
    return "reward" if any(run.method.learns == "Q" for run in runs) else "start"


def _hint(now: comparison.Comparison, pair: PairTimeline) -> object:
    if now.sides[0] == now.sides[1]:
        return "A and B are set up alike, so they will do the same. Change one of them in the sidebar."
    if pair.at == 0:
        return notices.tip("Step, or the → key, moves both learners once. Episode lets each go on to an end.")
    return notices.tip("Back takes back the last step or episode. Click a state to see its numbers side by side.")


def _warnings(letter: str, run: Run) -> list[Markup]:
    texts = [run.warning, *run.notes]
    if run.last_in_app <= run.steps < run.length:
        texts.append(f"In the app, this run ends at {run.steps:,} steps. The qlearn command has no such limit.")
    return [notices.problem(f"{letter}: {text}") for text in texts if text]


def _last_update(offers: Offers, place: int, run: Run) -> Markup:
    step, letter = run.last, LETTERS[place]
    opening = controls.button(f"Step through {letter}", "open-side", letter, place, "quiet")
    if step is None:
        title = tag("span", names.badge(place), f" starts in state {run.state}")
        return controls.panel([title, opening], tag("p", "Its updates appear here."), kind="update")
    where = tag("small", f" · step {step.number:,}, episode {step.epoch:,}")
    title = tag("span", names.badge(place), " ", worked_step.move_title(step), where)
    lines: list[object] = []
    if step.updates:
        update = worked_step.lettered(step.updates[0])
        has_more = step.update_count > 1 and run.method.workings
        first = tag("small", f"The first of {step.update_count:,} updates") if has_more else None
        # A step's traces all share one TD error, which is what there is to work out.
        terms_of = worked.error_terms if update.kind == "trace" else worked.equation_terms
        rule, terms = worked.rule_text(update, step.settings), terms_of(update, step.settings)
        lines += [tag("p.rule", tag("span", rule), first), equation_html(terms)]
        offers.update(rule, [terms], f"The update of {letter}")
    else:
        lines.append(tag("p", explain.outcome_sentence(step)))
    return controls.panel([title, opening], lines, kind="update")


def _open_side(workspace: Workspace, event: Event) -> None:
    place = int(event.value == "1")
    run = PairTimeline(workspace).runs[place]
    workspace.replace_run(run.copy(), f"This is a copy of {LETTERS[place]}. The comparison stays as it was.")
    workspace.go_to("step_through")


COMPARE = Screen(
    name=options.PAGE,
    title="Compare",
    view=_view,
    sidebar=sidebar,
    actions={**timeline.ACTIONS, **edits.ACTIONS, "click-state": maps.click_state, "open-side": _open_side},
    link=lambda _: names_of(*options.ALL),
)
