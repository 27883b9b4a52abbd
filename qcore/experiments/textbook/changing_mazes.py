"""Dyna-Q against Dyna-Q+ in two mazes whose walls change while they learn."""

from qcore.experiments import reasons
from qcore.experiments.answer import Answer, Plot, answer_from, curves, interval, summary_table
from qcore.experiments.question import Lists, Question, Setup
from qcore.experiments.statistics import compare, estimate
from qcore.experiments.sweep import since
from qcore.text.numerals import counted, percent

_BONUS = "Dyna-Q+ plans as if long untried actions paid a bonus, so it goes back to them, and finds the new gap."
_WHY_BLOCKED = "Dyna-Q's model still has a wall where the new gap is, and only a chance step can correct that. "
_WHY_OPENED = "Dyna-Q's old way still works, and its model says that there is no other, so it has no reason to look. "
_VERDICTS = {0: "the difference is not significant", 1: "Dyna-Q+ earns more", -1: "Dyna-Q earns more"}


def _changing_maze(setup: Setup) -> Answer:
    world, steps = setup.world, setup.one("steps")
    [(change, later)] = world.changes
    given = setup.ones("planning", "kappa", "alpha", "epsilon", "gamma")
    late = steps - max(1, steps // 6)
    batches = setup.follow(setup.learners(method=["dyna-q", "dyna-q-plus"], **given), 200, [0, change, late])
    totals = {name: batch.reward[:, -1] for name, batch in batches.items()}
    paces = {name: since(batch, "reward", late) for name, batch in batches.items()}
    order = compare(totals["Dyna-Q+"], totals["Dyna-Q"])
    finding = (
        f"By step {steps:,}, Dyna-Q has earned {interval(estimate(totals['Dyna-Q']))} and Dyna-Q+ "
        f"{interval(estimate(totals['Dyna-Q+']))}: {_VERDICTS[order]}."
    )
    columns = {f"Reward by step {steps:,}": totals}
    columns[f"Reward per step, last {steps - late:,}"] = paces
    why = ""
    if late < change:
        finding += f" That is too soon to judge the change, which comes after {counted(change, 'step')}."
    else:
        before, after = reasons.fewest_steps(world), reasons.fewest_steps(later)
        # Each arrival pays 1. If the old way is still open, only a pace that it cannot give shows the new one.
        most_by_old_way = 1 + (steps - late) // before if after < before else 1
        found = {name: 100.0 * ((pace * (steps - late)).round() > most_by_old_way) for name, pace in paces.items()}
        doing = "outpaces the old way" if after < before else "is getting to the goal again"
        finding += (
            f" The shortest way goes from {before} steps to {after}. In the end, Dyna-Q {doing} in "
            f"{percent(found['Dyna-Q'].mean() / 100)} of runs, and Dyna-Q+ in {percent(found['Dyna-Q+'].mean() / 100)}."
        )
        columns[f"% in which it {doing}"] = found
        if given["kappa"] > 0 and given["planning"] > 0 and compare(found["Dyna-Q+"], found["Dyna-Q"]) > 0:
            why = (_WHY_OPENED if after < before else _WHY_BLOCKED) + _BONUS
    lines, marks = curves(batches, lambda batch: batch.reward), batches["Dyna-Q"].marks.tolist()
    plot = Plot("Steps", "Total reward", marks, lines, event=("The wall changes", change) if change < steps else None)
    return answer_from(world, batches, [plot], summary_table(columns), finding, why, by_steps=True)


_SHARED: Lists = {"alpha": [1], "epsilon": [0.1], "gamma": [0.95]}

BLOCKING = Question(
    "Blocking",
    "Figure 8.4. The gap in the wall moves to the far side. Which recovers sooner: Dyna-Q or Dyna-Q+?",
    {"steps": [3000], "planning": [10], "kappa": [0.0001], **_SHARED},
    _changing_maze,
    own_world="blocking",
    runs=20,
)
SHORTCUT = Question(
    "Shortcut",
    "Figure 8.5. A shorter way opens, and the old one stays. Does Dyna-Q notice? Does Dyna-Q+?",
    {"steps": [6000], "planning": [50], "kappa": [0.001], **_SHARED},
    _changing_maze,
    own_world="shortcut",
    runs=5,
)
