"""A run as the command that repeats it."""

import re
from typing import Any

from qcore.learning.parameters import Switch, TableOrName
from qcore.learning.settings import PARAMETERS
from qcore.runs.course import WORLD
from qcore.runs.run import Run
from qcore.runs.saved import format_forced
from qcore.worlds.world import World

STRATEGY_FLAGS = {"max-first": "-m", "random": "-r", "weighted": "-w", "epsilon-greedy": "-g"}


def command_for(run: Run) -> str:
    """It can be pasted into a POSIX shell or into PowerShell. A table stands for a file named after its flag."""
    world = run.course.world
    settings = run.settings.without_idle(world)
    given = settings.as_given(world)
    # These are spelt out even where they are the defaults, since the homework asks about them.
    names = ["seed", "strategy"]
    names += [
        name for name, each in PARAMETERS.items() if each.strategy == settings.strategy and each.group == "learner"
    ]
    names += [name for name in given if name not in ("deterministic", "p")] + ["deterministic", "p"]
    words = _world_words(world)
    for name in dict.fromkeys(names):
        if name == "deterministic" or (PARAMETERS[name].is_offered and not settings.why_idle(name, world)):
            words += _setting_words(name, getattr(settings, name))
    if forced := run.forced_before(run.steps):
        words += ["--force", format_forced(forced)]
    for before, name, value in run.course.changes:
        if before < run.steps:
            text = (
                f"{WORLD}={_as_argument(value.name)}"
                if name == WORLD
                else f"{PARAMETERS[name].key}={_text(name, value)}"
            )
            words += ["--change", f"{before + 1}:{text}"]
    return " ".join(map(_quoted, [*words, "--steps", str(run.steps)]))


def _world_words(world: World) -> list[str]:
    if not (world.file and world.file.is_log):
        return ["qlearn", "--world", _as_argument(world.name)]
    words = ["qlearn", "replay", _as_argument(world.name)]
    if base := world.file.replayed_in:
        words += ["--world", _as_argument(base if isinstance(base, str) else base.name)]
    if world.file.columns:
        words += ["--columns", world.file.columns]
    if world.file.actions:
        words += ["--actions", ",".join(world.file.actions)]
    return words


def _setting_words(name: str, value: Any) -> list[str]:
    if name == "strategy":
        return [STRATEGY_FLAGS[value]] if value in STRATEGY_FLAGS else []
    if name == "deterministic":
        return ["-d" if value else "-n"]
    if isinstance(PARAMETERS[name].kind, Switch):
        return [PARAMETERS[name].flag] if value else []
    return [PARAMETERS[name].flag, _text(name, value)]


def _text(name: str, value: Any) -> str:
    parameter = PARAMETERS[name]
    is_table = isinstance(parameter.kind, TableOrName) and parameter.kind.is_table(value)
    return f"{parameter.key}.csv" if is_table else parameter.format(value)


def _as_argument(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name


def _quoted(word: str) -> str:
    """In the ways on which both shells agree. PowerShell reads a bare comma as a list, and ’ as a quote."""
    if re.fullmatch(r"[A-Za-z0-9_./:=+-]+", word) and not re.match(r"-[^-]*\.", word):
        return word
    if not re.search("['‘’‚‛]", word):
        return f"'{word}'"
    # No quoting of these serves both shells, so the file must be renamed.
    return '"' + re.sub(r'["“”„$`\\!]', "_", word) + '"'
