"""A learner's step as Step through and Compare write it."""

from dataclasses import replace

from qcore.learning.terms import Term
from qcore.learning.update import Update
from qcore.runs.step import Step
from qcore.text.letters import action_label, spelt_out, state_label
from qcore.text.markup import tag


def move_title(step: Step) -> list[object]:
    kind = "action " if action_label(step.action) != step.action else ""
    return ["In state ", tag("b", step.state), f" it took {kind}", tag("b", step.action)]


def lettered(update: Update) -> Update:
    """For its equation, where a state's number would stand beside values."""
    return replace(
        update,
        state=state_label(update.state),
        action=update.action and action_label(update.action),
        next_state=state_label(update.next_state),
        next_action=update.next_action and action_label(update.next_action),
        parts=tuple(part._replace(state=state_label(part.state)) for part in update.parts),
    )


def with_letters_explained(terms: list[Term], update: Update) -> list[Term]:
    caption = spelt_out(update.state, update.action)
    return [term._replace(caption=caption) if term.role == "entry" else term for term in terms]
