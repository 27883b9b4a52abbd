"""The flags that several commands share, and the settings that they add up to."""

from argparse import ArgumentParser, Namespace, _ActionsContainer
from typing import Any

from qcore import limits
from qcore.cli.output import note
from qcore.errors import InputError
from qcore.learning.parameters import Choice, Parameter, Switch, TableOrName, Whole
from qcore.learning.settings import METHODS, PARAMETERS, Settings, takes
from qcore.runs.command_line import STRATEGY_FLAGS
from qcore.runs.course import Course, Event
from qcore.runs.given import changes_from as given_changes
from qcore.runs.given import idle_notes, text_or_file
from qcore.runs.run import Run
from qcore.runtime.workers import available_cores
from qcore.text.typed_numbers import parse_whole, require_whole
from qcore.worlds import load_world
from qcore.worlds.world import World
lazy from qcore.worlds.library import surveyed

_STRATEGY_HELP = {
    "max-first": "max-first exploration",
    "random": "random exploration",
    "weighted": "weighted exploration, with chances in proportion to k^Q (default)",
    "epsilon-greedy": "ε-greedy exploration",
}
_DEFAULT_HELP = {
    "p": "implies -n; default under -n: 0.1",
    "gamma": "default: the world's, usually 0.9",
    "alpha": "default: 1 under -d, 1/(1 + visits) under -n",
    "max_steps": "default: 1,000,000, or less in a world that may never end",
    "seed": "default: a new seed, named on stderr",
    "weights": "default: all 0",
}


def add_setting_flags(parser: _ActionsContainer, *names: str) -> None:
    for parameter in map(PARAMETERS.__getitem__, names):
        if isinstance(parameter.kind, Switch):
            parser.add_argument(
                parameter.flag, dest=parameter.name, action="store_const", const="true", help=parameter.about
            )
        else:
            metavar = "N" if isinstance(parameter.kind, Whole) else parameter.key.upper().rpartition("_")[2]
            parser.add_argument(parameter.flag, dest=parameter.name, metavar=metavar, help=_help(parameter))


def _help(parameter: Parameter) -> str:
    text, kind = parameter.about, parameter.kind
    if isinstance(kind, Choice):
        text += f": {', '.join(kind.titles)}"
    elif isinstance(kind, TableOrName):
        text += f": {', '.join(kind.titles) or 'a number'}, or a .csv file of {kind.columns}"
    if parameter.group == "method":
        text += f"; for {', '.join(name for name, method in METHODS.items() if takes(method, parameter.name))}"
    default = parameter.format(parameter.usual if parameter.group == "method" else getattr(Settings, parameter.name))
    return f"{text} ({_DEFAULT_HELP.get(parameter.name, f'default: {default}')})"


def add_world_flags(parser: ArgumentParser, default: str | None = "mystery") -> None:
    forms = "a name from `qlearn worlds`, mystery:N, gym:ID, or a .toml, .csv or .so file"
    parser.add_argument("--world", default=default, help=forms + (f" (default: {default})" if default else ""))
    parser.add_argument("--header", metavar="FILE.h", help="a C library's header (default: world.h beside it)")
    add_setting_flags(parser, "gamma")


def add_noise_flags(parser: ArgumentParser, with_p: bool = True) -> None:
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("-d", dest="deterministic", action="store_const", const=True, help="deterministic: equation 2")
    kind.add_argument(
        "-n", dest="deterministic", action="store_const", const=False, help="non-deterministic: equation 3"
    )
    if with_p:
        add_setting_flags(parser, "p")


def add_learner_flags(parser: ArgumentParser, epochs: str | None = "100") -> None:
    """Without `epochs`, for a command that follows a log."""
    for strategy, flag in STRATEGY_FLAGS.items():
        parser.add_argument(flag, dest="strategy", action="append_const", const=strategy, help=_STRATEGY_HELP[strategy])
    add_noise_flags(parser, with_p=epochs is not None)
    if epochs is not None:
        parser.add_argument("-e", dest="epochs", metavar="N", help=f"the number of epochs (default: {epochs})")
    homework = ("k", "epsilon", "method", "alpha", "max_steps", "seed")
    add_setting_flags(parser, *homework)
    elsewhere = ("strategy", "deterministic", "p", "gamma", *homework)
    others = parser.add_argument_group("other methods' settings")
    add_setting_flags(others, *(name for name, each in PARAMETERS.items() if each.is_offered and name not in elsewhere))
    others.add_argument(
        "--change",
        action="append",
        default=[],
        metavar="STEP:SETTING=VALUE",
        help="change a setting, or the world, from that step on; may be repeated",
    )


def add_threads_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--threads", metavar="N", help="does not change the results (default: every core)")


def threads_from(options: Namespace) -> int:
    return whole(options.threads, "--threads", available_cores(), 1, 256)


def add_json_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, at full precision")


def world_from(options: Namespace) -> World:
    world = load_world(options.world)
    if options.header and world.library is None:
        note("--header has no effect: the world is not a C library.")
    return world


def table_world_from(options: Namespace) -> World:
    """As `world_from`, but a C library becomes the table of its usual moves."""
    world = world_from(options)
    if world.library is None:
        return world
    return surveyed(world)


def whole(text: str | None, what: str, default: int, low: int = 1, high: int = limits.EPOCHS) -> int:
    require_whole(what, value := default if text is None else parse_whole(text, what), low, high)
    return value


def given_settings(options: Namespace) -> dict[str, Any]:
    """The settings that were typed."""
    given: dict[str, Any] = {}
    for name, parameter in PARAMETERS.items():
        if (typed := getattr(options, name, None)) is None:
            continue
        if name == "strategy":
            given[name] = _only_strategy(typed)
        elif name == "deterministic":
            given[name] = typed
        else:
            given[name] = parameter.parse(text_or_file(name, typed), parameter.flag)
    return given


def _only_strategy(chosen: list[str]) -> str:
    if len(set(chosen)) > 1:
        raise InputError("Choose one of -m, -r, -w and -g. qlearn sweep compares several.")
    return chosen[0]


def input_files(options: Namespace) -> list[str]:
    """Whatever may name a file that this command reads, and that no output may therefore replace."""
    tables = [getattr(options, name, None) for name, each in PARAMETERS.items() if isinstance(each.kind, TableOrName)]
    changed = [change.partition("=")[2] for change in getattr(options, "change", [])]
    return [name for name in (*tables, *changed) if name]


def settings_from(options: Namespace, world: World, uses_seed: bool = True) -> Settings:
    given = given_settings(options)
    settings = Settings.for_world(world, **given)
    note_idle_flags(given, [stage.settings for stage in Course(world, settings, changes_from(options)).stages], world)
    if uses_seed and "seed" not in given and not settings.why_idle("seed", world):
        note_seed(settings.seed)
    return settings


def changes_from(options: Namespace) -> list[Event]:
    return given_changes(getattr(options, "change", []), load_world)


def run_from(options: Namespace, world: World) -> Run:
    run = Run(world, settings_from(options, world), change=changes_from(options))
    for text in run.notes:
        note(text)
    return run


def note_seed(seed: int) -> None:
    note(f"seed {seed} (repeat this with --seed {seed})")


def note_idle_flags(given: dict[str, Any], settings: list[Settings], world: World) -> None:
    for text in idle_notes(given, settings, world, as_flags=True):
        note(text)
