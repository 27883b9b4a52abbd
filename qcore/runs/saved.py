"""A run as a small recipe: its world, settings, hand-chosen actions and step. Replay does the rest."""

import json
import math
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from qcore import limits
from qcore.errors import InputError, quoted
from qcore.learning.settings import PARAMETERS, Settings
from qcore.runs.course import WORLD, Event
from qcore.runs.given import changes_from
from qcore.runs.run import FOREVER, Run, Watcher
from qcore.text.files import naming, read_text, writing
from qcore.text.typed_numbers import parse_whole, require_whole
from qcore.worlds import named_world
from qcore.worlds.sources import WorldOpener, open_world, world_source
from qcore.worlds.world import World

FORMAT, VERSION = "qstep-run", 2


def save_run(run: Run, path: str | PathLike[str]) -> None:
    with writing(Path(path)) as file:
        file.write(run_to_json(run))


def load_run(path: str | PathLike[str], progress: Watcher | None = None) -> Run:
    text = read_text(Path(path))
    with naming(str(path)):
        return run_from_json(text, progress=progress)


def run_to_json(run: Run, screen: Mapping[str, str] | None = None) -> str:
    """`screen` holds the app's options, as a link would."""
    require_repeatable(run)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "world": world_source(run.course.world),
        "settings": run.settings.to_json(run.world),
        "step": run.steps,
        "furthest": run.furthest,
        "forced": format_forced(run.forced),
        "changes": format_changes(run.course.changes),
        "screen": dict(screen or {}),
        run.method.learns: _learned(run),
    }
    return json.dumps(document, indent=1, ensure_ascii=False, default=lambda number: number.item()) + "\n"


def require_repeatable(run: Run) -> None:
    if run.world.library is not None:
        raise InputError("A run against a C library cannot be saved, since it cannot be replayed. Use --log.")
    if not isinstance(run.settings.method, str):
        raise InputError("A run with a rule of your own cannot be saved or linked, since files and links hold no code.")


def run_from_json(
    text: str, open_named: WorldOpener = named_world, most_steps: int = FOREVER, progress: Watcher | None = None
) -> Run:
    document = parse_json(text)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This is not a saved Qstep run.")
    if document.get("version") not in (1, VERSION):
        raise InputError(
            f"This run has format version {quoted(document.get('version'))}, and this Qstep reads "
            f"versions up to {VERSION}. Update Qstep."
        )
    document.setdefault("changes", [])
    kinds = {"world": str | dict, "settings": dict, "step": int, "furthest": int, "forced": str, "changes": list}
    for key, kind in kinds.items():
        if not isinstance(document.get(key), kind):
            raise InputError(f"The entry {quoted(key)} is missing or damaged.")
    run = new_run(document["world"], document["settings"], document["changes"], open_named)
    if not isinstance(values := document.get(run.method.learns), dict):
        raise InputError(f"The entry {quoted(run.method.learns)} is missing or damaged.")
    restore(run, document["forced"], document["step"], document["furthest"], most_steps, progress)
    if not _is_same(_learned(run), values):
        raise InputError(
            f"Replaying this run does not give the {run.method.learns} values saved in it. Was the file edited?"
        )
    return run


def new_run(source: object, given: Mapping[str, Any], changes: Sequence[object], open_named: WorldOpener) -> Run:
    """From what a file or a link says. Nothing in it is taken for a path."""
    world = open_world(source, open_named)
    if is_version_1(source) and world.script is not None and given.get("method") == "sarsa":
        given = {**given, "draws_in_logs": True}

    def open_changed(text: str) -> World:
        return open_world(parse_json(text) if text.startswith("{") else text, open_named)

    events = changes_from(map(str, changes), open_changed, read=lambda name, text: text)
    return Run(world, Settings.for_world(world, **given), change=events)


def is_version_1(source: object) -> bool:
    return isinstance(source, dict) and "version" not in source


def format_changes(changes: Sequence[Event]) -> list[str]:
    """As for `--change`, but with a world or a table in full."""
    texts = []
    for before, name, value in changes:
        if name == WORLD:
            source = world_source(value)
            texts.append(f"{before + 1}:{WORLD}={source if isinstance(source, str) else json.dumps(source)}")
        else:
            texts.append(f"{before + 1}:{PARAMETERS[name].key}={PARAMETERS[name].format(value)}")
    return texts


def saved_screen(text: str) -> dict[str, str]:
    """The app's options in a saved run that `run_from_json` has accepted."""
    screen = parse_json(text).get("screen", {})
    if not isinstance(screen, dict) or not all(isinstance(value, str) for value in screen.values()):
        raise InputError("The entry 'screen' is damaged.")
    return screen


def restore(run: Run, forced: str, step: int, furthest: int, most_steps: int, progress: Watcher | None = None) -> None:
    """Bring a new run to where a saved one stood. `most_steps` counts in steps of Q-learning."""
    most_steps = most_steps if most_steps == FOREVER else int(most_steps / run.course.work)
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


def _learned(run: Run) -> Mapping[str, Any]:
    return run.V if run.method.learns == "V" else run.Q


def _is_same(found: Any, saved: Any) -> bool:
    if isinstance(found, Mapping):
        return isinstance(saved, dict) and all(_is_same(each, saved.get(name)) for name, each in found.items())
    return (
        isinstance(saved, float | int)
        and abs(saved) < 1e300
        and math.isclose(found, saved, rel_tol=1e-9, abs_tol=1e-12)
    )
