"""Dyna-Q in the maze, with more and less planning."""

from qcore.experiments import reasons
from qcore.experiments.answer import Answer, Plot, answer_from, curves, summary_table
from qcore.experiments.question import Question, Setup
from qcore.experiments.statistics import compare
from qcore.experiments.sweep import epochs_at, lately, middles, since
from qcore.text.numerals import counted

_WHY = (
    "Only the goal pays, so without planning each episode carries its value just one step further back. "
    "Planning replays remembered steps, which carries it along many of them in a single episode."
)
_NEARLY = 2  # times the shortest way
_CEILING = 800


def _maze(setup: Setup) -> Answer:
    world, epochs, amounts = setup.world, setup.one("epochs"), sorted(set(setup.values["planning"]))
    found = setup.learners(method="dyna-q", planning=amounts, **setup.ones("alpha", "epsilon", "gamma"))
    learners = {counted(each.planning or 0, "planning update"): each for each in found.values()}
    span = max(1, epochs // 5)
    batches = setup.follow(learners, 200, [1, max(1, epochs - span)])
    lines, shortest = curves(batches, lately("steps")), reasons.fewest_steps(world)
    marks = next(iter(batches.values())).marks
    # The first episode is a blind search, which can take thousands of steps.
    highest = max(float(line.mean.max()) for line in lines.values())
    ceiling = max(_CEILING, *(round(1.5 * float(line.mean[-1]), -2) for line in lines.values()))
    y_range = (0, ceiling) if highest > ceiling else None
    plot = Plot(
        "Episode", "Steps per episode", middles(marks), lines, reference=("Shortest way", shortest), y_range=y_range
    )

    parts = []
    for name, line in lines.items():
        is_short = line.mean < _NEARLY * shortest
        when = f"in {epochs_at(marks, int(is_short.argmax()))}" if is_short.any() else "never"
        parts.append(f"{when} with {name}")
    finding = f"The shortest way takes {shortest} steps. The mean episode first takes fewer than {_NEARLY * shortest} "
    finding += "; ".join(parts) + "."
    totals = {name: batch.steps[:, -1] for name, batch in batches.items()}
    names = list(totals)
    least, most = names[0], names[-1]
    helps = compare(totals[most], totals[least]) < 0
    if len(totals) > 1:
        finding += " The most planning takes " + ("significantly" if helps else "not significantly")
        finding += " fewer real steps than the least."
    columns = {
        "Steps in the first episode": {name: batch.steps[:, 0] for name, batch in batches.items()},
        f"Steps per episode, last {span:,}": {
            name: since(each, "steps", epochs - span) for name, each in batches.items()
        },
        "Steps in all": totals,
    }
    why = _WHY if helps and amounts[0] == 0 and setup.one("gamma") > 0 else ""
    return answer_from(world, batches, [plot], summary_table(columns), finding, why)


MAZE = Question(
    "Dyna maze",
    "Figure 8.2. How much sooner does Dyna-Q solve a maze if it also learns from remembered steps?",
    {"epochs": [50], "planning": [0, 5, 50], "alpha": [0.1], "epsilon": [0.1], "gamma": [0.95]},
    _maze,
    own_world="maze",
    runs=10,
)
