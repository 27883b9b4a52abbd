"""One module for each method. Whatever is in this folder is on offer everywhere."""

import importlib
import pkgutil
from collections.abc import Callable

from qcore.learning.method import Method
from qcore.learning.own_rule import OwnMethod

# A course's order. Any other method follows these.
_FIRST = ("q-learning", "sarsa", "expected-sarsa", "double-q", "td", "mc-prediction", "mc-control", "dyna-q")


def _found() -> dict[str, Method]:
    modules = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    methods: dict[str, Method] = {module.METHOD.name: module.METHOD for module in modules}
    return {name: methods[name] for name in _FIRST} | methods


METHODS = _found()


def method_for(choice: str | Method | Callable[..., float]) -> Method:
    if isinstance(choice, str):
        return METHODS[choice]
    return choice if isinstance(choice, Method) else OwnMethod(choice)
