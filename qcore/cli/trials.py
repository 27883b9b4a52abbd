"""Work the CS444 approximate-Q trials update by update. Cells count from 0."""

from argparse import ArgumentParser, Namespace
from typing import Any, Literal

from qcore import limits
from qcore.cli import flags, papers
from qcore.cli.output import note, print_json, print_table
from qcore.errors import InputError
from qcore.exercises.expressible import QUESTION
from qcore.exercises.printed import witness_sentence
from qcore.linear import Problem, can_represent, check_answer, parse_features, train, work, worksheet
from qcore.linear.features import ACTIONS, KINDS, named_features
from qcore.linear.problem import decimal
from qcore.linear.trials import WorkedTrial, parse_trials
from qcore.text.typed_lists import parse_list, parse_weights
from qcore.text.typed_numbers import parse_number, parse_whole

_FOR_TRAINING = {
    "strategy": "--strategy",
    "k": "-k",
    "epsilon": "--epsilon",
    "any_start": "--any-start",
    "seed": "--seed",
}
_FOR_TRIALS = {"trial": "--trial", "check": "--check", "check_q": "--check-q"} | papers.FLAGS


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--trial",
        action="extend",
        nargs="+",
        metavar="3:LRLLLL",
        help="a start and actions (default: the worksheet's two)",
    )
    add("--cells", metavar="N", help="the corridor's length (default: 10)")
    add("--start", metavar="CELL", help="the cell marked S (default: 3)")
    add("--rewards", metavar="A,B", default="0.75,1", help="paid on leaving each end (default: 0.75,1)")
    add("--alpha", default="0.1", help="the learning rate (default: 0.1)")
    add("--gamma", default="0.9", help="the discount (default: 0.9)")
    add("--weights", metavar="W0,W1,…", default="", help="the first weights (default: all 0)")
    add("--features", help=f"{', '.join(KINDS)} (default: halves)")
    add("--split", metavar="CELL", help="the first cell of the right half")
    add(
        "--feature",
        action="append",
        metavar="'NAME: 1 0 …'",
        help="your own, with LEFT and RIGHT for each cell; repeat it",
    )
    add("--check", action="append", default=[], metavar="[TRIAL:]W0,W1,…", help="mark these weights, and show no key")
    add("--check-q", action="append", default=[], metavar="[TRIAL:]Q,Q,…", help="mark these Q values, and show no key")
    add("--train", metavar="N", help="let the learner choose its own actions for N trials")
    add("--strategy", help="for --train: max-first, random, weighted (default) or epsilon-greedy")
    add("-k", help="for --train")
    add("--epsilon", help="for --train")
    add("--any-start", action="store_true", help="for --train: start each trial in a random cell")
    flags.add_setting_flags(parser, "seed")
    papers.add_paper_flags(parser, also=", or the updates (.csv)")
    flags.add_json_flag(parser)


def main(options: Namespace) -> int:
    problem = _problem(options)
    if options.train is not None:
        # A file that is not written, or an answer that is not marked, is more than a note's worth.
        for name, flag in _FOR_TRIALS.items():
            if getattr(options, name):
                raise InputError(f"{flag} goes with scripted trials, and --train has none. Leave out one of the two.")
        _train(problem, options)
        return 0
    for name, flag in _FOR_TRAINING.items():
        if getattr(options, name):
            note(f"{flag} has no effect without --train.")
    paths = papers.paper_paths(options, other_suffix=".csv")
    trials = options.trial and parse_trials(_joined(options.trial), problem.start)
    worked = work(problem, trials)
    for trial in worked:
        if trial.note:
            note(trial.note)
    kinds: dict[Literal["weights", "q"], list[str]] = {"weights": options.check, "q": options.check_q}
    answers = [(kind, *papers.episode_and_answer(text)) for kind, texts in kinds.items() for text in texts]
    checked = [
        check_answer(text, len(worked) if at is None else at, kind, problem, trials) for kind, at, text in answers
    ]
    if paths:
        sheet, key = worksheet.sheet(problem, worked), worksheet.key(problem, worked)
        papers.write_papers(paths, sheet, key, other=worksheet.updates_csv(problem, worked))
    if checked:
        return papers.print_checks(checked, options.json, "trial")
    if options.json:
        print_json(_document(problem, worked))
    else:
        _print_worked(problem, worked)
    return 0


def _joined(words: list[str]) -> list[str]:
    """`--trial 3:left, right` arrives in pieces."""
    lines: list[str] = []
    for word in words:
        if lines and lines[-1].endswith((",", ":")):
            lines[-1] += word
        else:
            lines.append(word)
    return lines


def _problem(options: Namespace) -> Problem:
    cells = flags.whole(options.cells, "--cells", 10, 3, limits.CORRIDOR_CELLS)
    split = None if options.split is None else parse_whole(options.split, "--split")
    kind = (options.features or "halves").lower()
    if options.feature and options.features:
        raise InputError("--feature gives features of your own, and --features a ready set. Leave out one of the two.")
    if split is not None and (options.feature or kind == "one-hot"):
        note("--split has no effect: these features have no halves.")
    own = options.feature and parse_features("\n".join(options.feature), cells)
    rewards: Any = tuple(number.value for number in parse_list(options.rewards, "A reward"))
    return Problem(
        features=own or named_features(kind, cells, split),
        rewards=rewards,
        alpha=parse_number(options.alpha, "--alpha"),
        gamma=parse_number(options.gamma, "--gamma"),
        first_weights=parse_weights(options.weights),
        start=flags.whole(options.start, "--start", min(3, cells - 2), 0, cells - 1),
    )


def _document(problem: Problem, worked: list[WorkedTrial]) -> dict[str, Any]:
    answer = can_represent(problem)
    trials = [
        {
            "start": trial.trial.start,
            "actions": [ACTIONS[action] for action in trial.trial.actions],
            "weights": trial.weights,
            "td_errors": trial.td_errors,
            "Q": problem.world.named_q(problem.q_table(trial.weights)),
            "exited": trial.exited,
            "diverged": trial.diverged,
            "note": trial.note,
        }
        for trial in worked
    ]
    start = {"representable_from_start": answer.representable_from_start, "start_witness": answer.start_witness}
    return {
        "trials": trials,
        "representable": answer.representable,
        "witness": answer.witness,
        "conflict": answer.conflict,
        **start,
    }


def _print_worked(problem: Problem, worked: list[WorkedTrial]) -> None:
    for trial in worked:
        print(worksheet.trial_title(trial))
        print_table(worksheet.update_header(problem)[1:], [row[1:] for row in worksheet.update_rows([trial], "-")])
        _print_weights(problem, trial.weights)
        print()
    answer = can_represent(problem)
    print(QUESTION, answer.verdict)
    if answer.witness:
        print(witness_sentence(answer).replace("−", "-"))
    print(answer.start_verdict)


def _print_weights(problem: Problem, weights: tuple[float, ...], places: int = 12) -> None:
    print("Weights: " + ", ".join(f"w{number} = {decimal(w, places, '-')}" for number, w in enumerate(weights)))
    q = problem.q_table(weights)
    rows = [
        [problem.group_name(g), *(decimal(value, places, "-") for value in q[g[0]])] for g in problem.features.groups
    ]
    print_table(["", *(f"Q({action})" for action in ACTIONS)], rows)


def _train(problem: Problem, options: Namespace) -> None:
    given = flags.given_settings(Namespace(k=options.k, epsilon=options.epsilon, seed=options.seed))
    if options.start is not None and options.any_start:
        note("--start has no effect with --any-start.")
    result = train(
        problem, parse_whole(options.train, "--train"), options.any_start, strategy=options.strategy, **given
    )
    flags.note_idle_flags(given, [result.settings], problem.world)
    if "seed" not in given:
        flags.note_seed(result.settings.seed)
    if options.json:
        counts = {"steps": result.steps, "diverged": result.diverged, "wrong_cells": result.wrong_cells}
        print_json({"weights": result.weights, **counts, "summary": result.summary, "seed": result.settings.seed})
        return
    if not result.diverged:
        _print_weights(problem, result.weights, 6)
    print(result.summary)
