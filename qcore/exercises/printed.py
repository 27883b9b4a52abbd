"""An exercise's sheet and its key."""

from dataclasses import replace
from typing import TYPE_CHECKING

from qcore.exercises.blanks import Blank, value_blanks
from qcore.exercises.expressible import QUESTION, Expressibility
from qcore.exercises.paper import Block, Heading, Lines, Paper, Paragraph, Room, Table, decimal
from qcore.exercises.variants import SHORT_PLACES, is_short
from qcore.learning.schedules import HOMEWORK_RATE, RUNNING_MEAN
from qcore.learning.settings import PARAMETERS, takes
from qcore.learning.terms import equation_text
from qcore.runs.assembly import policy_odds
from qcore.runs.explain import method_sentence
from qcore.runs.step import Step
from qcore.runs.worked import rule_text, worked_lines
from qcore.text.numerals import short

if TYPE_CHECKING:
    from qcore.exercises.exercise import Exercise

_MOST_ASKED_EPISODES = 6
_SCHEDULES = {
    RUNNING_MEAN: "α = 1/n at a value's nth update",
    HOMEWORK_RATE: "α = 1/(1 + n) at a value's nth update",
}


def sheet(exercise: "Exercise") -> Paper:
    blocks = [*question_blocks(exercise), _answers(exercise, blank=True)._replace(caption=request(exercise))]
    if exercise.settings.has_features:
        blocks += [Heading(QUESTION), Room(3)]
    return Paper(title_of(exercise), blocks)


def key(exercise: "Exercise") -> Paper:
    blocks: list[Block] = [Paragraph(setting(exercise)), _answers(exercise, blank=False)]
    if exercise.settings.has_features:
        values = [[label, shown(value)] for label, value in exercise.answer(kind="values").items()]
        blocks.append(Table(["Entry", "Value"], values, "The values that the last weights give"))
    if model := exercise.run().seek(exercise.task.ends[-1]).model:
        rows = [
            [each.state, each.action, each.next_state, shown(each.probability), shown(each.reward)] for each in model
        ]
        blocks.append(Table(["s", "a", "s′", "T", "R"], rows, "The model", keys=3))
    for step in exercise.steps:
        episode, number = exercise.task.place_of(step.number)
        if number == 1:
            blocks.append(Heading(f"Episode {episode}"))
        lines = [equation_text(line) for line in worked_lines(step, exercise.form)] or [method_sentence(step)]
        blocks.append(Lines(f"Step {number}: {', '.join(_transition(exercise, step))}", lines))
    if exercise.settings.has_features:
        answer = exercise.expressibility
        blocks += [Heading(QUESTION), Paragraph(f"{answer.verdict}\n{witness_sentence(answer)}".strip())]
    return Paper(f"{title_of(exercise)}: key", blocks)


def title_of(exercise: "Exercise") -> str:
    return f"{exercise.title} (variant {exercise.variant})" if exercise.variant else exercise.title


def question_blocks(exercise: "Exercise") -> list[Block]:
    """All that a student needs to be told, and nothing that follows from it."""
    blocks: list[Block] = [Paragraph(exercise.question)] if exercise.question else []
    blocks += [Paragraph(setting(exercise)), episodes_table(exercise)]
    tables = _actions_table(exercise), _first_values_table(exercise), _features_table(exercise), _policy_table(exercise)
    return [*blocks, *filter(None, tables)]


def request(exercise: "Exercise") -> str:
    what = "weights" if exercise.settings.has_features else "values"
    when = "each episode" if len(asked_episodes(exercise)) > 1 else "the last step"
    return f"Give the {what} after {when}." + ("" if is_short(exercise.task) else f" Round to {SHORT_PLACES} decimals.")


def setting(exercise: "Exercise") -> str:
    """The method with its numbers, where the values start, and the update in symbols."""
    settings, log = exercise.settings, exercise.task.log
    method = settings.learner
    numbers = [f"γ = {decimal(settings.gamma)}"]
    if takes(method, "alpha"):
        rate = settings.rate
        numbers.insert(0, _SCHEDULES[rate] if isinstance(rate, str) else f"α = {decimal(rate)}")
    for name in method.parameters:
        value = getattr(settings, name)
        if name not in ("every_visit", "traces") and value and (name, value) != ("n_step", 1):
            numbers.append(PARAMETERS[name].phrase(value))
    sentences = [f"Use {method.title} with {' and '.join(numbers)}."]
    if settings.lambda_:
        sentences.append(f"Traces are {settings.traces}, and are cleared after each episode.")
    if takes(method, "every_visit"):
        sentences.append("Every visit counts." if settings.every_visit else "Only an episode's first visit counts.")
    if settings.alpha_decay < 1:
        sentences.append(f"After each episode, α is multiplied by {decimal(settings.alpha_decay)}.")
    if not settings.why_idle("strategy", log):
        sentences.append(f"The chances of the next actions are those of this strategy: {settings.exploration}.")
        if settings.epsilon_decay < 1:
            sentences.append(f"After each episode, ε is multiplied by {decimal(settings.epsilon_decay)}.")
    sentences.append(_start(exercise))
    if common := _common_actions(exercise):
        sentences.append(f"The actions are {', '.join(common)}.")
    return "\n".join(filter(None, [" ".join(sentences), _rule(exercise)]))


def episodes_table(exercise: "Exercise") -> Table:
    steps, log = exercise.steps, exercise.task.log
    header = ["Episode", "Step", "s", *(["a"] if log.names_actions else []), "s′", "r"]
    rows = [[*map(str, exercise.task.place_of(step.number)), *_transition(exercise, step)] for step in steps]
    # What cannot be read off the rows themselves.
    extras = {"Then": [_sequel(exercise, step) for step in steps]}
    if exercise.settings.learner.draws:
        extras["Drawn"] = [_drawn(step) for step in steps]
    for name, cells in extras.items():
        if any(cells):
            header.append(name)
            rows = [[*row, cell or "–"] for row, cell in zip(rows, cells, strict=True)]
    return Table(header, rows, "The episodes", keys=2)


def witness_sentence(answer: Expressibility) -> str:
    if answer.witness is None:
        return ""
    used = [f"w{number} = {short(weight, 6)}" for number, weight in enumerate(answer.witness) if weight]
    rest = ", and 0 for the rest" if len(used) < len(answer.witness) else ""
    return f"Weights that do it: {', '.join(used)}{rest}." if used else "Any weights do it."


def shown(value: float) -> str:
    """Exact if that is short, and otherwise marked as rounded."""
    return decimal(value) if decimal(value) == decimal(value, 8) else f"≈ {decimal(value, 6)}"


def asked_episodes(exercise: "Exercise") -> list[int]:
    count = len(exercise.task.ends)
    return list(range(1, count + 1)) if count <= _MOST_ASKED_EPISODES else [count]


def _answers(exercise: "Exercise", blank: bool) -> Table:
    episodes, features, rows = asked_episodes(exercise), exercise.task.features, []
    for each in exercise.blanks().orders[0]:
        label = f"{each.label} ({features.names[each.column]})" if features else each.label
        rows.append([label, *("" if blank else shown(each.value_in(exercise.task.after(n))) for n in episodes)])
    return Table(["After", *(f"episode {number}" for number in episodes)], rows)


def _transition(exercise: "Exercise", step: Step) -> list[str]:
    action = [step.action] if exercise.task.log.names_actions else []
    return [step.state, *action, step.next_state, decimal(step.reward)]


def _sequel(exercise: "Exercise", step: Step) -> str:
    if step.terminal:
        return "end"
    if step.number not in exercise.task.ends:
        return ""
    return f"breaks off; a′ is {step.next_action}" if step.next_action else "breaks off"


def _drawn(step: Step) -> str:
    """Nobody could work a method that draws at random without being told the draws."""
    drawn = [update.entry for update in step.updates if update.kind == "imagined"]
    for update in step.updates:
        if update.kind.startswith("table"):
            may_tie = update.next_action and len(step.next_options) > 1
            drawn.append(f"{update.kind}; a′ is {update.next_action}" if may_tie else update.kind)
    return "; ".join(drawn)


def _start(exercise: "Exercise") -> str:
    settings = exercise.settings
    if settings.has_features:
        first = ", ".join(map(decimal, settings.weights)) if any(settings.weights) else "0"
        return f"The weights start at {first} and carry over."
    if isinstance(settings.q0, str):
        return "The values start as in the table of first values, and otherwise at 0. They carry over."
    ends = " An end is worth 0." if settings.q0 else ""
    return f"Every value starts at {decimal(settings.q0)} and carries over.{ends}"


def _rule(exercise: "Exercise") -> str:
    settings = exercise.settings
    updates = [step.updates[0] for step in exercise.steps if step.updates]
    if not updates:
        return ""
    if isinstance(settings.rate, str) and takes(settings.learner, "alpha"):
        settings = replace(settings, alpha=0.5)  # any constant: the schedule has been stated in words
    return rule_text(max(updates, key=lambda update: (not update.terminal, update.span)), settings, exercise.form)


def _common_actions(exercise: "Exercise") -> tuple[str, ...]:
    """Those of every state that is not an end or an exit, if they are all the same."""
    log = exercise.task.log
    kinds = {actions for actions in log.actions if actions and actions != ("exit",)}
    return kinds.pop() if len(kinds) == 1 and log.names_actions and exercise.settings.learner.learns == "Q" else ()


def _actions_table(exercise: "Exercise") -> Table | None:
    log = exercise.task.log
    if _common_actions(exercise) or not log.names_actions or exercise.settings.learner.learns == "V":
        return None
    states: dict[tuple[str, ...], list[str]] = {}
    for state, actions in zip(log.states, log.actions, strict=True):
        if actions:
            states.setdefault(actions, []).append(state)
    rows = [[", ".join(names), ", ".join(actions)] for actions, names in states.items()]
    return Table(["In", "The actions are"], rows)


def _entries(exercise: "Exercise") -> list[Blank]:
    return value_blanks(exercise.task.log, exercise.settings.learner.learns)


def _first_values_table(exercise: "Exercise") -> Table | None:
    if not isinstance(exercise.settings.q0, str):
        return None
    first = exercise.run().values
    rows = [
        [label, decimal(first[state, column])] for label, state, column in _entries(exercise) if first[state, column]
    ]
    return Table(["Entry", "Value"], rows, "First values") if rows else None


def _features_table(exercise: "Exercise") -> Table | None:
    features = exercise.task.features
    if features is None or exercise.settings.features == "one-hot":
        return None
    rows = []
    for label, state, column in _entries(exercise):
        amounts = dict(features.active(state, column))
        rows.append([f"f{label[1:]}", *(_amount(amounts.get(place, 0.0)) for place in range(len(features.names)))])
    return Table(["Weight", *(f"w{place}: {name}" for place, name in enumerate(features.names))], rows, "The features")


def _amount(value: float) -> str:
    """A third is written as one, so that the sheet's numbers give the key's."""
    for parts in range(2, 200):
        if decimal(value) != decimal(value, 6) and abs(value * parts - round(value * parts)) < 1e-12:
            return f"{decimal(round(value * parts))}/{parts}"
    return decimal(value)


def _policy_table(exercise: "Exercise") -> Table | None:
    log, settings = exercise.task.log, exercise.settings
    if settings.strategy != "policy" or settings.policy == "random" or settings.why_idle("strategy", log):
        return None
    odds = policy_odds(log, settings)
    rows = [[f"P{label[1:]}", _amount(odds[s, a] / odds[s].sum())] for label, s, a in _entries(exercise) if odds[s, a]]
    return Table(["Action", "Chance"], rows, "The policy")
