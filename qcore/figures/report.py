"""Experiments' answers as charts, and all six homework questions as one offline page."""

from typing import Any

from qcore.batch import Effort
from qcore.diagram import infer_diagram
from qcore.diagram.explore import wander
from qcore.experiments.answer import Answer, Plot
from qcore.experiments.homework import QUESTIONS
from qcore.figures import diagram_files
from qcore.figures.charts import Series, line_chart
from qcore.figures.diagram import diagram_figure
from qcore.figures.drawing import Figure
from qcore.figures.export import embedded, plotting_script
from qcore.markup import document, table, tag
from qcore.numerals import counted, format_many, short
from qcore.run import Run
from qcore.worlds.world import World

_LABELLED_TICKS = 9


def plot_figure(plot: Plot) -> Figure:
    series = [Series(name, plot.x, line.mean, line.margin) for name, line in plot.lines.items()]
    if plot.reference:
        series.append(Series(plot.reference[0], [plot.x[0], plot.x[-1]], [plot.reference[1]] * 2, reference=True))
    x_axis: dict[str, Any] = {}
    if plot.log_x and len(plot.x) <= _LABELLED_TICKS:
        # Evenly spaced, since values of k crowd towards 1 even on a logarithmic axis.
        series = [Series(each.name, list(range(len(plot.x))), each.y, each.margin) for each in series]
        x_axis = {"tickvals": list(range(len(plot.x))), "ticktext": list(map(short, plot.x)), "zeroline": False}
    elif plot.log_x:
        x_axis = {"type": "log"}
    return line_chart(series, plot.x_title, plot.y_title, x_axis=x_axis)


def homework_report(
    world: World, runs: int, seed: int, max_steps: int | None = None, effort: Effort | None = None
) -> str:
    sections: list[object] = []
    for number, (key, question) in enumerate(QUESTIONS.items()):
        answer = question.answer(world, runs, seed, max_steps, (effort or Effort()).share(number, len(QUESTIONS)))
        values = "; ".join(f"{name} = {format_many(each)}" for name, each in question.defaults.items())
        sections += [tag("h2", question.text), _answer_section(answer, values)]
        if key == "d3":
            sections += [
                tag("h2", "Deterministic 4. What does the state diagram look like?"),
                _diagram_section(world, seed),
            ]
    return document(f"Q-learning experiments in {world.name}", sections, plotting_script())


def _answer_section(answer: Answer, values: str) -> list[object]:
    charts = tag("div", [embedded(plot_figure(plot)) for plot in answer.plots], style="display:flex;flex-wrap:wrap")
    results = bool(answer.plots) and [
        charts,
        table(answer.table.header, answer.table.texts()),
        tag("p", tag("small", f"{values}. {answer.method}")),
    ]
    return [tag("p.finding", answer.finding), answer.why and tag("p", "Why: ", answer.why), results]


def _diagram_section(world: World, seed: int) -> list[object]:
    run = Run(world, strategy="random", seed=seed, deterministic=not world.is_random)
    diagram = infer_diagram(wander(run))
    method = f"Inferred from {counted(run.steps, 'step')} of random exploration with seed {seed}. {diagram_files.KEY}"
    return [
        tag("p.finding", diagram_files.sentence(diagram)),
        embedded(diagram_figure(diagram)),
        tag("p", tag("small", method)),
    ]
