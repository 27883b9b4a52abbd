"""The flags that several commands share, and the settings that they add up to."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from qcore import limits
from qcore.cli.output import note
from qcore.engine import available_cores
from qcore.errors import InputError
from qcore.numerals import parse_many, parse_number, parse_whole, require_whole
from qcore.settings import METHODS, Settings
from qcore.worlds import load_world
from qcore.worlds.world import World

_STRATEGY_FLAGS = {
    "-m": ("max-first", "max-first exploration"),
    "-r": ("random", "random exploration"),
    "-w": ("weighted", "weighted exploration, with chances in proportion to k^Q (default)"),
    "-g": ("epsilon-greedy", "ε-greedy exploration"),
}
_LISTABLE = ("k", "epsilon", "p", "gamma", "alpha", "method", "strategy")


def add_world_flags(parser: ArgumentParser, default: str | None = "mystery") -> None:
    forms = "a name from `qlearn worlds`, mystery:N, gym:ID, or a .toml, .csv or .so file"
    parser.add_argument("--world", default=default, help=forms + (f" (default: {default})" if default else ""))
    parser.add_argument("--header", metavar="FILE.h", help="a C library's header (default: world.h beside it)")
    parser.add_argument("--gamma", help="the discount (default: the world's, usually 0.9)")


def add_noise_flags(parser: ArgumentParser, with_p: bool = True) -> None:
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("-d", dest="deterministic", action="store_const", const=True, help="deterministic: equation 2")
    kind.add_argument(
        "-n", dest="deterministic", action="store_const", const=False, help="non-deterministic: equation 3"
    )
    if with_p:
        parser.add_argument("-p", help="the chance of a mismove; implies -n (default under -n: 0.1)")


def add_learner_flags(parser: ArgumentParser, epochs: str = "100") -> None:
    for flag, (strategy, about) in _STRATEGY_FLAGS.items():
        parser.add_argument(flag, dest="strategy", action="append_const", const=strategy, help=about)
    add_noise_flags(parser)
    parser.add_argument("-k", help="the base of weighted exploration (default: 2)")
    parser.add_argument("-e", dest="epochs", metavar="N", help=f"the number of epochs (default: {epochs})")
    parser.add_argument("--epsilon", help="how often ε-greedy explores; implies -g (default: 0.1)")
    parser.add_argument("--method", help=f"{', '.join(METHODS)} (default: q-learning)")
    add_alpha_flag(parser)
    parser.add_argument("--max-steps", metavar="N", help="cut an epoch short here (default: 1,000,000)")
    add_seed_flag(parser)


def add_alpha_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--alpha", help="a constant learning rate (default: 1 under -d, 1/(1 + visits) under -n)")


def add_seed_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", help="repeat a run exactly (default: a new seed, named on stderr)")


def add_batch_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--runs", metavar="N", help="seeds for each setting (default: 200)")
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


def whole(text: str | None, what: str, default: int, low: int = 1, high: int = limits.EPOCHS) -> int:
    require_whole(what, value := default if text is None else parse_whole(text, what), low, high)
    return value


def given_settings(options: Namespace, lists: bool = False) -> dict[str, Any]:
    """The settings that were typed. With `lists`, those that can be swept are lists."""
    given: dict[str, Any] = {}
    for name in Settings.__dataclass_fields__:
        if (text := getattr(options, name, None)) is None:
            continue
        parse = _parser_for(name)
        if name == "strategy":
            given[name] = list(dict.fromkeys(text))
            if not lists:
                if len(given[name]) > 1:
                    raise InputError("Choose one of -m, -r, -w and -g. qlearn sweep compares several.")
                given[name] = text[0]
        elif lists and name in _LISTABLE:
            given[name] = parse_many(text, parse)
        else:
            given[name] = text if name == "deterministic" else parse(text)
    return given


def settings_from(options: Namespace, world: World, uses_seed: bool = True) -> Settings:
    given = given_settings(options)
    settings = Settings.for_world(world, **given)
    note_idle_flags(given, [settings], world)
    if uses_seed and "seed" not in given:
        note_seed(settings.seed)
    return settings


def note_seed(seed: int) -> None:
    note(f"seed {seed} (repeat this with --seed {seed})")


def note_idle_flags(given: dict[str, Any], settings: list[Settings], world: World) -> None:
    strategies = {each.strategy for each in settings}
    if "k" in given and "weighted" not in strategies:
        note("-k has no effect: only weighted exploration (-w) uses it.")
    if "epsilon" in given and "epsilon-greedy" not in strategies:
        note("--epsilon has no effect: only ε-greedy exploration (-g) uses it.")
    if "p" in given and given.get("deterministic"):
        note("-p has no effect: a deterministic world (-d) has no mismoves.")
    elif "p" in given and world.is_random:
        note(f"-p has no effect: {world.name} has its own probabilities.")


def _parser_for(name: str) -> Callable[[str], object]:
    flag = f"-{name}" if len(name) == 1 else "--" + name.replace("_", "-")
    if name == "method":
        return lambda text: text.lower().replace("_", "-")
    return lambda text: (parse_whole if name in ("seed", "max_steps") else parse_number)(text, flag)
