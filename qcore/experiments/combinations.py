"""Every combination of some lists of settings, each with a name that tells it from the others."""

import math
from collections.abc import Collection
from itertools import product
from typing import Any

from qcore import limits
from qcore.errors import InputError
from qcore.learning.method import Method
from qcore.learning.methods import method_for
from qcore.learning.parameters import Numbers, TableOrName
from qcore.learning.settings import PARAMETERS, Settings, new_seed, parameter_named, takes
from qcore.worlds.world import World

_OF_STRATEGIES = [name for name, each in PARAMETERS.items() if each.strategy and each.group == "learner"]
NEED_NO_Q = ("random", "policy")


def combinations(world: World, most: int = limits.SWEEP_SETTINGS, **given: Any) -> dict[str, Settings]:
    """Named settings for each combination of the lists among `given`. Those that come to the same count once.

    A parameter or a strategy goes to the methods that take it, and is refused only if none of them does.
    """
    lists = {parameter_named(name).name: _axis(name, values) for name, values in given.items() if values is not None}
    lists.setdefault("seed", [new_seed()])
    implied = [PARAMETERS[name].strategy for name in lists if PARAMETERS[name].strategy]
    if implied and "strategy" not in lists:
        lists["strategy"] = list(dict.fromkeys(implied))
    limits.at_most(math.prod(map(len, lists.values())), 20 * most, "combinations of settings")
    methods = [_method(name) for name in lists.get("method", [Settings.method])]
    found: dict[Settings, None] = {}
    for values in product(*lists.values()):
        chosen = dict(zip(lists, values, strict=True))
        if (taken := _taken(chosen, lists, methods)) is not None:
            found[Settings.for_world(world, **taken).without_idle(world)] = None
    limits.at_most(len(found), most, "settings")
    return _named(found)


def _axis(name: str, values: Any) -> list[Any]:
    if not isinstance(values, list | tuple):
        return [values]
    if len(values) == 0:
        raise InputError(f"The list for {name} is empty.")
    is_one_value = isinstance(parameter_named(name).kind, Numbers) and not isinstance(values[0], list | tuple)
    return [values] if is_one_value else list(values)


def _method(name: Any) -> Method:
    return method_for(PARAMETERS["method"].kind.checked(name, "The method"))


def _taken(chosen: dict[str, Any], lists: dict[str, list[Any]], methods: list[Method]) -> dict[str, Any] | None:
    """Without what is meant for the sweep's other methods. None if the whole combination is."""
    method = _method(chosen.get("method", Settings.method))
    taken = {}
    for name, value in chosen.items():
        if takes(method, name) or not any(takes(other, name) for other in methods):
            taken[name] = value
    if taken.get("features") == Settings.features and len(lists["features"]) > 1:
        taken.pop("weights", None)
    needs_q = chosen.get("strategy", "policy") not in NEED_NO_Q
    if method.learns == "V" and needs_q and any(other.learns == "Q" for other in methods):
        if any(strategy in NEED_NO_Q for strategy in lists["strategy"]):
            return None
        taken["strategy"] = "policy"
    return taken


def _named(all_settings: Collection[Settings]) -> dict[str, Settings]:
    varying = {}
    for name in PARAMETERS:
        users = [each for each in all_settings if _uses(each, name)]
        values = list(dict.fromkeys(getattr(each, name) for each in users))
        if len(values) > 1:
            varying[name] = values
    return {_name(each, varying): each for each in all_settings}


def _uses(settings: Settings, name: str) -> bool:
    if name == "traces":
        return bool(settings.lambda_)
    if name == "weights":
        return settings.has_features
    return takes(settings.learner, name) and PARAMETERS[name].strategy in ("", settings.strategy)


def _name(settings: Settings, varying: dict[str, list[Any]]) -> str:
    parts = [method_for(settings.method).title] if "method" in varying else []
    if "policy" in varying and settings.strategy == "policy":
        parts.append(_phrase(settings, "policy", varying["policy"]))
    elif varying.keys() & {"strategy", *_OF_STRATEGIES} or not varying:
        parts.append(settings.exploration)
    for name, values in varying.items():
        is_told = name in ("method", "strategy", *_OF_STRATEGIES) or (name == "deterministic" and "p" in varying)
        if not is_told and _uses(settings, name):
            parts.append(_phrase(settings, name, values))
    return ", ".join(parts) or method_for(settings.method).title


def _phrase(settings: Settings, name: str, values: list[Any]) -> str:
    """Tables have no names, so they are numbered in the order given."""
    parameter, value = PARAMETERS[name], getattr(settings, name)
    kind = parameter.kind
    if isinstance(kind, TableOrName) and kind.is_table(value):
        tables = [each for each in values if kind.is_table(each)]
        if len(tables) > 1:
            return f"{parameter.phrase(value)} {tables.index(value) + 1}"
    return parameter.phrase(value)
