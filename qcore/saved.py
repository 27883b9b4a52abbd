"""A run as a small recipe: its world, settings, hand-chosen actions and step. Replay does the rest."""

import json
import math
import shlex
from collections.abc import Callable, Mapping
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

from qcore import limits
from qcore.errors import InputError, quoted
from qcore.numerals import exact, parse_whole, require_whole
from qcore.run import Run, Watcher
from qcore.settings import Settings
from qcore.textfile import naming, read_text, writing
from qcore.worlds import named_world, source_of, world_from_file
from qcore.worlds.world import World, WorldFile

FORMAT, VERSION = "qstep-run", 1
_STRATEGY_FLAGS = {"max-first": "-m", "random": "-r", "weighted": "-w", "epsilon-greedy": "-g"}

WorldOpener = Callable[[str], World]


def save_run(run: Run, path: str | PathLike[str]) -> None:
    with writing(Path(path)) as file:
        file.write(run_to_json(run))


def load_run(path: str | PathLike[str], progress: Watcher | None = None) -> Run:
    text = read_text(Path(path))
    with naming(str(path)):
        return run_from_json(text, progress=progress)


def run_to_json(run: Run) -> str:
    if run.world.library is not None:
        raise InputError("A run against a C library cannot be saved, since it cannot be replayed. Use --log.")
    document = {
        "format": FORMAT,
        "version": VERSION,
        "world": world_source(run.world),
        "settings": asdict(run.settings),
        "step": run.steps,
        "furthest": run.furthest,
        "forced": format_forced(run.forced),
        "Q": run.Q,
    }
    return json.dumps(document, indent=1, ensure_ascii=False, default=lambda number: number.item()) + "\n"


def run_from_json(
    text: str, open_named: WorldOpener = named_world, most_steps: int = 2**62, progress: Watcher | None = None
) -> Run:
    document = parse_json(text)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This is not a saved Qstep run.")
    if document.get("version") != VERSION:
        raise InputError(
            f"This run has format version {quoted(document.get('version'))}, and this Qstep reads "
            f"version {VERSION}. Update Qstep."
        )
    kinds = {"world": str | dict, "settings": dict, "step": int, "furthest": int, "forced": str, "Q": dict}
    for key, kind in kinds.items():
        if not isinstance(document.get(key), kind):
            raise InputError(f"The entry {quoted(key)} is missing or damaged.")
    world = open_world(document["world"], open_named)
    run = Run(world, Settings.for_world(world, **document["settings"]))
    restore(run, document["forced"], document["step"], document["furthest"], most_steps, progress)
    if not _same_q(run, document["Q"]):
        raise InputError("Replaying this run does not give the Q values saved in it. Was the file edited?")
    return run


def restore(run: Run, forced: str, step: int, furthest: int, most_steps: int, progress: Watcher | None = None) -> None:
    """Bring a new run to where a saved one stood."""
    require_whole("The step", step, 0, min(most_steps, run.length))
    require_whole("The furthest step", furthest, step, min(most_steps, run.length))
    steer(run, forced, furthest, progress)
    run.seek(furthest, progress).seek(step)


def steer(run: Run, forced: str, last_step: int, progress: Watcher | None = None) -> None:
    """Take the hand-chosen actions of `format_forced`, leaving the run just after the last of them."""
    items = forced.split(",") if forced.strip() else []
    limits.at_most(len(items), limits.FORCED_ACTIONS, "actions chosen by hand")
    for item in items:
        step_text, colon, action_text = item.partition(":")
        if not colon:
            raise InputError(f"A forced action is written STEP:ACTION, as in 3:0, not {quoted(item)}.")
        step = parse_whole(step_text, "The step of a forced action")
        require_whole("The step of a forced action", step, run.steps + 1, last_step)
        actions = run.world.actions[run.seek(step - 1, progress).position]
        name = action_text.strip()
        by_place = name.isascii() and name.isdecimal() and len(name) < 4 and int(name) < len(actions)
        run.step(actions[int(name)] if by_place else name)


def format_forced(forced: Mapping[int, int]) -> str:
    """`3:0,4:2` says that step 3 took its state's first action, and step 4 the third."""
    return ",".join(f"{before + 1}:{action}" for before, action in forced.items())


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid JSON: {error}.") from None


def world_source(world: World) -> str | dict[str, Any]:
    """A built-in world's name, or the whole text of the file that it came from."""
    source = world.file or source_of(world)
    return _file_source(source) if isinstance(source, WorldFile) else str(source)


def open_world(source: object, open_named: WorldOpener = named_world) -> World:
    return open_named(source) if isinstance(source, str) else world_from_file(_world_file(source))


def command_for(run: Run) -> str:
    """The `qlearn` command that prints this run's values."""
    world, settings = run.world, run.settings
    usual = Settings.for_world(world, seed=0)
    if world.file and world.file.is_log:
        words = ["qlearn", "replay", _as_argument(world.name)]
        if base := world.file.replayed_in:
            words += ["--world", _as_argument(base if isinstance(base, str) else base.name)]
    else:
        words = ["qlearn", "--world", _as_argument(world.name), "--seed", str(settings.seed)]
        words += [_STRATEGY_FLAGS[settings.strategy]]
        if settings.strategy == "weighted":
            words += ["-k", exact(settings.k)]
        if settings.strategy == "epsilon-greedy":
            words += ["--epsilon", exact(settings.epsilon)]
        if settings.method != usual.method:
            words += ["--method", settings.method]
        if settings.max_steps != usual.max_steps:
            words += ["--max-steps", str(settings.max_steps)]
    words += ["-d" if settings.deterministic else "-n"]
    mismoves = not (settings.deterministic or world.is_random or world.script is not None)
    if mismoves:
        words += ["-p", exact(settings.p)]
    if settings.gamma != usual.gamma:
        words += ["--gamma", exact(settings.gamma)]
    words += [] if settings.alpha is None else ["--alpha", exact(settings.alpha)]
    forced = run.forced_before(run.steps)
    if forced:
        words += ["--force", format_forced(forced)]
    return shlex.join([*words, "--steps", str(run.steps)])


def _as_argument(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name


def _file_source(file: WorldFile) -> dict[str, Any]:
    base = file.replayed_in
    return file._asdict() | {"replayed_in": _file_source(base) if isinstance(base, WorldFile) else base}


def _world_file(source: object, nested: bool = False) -> WorldFile:
    if not isinstance(source, dict) or not all(isinstance(source.get(key), str) for key in ("name", "text")):
        raise InputError("The world is damaged: it needs a name and a text.")
    base = None if nested else source.get("replayed_in")
    base = base if base is None or isinstance(base, str) else _world_file(base, nested=True)
    return WorldFile(source["name"], source["text"], bool(source.get("is_log")), base)


def _same_q(run: Run, saved: dict[str, Any]) -> bool:
    try:
        return all(
            math.isclose(saved[state][action], value, rel_tol=1e-9, abs_tol=1e-12)
            for state, row in run.Q.items()
            for action, value in row.items()
        )
    except (KeyError, TypeError, OverflowError):
        return False
