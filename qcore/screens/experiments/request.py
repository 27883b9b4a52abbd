"""What the sidebar asks for, as work that can be run."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from qcore import limits
from qcore.errors import InputError
from qcore.experiments.answer import Answer
from qcore.experiments.combinations import NEED_NO_Q, combinations
from qcore.experiments.homework import QUESTIONS
from qcore.experiments.question import LISTABLE
from qcore.experiments.sweep import DEFAULT_RUNS, step_cap, sweep
from qcore.figures.report import homework_report
from qcore.learning.method import Method
from qcore.learning.settings import DEFAULT_EPOCHS, METHODS, PARAMETERS, STRATEGIES, takes
from qcore.runs.batch import Effort
from qcore.runtime.watching import OnProgress
from qcore.screens.base.offered import open_named
from qcore.screens.base.workspace import Workspace
from qcore.screens.experiments import options
from qcore.screens.experiments.prepared import prepared_answers
from qcore.text.files import naming
from qcore.worlds.world import World

_LIST_LENGTH, _KEPT_ANSWERS = 50, 40

# A class asks the same question at the same time, and an answer depends on its key alone.
_answers: OrderedDict[Hashable, Answer] = OrderedDict()
_answers_lock = threading.Lock()


class Request(NamedTuple):
    key: Hashable  # equal for requests with the same result
    work: Callable[..., Any]  # takes `effort`

    def run(self, progress: OnProgress) -> Any:
        return self.work(effort=Effort(progress=progress, most_steps=limits.APP_SWEEP_STEPS, background=True))


def answer_request(workspace: Workspace) -> Request:
    experiment = workspace.get(options.TAB)
    values = _values(workspace, experiment)
    if own_world(workspace):
        runs, seed = seeds(workspace), workspace.get(options.FIRST_SEED)
        work = partial(options.PRESETS[experiment].answer, None, runs, seed, **values)
        return Request((experiment, runs, seed, repr(values)), work)
    world, runs, seed, cap = _shared(workspace)
    if experiment != options.SWEEP:
        work = partial(options.PRESETS[experiment].answer, world, runs, seed, cap, **values)
        return Request((experiment, world, runs, seed, cap, repr(values)), work)
    epochs, steps = values.pop("epochs", [DEFAULT_EPOCHS]), values.pop("steps", None)
    chosen = {"strategy": strategies_on(workspace), "method": pills_on(workspace, "method")}
    if not all(chosen.values()):
        raise InputError("Choose at least one kind of exploration and one method.")
    values = {name: each for name, each in values.items() if is_swept(workspace, name)}
    settings = combinations(world, limits.APP_SWEEP_SETTINGS, seed=seed, max_steps=cap, **chosen, **values)
    work = partial(sweep, world, settings, runs, steps or epochs, by_steps=bool(steps))
    return Request((world, runs, tuple(settings.values()), tuple(steps or epochs), bool(steps)), work)


def report_request(workspace: Workspace) -> Request:
    """All the homework's questions, each with the values on its own tab."""
    values = {}
    for key, question in QUESTIONS.items():
        with naming(question.title):
            values[key] = _values(workspace, key)
    shared = _shared(workspace)
    return Request((shared, repr(values)), partial(homework_report, *shared, values=values))


def shared_answer(request: Request, progress: OnProgress) -> Answer:
    answer = _answers.get(request.key) or prepared_answers().get(request.key)
    if answer is None:
        answer = request.run(progress)
        with _answers_lock:
            _answers[request.key] = answer
            while len(_answers) > _KEPT_ANSWERS:
                _answers.popitem(last=False)
    return answer


def pills_on(workspace: Workspace, name: str) -> list[str]:
    return workspace.get(options.PILLS[name]).split()


def own_world(workspace: Workspace) -> str:
    """The name of the world that the chosen experiment is about, if it takes no other."""
    preset = options.PRESETS.get(workspace.get(options.TAB))
    return preset.own_world if preset else ""


def seeds(workspace: Workspace) -> int:
    preset = options.PRESETS.get(workspace.get(options.TAB))
    return workspace.get(options.SEEDS) or (preset.runs if preset else DEFAULT_RUNS)


def strategies_offered(workspace: Workspace) -> list[str]:
    """Methods that learn V have no Q values to explore by."""
    methods = _methods_on(workspace)
    return list(NEED_NO_Q if methods and all(method.learns == "V" for method in methods) else STRATEGIES)


def strategies_on(workspace: Workspace) -> list[str]:
    """Those that are not on offer wait until they are again."""
    hidden = STRATEGIES.keys() - strategies_offered(workspace)
    return [name for name in pills_on(workspace, "strategy") if name not in hidden]


def _methods_on(workspace: Workspace) -> list[Method]:
    return [METHODS[method] for method in pills_on(workspace, "method") if method in METHODS]


def is_swept(workspace: Workspace, name: str) -> bool:
    """Whether any of the free sweep's strategies and methods has a use for this list."""
    if name not in PARAMETERS:
        return name == "steps" or not workspace.get(options.LISTS[options.SWEEP]["steps"]).strip()
    suits_a_strategy = PARAMETERS[name].strategy in ("", *strategies_on(workspace))
    return suits_a_strategy and any(takes(method, name) for method in _methods_on(workspace))


def unused_lists(workspace: Workspace, answer: Answer) -> list[str]:
    """A sentence for each list that the visitor typed, and that changed nothing."""
    sentences = []
    for name, option in options.LISTS[workspace.get(options.TAB)].items():
        if workspace.get(option).strip() in ("", option.default):
            continue
        reasons = []
        if name in PARAMETERS:
            reasons = [settings.why_idle(name, answer.world) for settings in answer.settings.values()]
        elif name == "epochs" and answer.by_steps:
            reasons = ["the list for Steps takes its place"]
        if reasons and all(reasons):
            sentences.append(f"The list for {option.label} was not used: {reasons[0]}.")
    return sentences


def _world_of(workspace: Workspace) -> World:
    if workspace.get(options.WORLD) == "mystery":
        return open_named("mystery")
    world, gamma = workspace.run.world, workspace.run.settings.gamma
    if gamma == world.gamma:
        return world
    return workspace.memo("discounted", (world, gamma), lambda: replace(world, gamma=gamma))


def _shared(workspace: Workspace) -> tuple[World, int, int, int]:
    world = _world_of(workspace)
    cap = workspace.get(options.STEP_CAP) or step_cap(world)
    return world, seeds(workspace), workspace.get(options.FIRST_SEED), cap


def _values(workspace: Workspace, experiment: str) -> dict[str, Any]:
    """An empty box is left out, and so takes its default."""
    values = {}
    for name, option in options.LISTS[experiment].items():
        text = workspace.get(option).strip()
        if not text:
            continue
        values[name] = LISTABLE[name].parse_list(text, option.label)
        limits.at_most(len(values[name]), _LIST_LENGTH, f"values of {option.label}")
    return values
