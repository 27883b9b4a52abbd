"""What is compared: a world and two settings. It is read from the options, and written back to them."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from qcore.errors import InputError, quoted
from qcore.learning.settings import PARAMETERS, Settings, parameter_named
from qcore.runs import links
from qcore.runs.run import Run
from qcore.runs.saved import parse_json
from qcore.screens.base.offered import open_named
from qcore.screens.base.options import LESSON, Option
from qcore.screens.base.workspace import Workspace
from qcore.screens.compare import options
from qcore.screens.compare.moves import EPOCH, Stretch, format_moves
from qcore.screens.compare.options import PAGE
from qcore.worlds.sources import open_world
from qcore.worlds.world import World

LETTERS = ("A", "B")

_WORLD = (options.WORLD, options.WORLD_FILE)
_USUAL_SEED = 1  # for a link that names none, so that it shows everyone the same


class Comparison(NamedTuple):
    world: World
    sides: tuple[Settings, Settings]
    apart: frozenset[str] = frozenset()  # settings with a control for each side, even while the two are equal

    def uses(self, name: str) -> list[bool]:
        """Whether the setting has an effect, on each side."""
        return [PARAMETERS[name].is_offered and not side.why_idle(name, self.world) for side in self.sides]

    def differs(self, name: str) -> bool:
        """Whether both sides use the setting, with different values."""
        first, second = self.sides
        return all(self.uses(name)) and getattr(first, name) != getattr(second, name)

    def is_shared(self, name: str) -> bool:
        return all(self.uses(name)) and name not in self.apart and not self.differs(name)


def open_comparison(workspace: Workspace, world: World, left: Settings, right: Settings, epochs: int = 0) -> None:
    """Go to Compare with these two, after so many epochs each. The comparison that was there is one Undo away."""
    replace(workspace, Comparison(world, (left, right)))
    workspace.set(options.MOVES, format_moves((Stretch(epochs, EPOCH),)) if epochs else "")
    workspace.clear([LESSON])
    workspace.go_to(PAGE)


def current(workspace: Workspace) -> Comparison:
    texts = [workspace.text_of(option) for option in options.SETUP]
    return workspace.memo("comparison", texts, lambda: _read(workspace))


def replace(workspace: Workspace, comparison: Comparison, news: str = "") -> None:
    """Start again with this one. One that cannot run changes nothing."""
    texts = _written(comparison)
    start_afresh(workspace, news, keeps_world=all(workspace.text_of(each) == texts[each.name] for each in _WORLD))
    workspace.set_all(texts)


def start_afresh(workspace: Workspace, news: str = "", keeps_world: bool = False) -> None:
    """Go back to the comparison that the page opens on."""
    replaced: list[Option[Any]] = [*options.SETUP, *options.POSITION]
    if not keeps_world:
        replaced += options.ABOUT_THE_WORLD
    workspace.remember(PAGE, "the comparison before", replaced)
    workspace.clear(replaced)
    workspace.playing = False
    workspace.say(news, PAGE)


def rearrange(workspace: Workspace, comparison: Comparison) -> None:
    """For the same two learners, with other settings set apart."""
    workspace.set_all(_written(comparison))


def _read(workspace: Workspace) -> Comparison:
    name, file = (workspace.get(option) for option in _WORLD)
    world = workspace.memo("compared world", (name, file), lambda: _opened(name, file))
    shared = {"seed": _USUAL_SEED} | _parse_settings(workspace.get(options.SHARED))
    first, second = (_parse_settings(workspace.get(option)) for option in options.OWN)
    sides = Settings.for_world(world, **shared | first), Settings.for_world(world, **shared | second)
    return Comparison(world, sides, frozenset(first.keys() & second.keys()))


def _opened(name: str, file: str) -> World:
    return open_world(parse_json(file) if file else name, open_named)


def _written(comparison: Comparison) -> dict[str, str]:
    world, sides, apart = comparison
    link, _ = (links.run_parameters(Run(world, side), open_named) for side in sides)
    given = [side.as_given(world) for side in sides]
    shared = {name: value for name, value in given[0].items() if name not in apart and given[1].get(name) == value}
    texts = {
        options.WORLD.name: link.get("world", options.WORLD.default),
        options.WORLD_FILE.name: link.get("file", ""),
        options.SHARED.name: _format_settings(shared),
    }
    for option, its_own in zip(options.OWN, given, strict=True):
        own = {name: value for name, value in its_own.items() if name not in shared}
        if "method" in apart or comparison.differs("method"):
            own.setdefault("method", Settings.method)
        # A name that stands on both sides is set apart. Without a value, it has its default.
        texts[option.name] = _format_settings(dict.fromkeys(apart) | own)
    return texts


def _format_settings(values: Mapping[str, Any]) -> str:
    """As in `method:sarsa,alpha:0.5`."""
    items = []
    for name, parameter in PARAMETERS.items():
        if name in values:
            items.append(f"{parameter.key}:{quote(parameter.format(values[name]), safe='/()+')}")
    return ",".join(items)


def _parse_settings(text: str) -> dict[str, Any]:
    values = {}
    for item in filter(None, text.split(",")):
        key, colon, value = item.partition(":")
        if not colon:
            raise InputError(f"Settings are written as in method:sarsa,alpha:0.5, not {quoted(item)}.")
        parameter = parameter_named(key)
        if parameter.name in values:
            raise InputError(f"{parameter.key} is given twice in {quoted(text)}. Keep one of the two.")
        values[parameter.name] = parameter.parse(unquote(value)) if value else None
    return values
