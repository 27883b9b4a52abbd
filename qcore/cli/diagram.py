"""Infer the state diagram from a log, or from a fresh run.

Unless a strategy or -e is given, a fresh run explores at random until it has tried everything.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from qcore.cli import flags, pictures
from qcore.cli.output import note, output_path, print_json, progress_bar
from qcore.diagram import Diagram, Tally, infer_diagram
from qcore.diagram.explore import wander
from qcore.errors import InputError
from qcore.figures.diagram_files import WRITERS
from qcore.learning.settings import DEFAULT_EPOCHS
from qcore.runs.run import Run
from qcore.text.files import writing
from qcore.text.numerals import counted
from qcore.worlds import load_log

_WIDEST_MAP = 160


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "log", nargs="?", metavar="LOG.csv", help="columns state,action,next_state; others are optional"
    )
    flags.add_learner_flags(parser, epochs="until everything is tried")
    flags.add_world_flags(parser, default=None)
    parser.add_argument("-o", dest="output", metavar="FILE", help="also write .html, .graphml or .dot")
    pictures.add_flags(parser, "the diagram", without=["panels", "view", "map"])
    flags.add_json_flag(parser)


def main(options: Namespace) -> None:
    path = options.output and output_path(options.output, options.log, *options.world_files)
    if path and path.suffix.lower() not in WRITERS:
        raise InputError(f"Cannot write {path}: the name must end in {', '.join(WRITERS)}. --picture writes images.")
    picture = pictures.checked(options, None, options.log)
    run, diagram = _from_log(options) if options.log else _from_fresh_run(options)
    if path:
        with writing(path) as file:
            file.write(WRITERS[path.suffix.lower()](diagram))
    if options.json:
        print_json(diagram.to_json())
    else:
        _print_diagram(diagram)
    if picture and pictures.is_gif(picture):
        pictures.write(picture._replace(view="diagram"), run.seek(run.length) if options.log else run)
    else:
        pictures.write(picture, diagram)


def _from_log(options: Namespace) -> tuple[Run, Diagram]:
    if flags.given_settings(options) or options.world or options.epochs:
        note("--world and the learner's flags have no effect: the diagram comes from the log alone.")
    run = Run(load_log(options.log))
    tally = Tally(run)
    assert run.world.script is not None
    tally.add(run.world.script)
    return run, infer_diagram(tally.experience())


def _from_fresh_run(options: Namespace) -> tuple[Run, Diagram]:
    options.world = options.world or "mystery"
    exhaustive = not (
        options.epochs or options.strategy or options.k or options.epsilon or options.ucb or options.policy
    )
    options.strategy = ["random"] if exhaustive else options.strategy
    world = flags.world_from(options)
    run = flags.run_from(options, world)
    with progress_bar() as report:
        if exhaustive:
            experience = wander(run, report)
            note(f"explored at random for {counted(run.epochs, 'epoch')}, {counted(run.steps, 'step')}.")
            return run, infer_diagram(experience)
        tally, epochs = Tally(run), flags.whole(options.epochs, "The number of epochs (-e)", DEFAULT_EPOCHS)
        run.train(epochs, progress=lambda run: report(run.epochs / epochs), on_steps=tally.add)
    return run, infer_diagram(tally.experience())


def _print_diagram(diagram: Diagram) -> None:
    def show(title: str, items: Iterable[str]) -> None:
        if text := ", ".join(items):
            print(f"{title}: {text}")

    print(f"Shape: {diagram.shape}\nRule: {diagram.rule}")
    print(f"Seen: {counted(len(diagram.states), 'state')}, {counted(len(diagram.edges), 'edge')}")
    show("Start", diagram.starts)
    show("Absorbing", diagram.absorbing)
    show("Untried", (f"{'/'.join(actions)} in {state}" for state, actions in diagram.untried.items()))
    show("Uncertain edges", (f"{one}–{other}" for one, other in diagram.uncertain))
    if diagram.mismoves:
        print(f"Mismoves: {counted(sum(move.times for move in diagram.mismoves), 'step')} (--json lists them)")
    width = max(map(len, diagram.states)) + 2
    cells = {(round(y), round(x)): state for state, (x, y) in diagram.positions.items()}
    rows, columns = (range(max(cell[axis] for cell in cells) + 1) for axis in (0, 1))
    if diagram.shape in ("line", "grid", "king", "cylinder", "torus") and width * len(columns) <= _WIDEST_MAP:
        print(
            "\n" + "\n".join("".join(cells.get((row, column), "·").rjust(width) for column in columns) for row in rows)
        )
    else:
        print("Use -o diagram.html for the picture.")
