"""Apply the updates of a typed or logged trajectory, and print the values that they give."""

from argparse import ArgumentParser, Namespace

from qcore import kernel
from qcore.cli import flags
from qcore.cli.learn import run_document
from qcore.cli.output import note, print_json, print_values
from qcore.numerals import short
from qcore.run import Run
from qcore.worlds import load_log


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "log", metavar="LOG.csv", help="columns state,action,next_state and perhaps reward,terminal,epoch"
    )
    flags.add_world_flags(parser, default=None)
    flags.add_noise_flags(parser, with_p=False)
    flags.add_alpha_flag(parser)
    parser.add_argument("--steps", metavar="N", help="stop after this many steps")
    parser.add_argument("--explain", action="store_true", help="work out each update first")
    flags.add_json_flag(parser)


def main(options: Namespace) -> None:
    world = flags.world_from(options) if options.world else None
    if world is not None and world.library is not None:
        from qcore.worlds.library import surveyed

        world = surveyed(world)
    log = load_log(options.log, world)
    options.seed = "0"  # nothing is drawn
    run = Run(log, flags.settings_from(options, log))
    if options.alpha is None and options.deterministic is None:
        rule = "equation 2" if run.settings.deterministic else "equation 3 with α = 1/(1 + visits)"
        note(f"using {rule} and γ = {short(run.settings.gamma)}; -d, -n, --alpha and --gamma choose otherwise.")
    if log.script is not None and not log.script[:, kernel.REWARD].any():
        note("every reward in this log is 0. Does it lack a column named reward?")
    last_step = flags.whole(options.steps, "--steps", run.length, 0, run.length)
    while options.explain and not options.json and run.steps < last_step:
        print(run.step(), end="\n\n")
    run.seek(last_step)
    if options.json:
        print_json(run_document(run))
        return
    print_values(run.V)
    for state, row in run.Q.items():
        for action, value in row.items():
            print(f"state: {state} action: {action} Q: {short(value, 10, minus='-')}")
