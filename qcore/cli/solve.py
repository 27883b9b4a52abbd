"""Print the exact value of each state: the optimal one, or that under a policy."""

import math
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping

from qcore.cli import flags, pictures
from qcore.cli.output import note, print_json, progress_bar
from qcore.errors import InputError
from qcore.planning.solve import METHODS, Solution, solve
from qcore.text.numerals import counted, fixed, short
from qcore.text.typed_numbers import parse_whole
from qcore.worlds.summary import called
lazy from qcore.worlds.library import surveyed

_PLACES = 4


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_world_flags(parser)
    flags.add_noise_flags(parser)
    parser.add_argument(
        "--policy", dest="evaluated", metavar="POLICY", help="evaluate random, optimal, or a .csv file of state,action"
    )
    parser.add_argument("--sweeps", metavar="K", help="the values after K synchronous sweeps from 0")
    parser.add_argument(
        "--method", dest="planning_method", metavar="METHOD", help=f"list each step of {' or '.join(METHODS)}"
    )
    pictures.add_flags(parser, without=["view"])
    flags.add_json_flag(parser)


def main(options: Namespace) -> None:
    sweeps = None if options.sweeps is None else parse_whole(options.sweeps, "--sweeps")
    method = options.planning_method and options.planning_method.lower().replace("_", "-")
    picture = pictures.checked(options, None, options.evaluated)
    if pictures.is_gif(picture) and not method:
        raise InputError(f"A GIF shows each step of a method. Add --method {' or '.join(METHODS)}.")
    world = flags.world_from(options)
    settings = flags.settings_from(options, world, uses_seed=False)
    if world.library is not None:
        if not settings.deterministic:
            raise InputError("A C library does not tell the odds of its mismoves, so it can be solved only under -d.")
        world = surveyed(world)
    with progress_bar() as progress:
        solution = solve(
            world,
            gamma=settings.gamma,
            p=settings.p,
            policy=options.evaluated,
            sweeps=sweeps,
            method=method,
            partial=True,
            progress=progress,
        )
    if solution.note:
        note(solution.note)
    if options.json:
        document = _document(solution) | {"gamma": settings.gamma, "p": settings.p}
        if sweeps is not None:
            document["sweeps"] = sweeps
        if method:
            document |= {"method": method, "steps": [_document(step) for step in solution.steps]}
        print_json(document)
    elif solution.steps:
        print("\n\n".join(_step_text(step, number) for number, step in enumerate(solution.steps, 1)))
    else:
        print("\n".join(_value_lines(solution)))
    if picture and picture.title is None and not pictures.is_gif(picture):
        picture = picture._replace(title=_title(solution, sweeps))
    pictures.write(picture, solution)


def _title(solution: Solution, sweeps: int | None) -> str:
    whose = "optimal values" if solution.chances is None else "the policy's exact values"
    what = whose if sweeps is None else f"values after {counted(sweeps, 'sweep')}"
    return f"{called(solution.world)}: {what}"


def _value_lines(solution: Solution) -> list[str]:
    lines = []
    for state, value in solution.V.items():
        lines.append(f"state: {state} V: {'none' if math.isnan(value) else fixed(value, _PLACES)}")
    return lines


def _step_text(step: Solution, number: int) -> str:
    """A policy with its values, or a sweep with its best actions."""
    followed = step.followed
    if followed is None:
        lines = [f"sweep {number}"]
        choices = [", ".join(actions) for actions in step.policy.values()]
    else:
        lines = [f"policy {number}"]
        choices = [_choice_text(chances) for chances in followed.values()]
    for line, choice in zip(_value_lines(step), choices, strict=True):
        lines.append(f"{line} action: {choice}" if choice else line)
    return "\n".join(lines)


def _choice_text(chances: Mapping[str, float]) -> str:
    if len(set(chances.values())) <= 1:
        return ", ".join(chances)
    return ", ".join(f"{action} ({short(chance)})" for action, chance in chances.items())


def _document(solution: Solution) -> dict[str, object]:
    document: dict[str, object] = {
        "V": _with_nulls(solution.V),
        "Q": {state: _with_nulls(values) for state, values in solution.Q.items()},
        "policy": solution.policy,
    }
    if solution.chances is not None:
        document["followed"] = solution.followed
    return document


def _with_nulls(values: Mapping[str, float]) -> dict[str, float | None]:
    return {name: None if math.isnan(value) else value for name, value in values.items()}
