"""Apply the updates of a typed or logged trajectory, and print the values that they give."""

from argparse import ArgumentParser, Namespace

from qcore.cli import flags, pictures
from qcore.cli.learn import note_ending, print_weights, run_document
from qcore.cli.output import note, print_json, print_values
from qcore.runs import explain
from qcore.runs.assumptions import assumptions
from qcore.runs.run import Run
from qcore.runs.worked import FORMS
from qcore.text.numerals import short
from qcore.worlds import load_log
from qcore.worlds.world import World


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "log", metavar="LOG.csv", help="columns state,action,next_state and perhaps reward,terminal,epoch"
    )
    add_log_flags(parser)
    parser.add_argument("--steps", metavar="N", help="stop after this many steps")
    parser.add_argument("--explain", action="store_true", help="work out each update first")
    parser.add_argument("--form", choices=FORMS, help="for --explain: write updates as a blend, or with the TD error")
    pictures.add_flags(parser)
    flags.add_json_flag(parser)


def add_log_flags(parser: ArgumentParser) -> None:
    flags.add_world_flags(parser, default=None)
    parser.add_argument("--columns", metavar="s,a,s',r", help="the order of the columns, where there is no header")
    parser.add_argument("--actions", metavar="A,B", help="every state has these actions, shown in the log or not")
    flags.add_learner_flags(parser, epochs=None)


def log_from(options: Namespace, path: str) -> World:
    world = flags.table_world_from(options) if options.world else None
    return load_log(path, world, columns=options.columns, actions=options.actions)


def main(options: Namespace) -> None:
    run = flags.run_from(options, log_from(options, options.log))
    last_step = flags.whole(options.steps, "--steps", run.length, 0, run.length)
    picture = pictures.checked(options, run, options.log)
    if options.json and options.explain:
        note("--explain has no effect with --json.")
    elif options.form and not options.explain:
        note("--form has no effect without --explain.")
    while options.explain and not options.json and run.steps < min(last_step, run.length):
        print(explain.step_text(run.step(), options.form or "blend"), end="\n\n")
    run.seek(last_step)
    for text in assumptions(run, rate_was_given=options.deterministic is not None):
        note(text)
    note_ending(run)
    if options.json:
        print_json(run_document(run))
    else:
        _print_run(run)
    pictures.write(picture, run)


def _print_run(run: Run) -> None:
    print_values(run.V, places=1 if run.method.learns == "Q" else 4)
    for state, row in run.Q.items() if run.method.learns == "Q" else ():
        for action, value in row.items():
            print(f"state: {state} action: {action} Q: {short(value, 10, minus='-')}")
    for each in run.model:
        numbers = f"T: {short(each.probability, 10)} R: {short(each.reward, 10, minus='-')}"
        print(f"state: {each.state} action: {each.action} next: {each.next_state} {numbers}")
    print_weights(run)
