"""A run as the parameters of a link."""

import json
from collections.abc import Mapping
from contextlib import suppress

from qcore import limits
from qcore.errors import InputError
from qcore.learning.settings import PARAMETERS
from qcore.runs.run import Run
from qcore.runs.saved import format_changes, format_forced, new_run, parse_json, require_repeatable, restore
from qcore.text.typed_numbers import parse_whole
from qcore.worlds import named_world
from qcore.worlds.sources import WorldOpener, world_source
from qcore.worlds.world import World

RUN_KEYS = ("world", "file", *(each.key for each in PARAMETERS.values()), "forced", "change", "step", "furthest")
FIRST_WORLD = "starter"


def run_parameters(run: Run, open_named: WorldOpener = named_world) -> dict[str, str]:
    """The world, the seed, the step, and whatever else differs from the defaults."""
    require_repeatable(run)
    world, settings = run.course.world, run.settings
    parameters = dict(world.derived("link", lambda: _world_part(world, open_named)))
    for name, value in world.derived(("given", settings), lambda: settings.as_given(world)).items():
        parameters[PARAMETERS[name].key] = PARAMETERS[name].format(value)
    extras = {
        "forced": format_forced(run.forced),
        "change": _joined(format_changes(run.course.changes)),
        "step": run.steps,
        "furthest": run.furthest if run.furthest > run.steps else 0,
    }
    return parameters | {name: str(value) for name, value in extras.items() if value}


def run_from_parameters(parameters: Mapping[str, str], open_named: WorldOpener = named_world) -> Run:
    source = parse_json(parameters["file"]) if "file" in parameters else parameters.get("world", FIRST_WORLD)
    given = {each.name: each.parse(parameters[each.key]) for each in PARAMETERS.values() if parameters.get(each.key)}
    run = new_run(source, given, _split(parameters.get("change", "")), open_named)
    step = parse_whole(parameters.get("step", "0"), "step")
    furthest = parse_whole(parameters.get("furthest", str(step)), "furthest")
    restore(run, parameters.get("forced", ""), step, max(step, furthest), limits.APP_STEPS)
    return run


def _world_part(world: World, open_named: WorldOpener) -> dict[str, str]:
    with suppress(InputError):
        if open_named(world.name) is world:
            return {"world": world.name}
    source = world_source(world)
    return {"world": source} if isinstance(source, str) else {"file": json.dumps(source)}


def _joined(changes: list[str]) -> str:
    return json.dumps(changes) if any(";" in change for change in changes) else ";".join(changes)


def _split(text: str) -> list[object]:
    return list(parse_json(text)) if text.startswith("[") else [part for part in text.split(";") if part]
