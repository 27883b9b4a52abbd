"""The sidebar: the world, what each learner has of its own, and what the two share."""

from dataclasses import replace

from qcore.errors import InputError
from qcore.learning.parameters import Parameter
from qcore.learning.settings import PARAMETERS
from qcore.runs.run import Run
from qcore.screens.base.workspace import Workspace
from qcore.screens.compare import comparison, names
from qcore.screens.compare.comparison import LETTERS, Comparison
from qcore.screens.compare.edits import OWN_VERBS, SHARED_VERB
from qcore.screens.parts import controls, fields, run_sidebar, setting_fields
from qcore.text.markup import Markup, joined, tag


def sidebar(workspace: Workspace) -> Markup | None:
    """Remembered, since a move changes none of it."""
    try:
        now = comparison.current(workspace)
        return workspace.memo("compare sidebar", (now, dict(workspace.refusals)), lambda: _draw(workspace, now))
    except InputError:
        return None  # the page says why


def _draw(workspace: Workspace, now: Comparison) -> Markup:
    alone = Workspace(Run(now.world, now.sides[0]))
    alone.refusals = workspace.refusals
    usual, rare = _offered(now, 0)
    shared = [each for each in usual + rare if now.is_shared(each.name)]
    more = [_shared_field(workspace, now, each) for each in shared if each in rare]
    return joined(
        run_sidebar.world_fields(alone, only=()),
        [_own_fields(workspace, now, place) for place in (0, 1)],
        _differences(now, shared),
        tag("h3", "Both"),
        [_shared_field(workspace, now, each) for each in shared if each in usual],
        bool(more) and fields.section("More settings", more),
        controls.button("Copy from Step through", "take-run", title="Its world and its settings, for both learners"),
    )


def _offered(now: Comparison, place: int) -> tuple[list[Parameter], list[Parameter]]:
    """One side's settings: those in plain view, with the method first, and the rarer ones."""
    groups = now.sides[place].on_offer(now.world)
    usual = groups["learner"] + groups["method"] + groups["world"]
    return sorted(usual, key=lambda parameter: parameter.name != "method"), groups["more"]


def _shared_field(workspace: Workspace, now: Comparison, parameter: Parameter) -> Markup:
    return setting_fields.field(workspace, SHARED_VERB, now.sides[0], parameter)


def _own_fields(workspace: Workspace, now: Comparison, place: int) -> Markup:
    letter = LETTERS[place]
    usual, rare = _offered(now, place)
    shown, more = [], []
    for parameter in usual + rare:
        if now.is_shared(parameter.name):
            continue
        labelled = replace(parameter, label=f"{parameter.label} ({letter})")
        field = setting_fields.field(workspace, OWN_VERBS[place], now.sides[place], labelled)
        if parameter in usual or all(now.uses(parameter.name)):
            shown.append(field)
        else:
            more.append(field)
    return tag(
        f"div.own-fields.side-{place}",
        shown or tag("p.small", names.badge(place), " has no setting of its own."),
        bool(more) and fields.section(f"More for {letter}", more),
        role="group",
        aria_label=f"Learner {letter}",
    )


def _differences(now: Comparison, shared: list[Parameter]) -> Markup:
    """A list that sets one more setting apart, and a button to share each that is apart."""
    titles = {"": "Let another setting differ…"} | {each.name: each.label for each in shared}
    buttons = [
        controls.button(
            f"Same {each.symbol or _lowered(each.label)}", f"share:{name}", kind="quiet", title="B takes A's"
        )
        for name, each in PARAMETERS.items()
        if all(now.uses(name)) and not now.is_shared(name)
    ]
    chooser = controls.select("set-apart", "Let another setting differ", titles, "")
    return tag("div.field", chooser) + tag("div.toolbar", buttons)


def _lowered(label: str) -> str:
    return label[0].lower() + label[1:]
