"""The control for any setting, and the reading of its events. Both follow from the declarations in `PARAMETERS`."""

from collections.abc import Callable
from typing import Any

from qcore.errors import InputError
from qcore.learning.parameters import Choice, Number, NumberOrWord, Parameter, Switch, TableOrName, Whole
from qcore.learning.settings import STRATEGIES, Settings, new_seed, parameter_named
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Notice, Workspace
from qcore.screens.parts import controls, fields
from qcore.screens.parts.fields import Steps
from qcore.text.files import SHEET_SUFFIXES, naming
from qcore.text.markup import Markup
from qcore.text.numerals import counted
from qcore.text.sheet import read_sheet

_OWN_TABLE, _OWN_RULE, _NEW_SEED, _FILE = "own table", "own rule", "new", "file"
_PLAIN_STRATEGIES = {
    "max-first": "Always the best (max-first)",
    "weighted": "Favour the best (weighted)",
    "epsilon-greedy": "Mostly the best (ε-greedy)",
    "ucb": "Best or least tried (UCB)",
}


def field(workspace: Workspace, verb: str, settings: Settings, parameter: Parameter) -> Markup:
    kind = parameter.kind
    value = getattr(settings, parameter.name)
    act, label = f"{verb}:{parameter.name}", parameter.label
    about = f"{parameter.about[:1].upper()}{parameter.about[1:]}." if parameter.about[:1].isascii() else parameter.about

    if parameter.name == "deterministic":
        return fields.switch(act, "Non-deterministic", not value, "Moves may go astray, and α falls with visits.")
    if parameter.name == "seed":
        return fields.text(workspace, act, label, str(value), about) + controls.button("New seed", act, value=_NEW_SEED)
    if parameter.name == "alpha":
        usual = "1: overwrite (equation 2)" if settings.rate == 1 else parameter.format(settings.rate)
        return fields.text(workspace, act, label, parameter.format(value), about, placeholder=usual)

    if parameter.name == "strategy":
        return fields.choice(act, label, STRATEGIES | _PLAIN_STRATEGIES, value, about)

    if isinstance(kind, Switch):
        return fields.switch(act, label, value, about)
    if isinstance(kind, Choice):
        # In a notebook, the method may be a function of the user's own.
        chosen = value if isinstance(value, str) else _OWN_RULE
        return fields.choice(act, label, {**kind.titles, chosen: kind.title(value)}, chosen, about)
    if isinstance(kind, TableOrName):
        return _table_field(workspace, act, parameter, value, about)
    if isinstance(kind, Whole):
        return fields.number(workspace, act, label, value, Steps(1, kind.low, kind.high), about)
    if isinstance(kind, Number) and not isinstance(kind, NumberOrWord):
        lowest = min(value, kind.low + kind.step) if kind.above else kind.low
        return fields.number(workspace, act, label, value, Steps(kind.step, lowest, kind.high), about)
    return fields.text(workspace, act, label, parameter.format(value), about)


def _table_field(workspace: Workspace, act: str, parameter: Parameter, value: Any, about: str) -> Markup:
    kind = parameter.kind
    assert isinstance(kind, TableOrName)
    text = _OWN_TABLE if kind.is_table(value) else parameter.format(value)
    about += f" A table has the columns {kind.columns}."
    if kind.takes_number:
        chooser = fields.text(workspace, act, parameter.label, text, about)
    else:
        titles = {**kind.titles, text: kind.title(value)}
        chooser = fields.choice(act, parameter.label, titles, text, about)
    return chooser + fields.upload(f"{act}:{_FILE}", f"{parameter.label} from a file", SHEET_SUFFIXES)


def action(change: Callable[..., object]) -> Action:
    """For the fields' verb. It calls `change(workspace, name=value)`; an emptied box gives None, for the default."""

    def act(workspace: Workspace, event: Event) -> None:
        name, _, source = event.subject.partition(":")
        parameter = parameter_named(name)
        if not parameter.is_offered:
            raise InputError(f"{parameter.key} cannot be set.")
        if source == _FILE:
            text = event.file_text().rstrip("\n") + "\n"
            with naming(event.value):
                change(workspace, **{parameter.name: parameter.parse(text)})
            say_what_was_read(workspace, event.value, text, parameter.label)
        elif event.value not in (_OWN_TABLE, _OWN_RULE):
            change(workspace, **{parameter.name: _typed_value(parameter, event.value)})

    return act


def say_what_was_read(workspace: Workspace, file_name: str, table: str, label: str) -> None:
    """For a table by state that has just been taken in. What that led to is still said, with its Undo."""
    rows = len(read_sheet(table, ("state",), ("action",), others=True).lines)
    outcome = workspace.notice or Notice("")
    text = f"Read {file_name}: {label.lower()}, in {counted(rows, 'row')}. {outcome.text}"
    workspace.say(text.strip(), outcome.undo_topic)


def _typed_value(parameter: Parameter, text: str) -> Any:
    if parameter.name == "deterministic":
        return text != "1"  # its switch asks the opposite
    if parameter.name == "seed" and text == _NEW_SEED:
        return new_seed()
    return parameter.kind.checked(parameter.parse(text, parameter.label), parameter.label) if text.strip() else None
