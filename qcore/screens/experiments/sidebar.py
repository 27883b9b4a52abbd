"""The Experiments screen's sidebar. The free sweep's lists follow from `PARAMETERS`."""

from collections.abc import Collection

from qcore.experiments.question import LISTABLE
from qcore.learning.parameters import Switch
from qcore.learning.settings import METHODS, STRATEGIES, TITLES, takes
from qcore.screens.base.options import Text
from qcore.screens.base.screen import Event
from qcore.screens.base.workspace import Workspace
from qcore.screens.experiments import options, request
from qcore.screens.parts import controls, fields, run_sidebar
from qcore.text.markup import Markup

_PILL_NAMES: dict[str, Collection[str]] = {"strategy": STRATEGIES, "method": METHODS}


def sidebar(workspace: Workspace) -> object:
    experiment = workspace.get(options.TAB)
    has_own_world = bool(request.own_world(workspace))
    parts: list[object] = []
    if not has_own_world:
        parts.append(fields.option(workspace, options.WORLD))
        if workspace.get(options.WORLD) == "run":
            parts.append(run_sidebar.world_fields(workspace, only=["gamma"]))
    if experiment == options.SWEEP:
        parts.append(_sweep_fields(workspace))
    else:
        parts.append(_preset_fields(workspace, experiment))
    seeds = fields.text(workspace, controls.setting(options.SEEDS), options.SEEDS.label, str(request.seeds(workspace)))
    return [
        parts,
        fields.side_by_side(seeds, fields.option(workspace, options.FIRST_SEED)),
        not has_own_world and fields.option(workspace, options.STEP_CAP),
        fields.option(workspace, options.GUESS_FIRST),
    ]


def toggle_pill(workspace: Workspace, event: Event) -> None:
    chosen = set(request.pills_on(workspace, event.subject)) ^ {event.value}
    in_order = [name for name in _PILL_NAMES[event.subject] if name in chosen]
    workspace.set(options.PILLS[event.subject], " ".join(in_order))


def _preset_fields(workspace: Workspace, experiment: str) -> object:
    """Single numbers go two to a row."""
    wide: list[Markup] = []
    narrow: list[Markup] = []
    for name, option in options.LISTS[experiment].items():
        is_single = len(options.PRESETS[experiment].defaults[name]) == 1
        (narrow if is_single else wide).append(_list_field(workspace, option))
    return [wide, bool(narrow) and fields.side_by_side(*narrow)]


def _sweep_fields(workspace: Workspace) -> object:
    """A list appears with the strategy or method that uses it, and stays for as long as it holds something."""
    pills = []
    for name, option in options.PILLS.items():
        offered = request.strategies_offered(workspace) if name == "strategy" else METHODS
        titles = {each: TITLES[each] for each in offered}
        pills.append(fields.several(f"pill:{name}", option.label, titles, request.pills_on(workspace, name)))
    usual: list[Markup] = []
    more: list[Markup] = []
    for name, option in options.LISTS[options.SWEEP].items():
        if request.is_swept(workspace, name) or workspace.get(option) != option.default:
            is_usual = name == "epochs" or LISTABLE[name].group in ("world", "learner") or _comes_with_a_method(name)
            (usual if is_usual else more).append(_list_field(workspace, option, _about(name)))
    return [pills, fields.side_by_side(*usual), bool(more) and fields.section("More lists", fields.side_by_side(*more))]


def _comes_with_a_method(name: str) -> bool:
    """Those of the usual method stay out of the first view."""
    return LISTABLE[name].group == "method" and not takes(METHODS["q-learning"], name)


def _list_field(workspace: Workspace, option: Text, about: str = "") -> Markup:
    return fields.option(workspace, option, about, placeholder="default")


def _about(name: str) -> str:
    """Words have to be typed, so it lists them."""
    parameter = LISTABLE[name]
    if name == "steps":
        return "Take the results after this many steps, instead of epochs."
    words = ("true", "false") if isinstance(parameter.kind, Switch) else getattr(parameter.kind, "titles", ())
    return f"{parameter.about.capitalize()}. Any of: {', '.join(words)}." if words else ""
