"""Experiments' answers as one offline page: all six homework questions, or any others."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from qcore.diagram import infer_diagram
from qcore.diagram.explore import wander
from qcore.experiments.answer import Answer
from qcore.experiments.homework import QUESTIONS
from qcore.experiments.question import Lists, Question, list_text
from qcore.figures import diagram_files
from qcore.figures.diagram import diagram_figure
from qcore.figures.export import embedded, plotting_script
from qcore.figures.plots import plot_figure
from qcore.runs.batch import Effort
from qcore.runs.run import Run
from qcore.text.files import naming
from qcore.text.markup import document, table, tag
from qcore.text.numerals import counted
from qcore.worlds.world import World


def homework_report(
    world: World,
    runs: int,
    seed: int,
    max_steps: int | None = None,
    effort: Effort | None = None,
    values: Mapping[str, Lists] | None = None,
) -> str:
    """`values` replace the questions' default lists, by the question's key."""
    effort, values = effort or Effort(), values or {}
    sections: list[object] = []
    for number, (key, question) in enumerate(QUESTIONS.items()):
        lists = {**question.defaults, **values.get(key, {})}
        # Each has the whole limit on steps, as it does when it is asked alone.
        share = replace(effort.share(number, len(QUESTIONS)), most_steps=effort.most_steps)
        with naming(f"The question “{question.title}”"):
            answer = question.answer(world, runs, seed, max_steps, share, **lists)
        sections += _answer_section(question, answer, lists)
        if key == "d3":
            sections += [
                tag("h2", "Deterministic 4. What does the state diagram look like?"),
                _diagram_section(world, seed),
            ]
    return document(f"Q-learning experiments in {world.name}", sections, plotting_script())


def answers_report(answers: Sequence[tuple[Question, Answer, Lists]]) -> str:
    return document("Experiments", [_answer_section(*each) for each in answers], plotting_script())


def _answer_section(question: Question, answer: Answer, lists: Lists) -> list[object]:
    values = "; ".join(f"{name} = {list_text(name, each)}" for name, each in lists.items())
    charts = tag("div", [embedded(plot_figure(plot)) for plot in answer.plots], style="display:flex;flex-wrap:wrap")
    results = bool(answer.plots) and [
        charts,
        table(answer.table.header, answer.table.texts()),
        tag("p", tag("small", f"{values}. {answer.method}")),
    ]
    why = answer.why and tag("p", "Why: ", answer.why)
    return [tag("h2", question.text), tag("p.finding", answer.finding), why, results]


def _diagram_section(world: World, seed: int) -> list[object]:
    run = Run(world, strategy="random", seed=seed, deterministic=not world.is_random)
    diagram = infer_diagram(wander(run))
    method = f"Inferred from {counted(run.steps, 'step')} of random exploration with seed {seed}. {diagram_files.KEY}"
    return [
        tag("p.finding", diagram_files.sentence(diagram)),
        embedded(diagram_figure(diagram)),
        tag("p", tag("small", method)),
    ]
