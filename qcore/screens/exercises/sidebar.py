"""The Exercises screen's sidebar. It is drawn from the texts alone, so it works while the exercise is in error."""

from collections.abc import Mapping
from typing import Any

from qcore.exercises.texts import SETTING_KEYS
from qcore.learning.parameters import Choice, Switch
from qcore.learning.settings import FEATURE_SETS, TABLE, takes
from qcore.screens.base.workspace import Workspace
from qcore.screens.exercises import offered, options, question
from qcore.screens.exercises.question import OWN_TABLE
from qcore.screens.parts import fields
from qcore.screens.parts.world_list import world_choice
from qcore.text.files import SHEET_SUFFIXES
from qcore.text.markup import Markup

_ABOUT = {
    "episodes": "Paste them as the exam prints them: a row for each step, with lines such as Episode 2 between.",
    "alpha": "A constant, or 1/n for the running mean, or 1/(1+n).",
    "actions": "Such as left, right. Every state then has them all, and untried ones count in each max.",
    "q0": "One number for every entry. For a table, see More settings.",
    "columns": "Their order where there is no header, such as s,a,r,s'.",
}
_PLACEHOLDERS = {"actions": "those shown", "q0": "0", "weights": "all 0", "gamma": "default", "alpha": "default"}
_MAIN = ("method", "alpha", "gamma", "q0", "features", "weights")


def sidebar(workspace: Workspace) -> object:
    if workspace.get(options.FOR_STUDENTS):
        return None
    texts, marks_programs = question.texts_of(workspace), workspace.get(options.TAB) == "programs"
    method = question.method_of(texts)
    has_features = texts.get("features", TABLE) != TABLE

    def field(key: str, is_wanted: bool = True, **attributes: Any) -> Markup | None:
        """Whatever has a value is shown, so that it can be taken away."""
        is_taken = key not in SETTING_KEYS or takes(method, SETTING_KEYS[key].name)
        return _field(workspace, texts, key, **attributes) if key in texts or (is_wanted and is_taken) else None

    own = [key for key, each in SETTING_KEYS.items() if each.group == "method"]
    wanted = {"alpha_decay", *(("seed",) if method.draws else ())}
    wanted |= {"strategy", "epsilon", "k"} if method.reads_chances else set()
    others = [field(key, key in wanted) for key in SETTING_KEYS if key not in (*_MAIN, *own)]
    is_plain = method.name == "q-learning"
    own_fields = [field(key, key != "traces" or "lambda" in texts) for key in own]
    world = _world_field(workspace, texts)
    return [
        offered.chooser(workspace),
        world if marks_programs else field("episodes", lines=9),
        field("method"),
        fields.side_by_side(field("alpha"), field("gamma")),
        not is_plain and own_fields,
        fields.side_by_side(field("actions", "world" not in texts), field("q0", not has_features)),
        field("features"),
        field("weights", has_features),
        fields.section(
            "More settings",
            not has_features and _first_values_table(workspace, texts, method.learns),
            not marks_programs and world,
            field("columns"),
            is_plain and own_fields,
            others,
        ),
        not marks_programs and fields.upload("open-exercise", "Open an exercise or a log", (".toml", *SHEET_SUFFIXES)),
    ]


def _field(workspace: Workspace, texts: Mapping[str, str], key: str, **attributes: Any) -> Markup:
    parameter, act, label = SETTING_KEYS.get(key), f"edit:{key}", options.TEXTS[key].label
    text, about = texts.get(key, ""), _ABOUT.get(key, "")
    if parameter is not None and "\n" in text:
        text = OWN_TABLE
    if key == "features":
        chosen = text or TABLE
        return fields.choice(
            "choose-features", label, _with(FEATURE_SETS | {OWN_TABLE: "My own table"}, chosen), chosen
        )
    if parameter and isinstance(parameter.kind, Choice):
        usual = {"method": "q-learning", "traces": "accumulating"}.get(key, "")
        titles = parameter.kind.titles if usual else {"": "The default", **parameter.kind.titles}
        return fields.choice(act, label, _with(titles, text or usual), text or usual)
    if parameter and isinstance(parameter.kind, Switch):
        return fields.switch(act, label, text.lower() in ("1", "true"))
    placeholder = _PLACEHOLDERS.get(key) or (parameter and parameter.format(parameter.usual)) or None
    return fields.text(workspace, act, label, text, about, placeholder=placeholder, **attributes)


def _with(titles: Mapping[str, str], chosen: str) -> dict[str, str]:
    """A file or a link may spell a choice its own way."""
    return {**titles, chosen: titles.get(chosen, chosen)}


def _world_field(workspace: Workspace, texts: Mapping[str, str]) -> Markup:
    current, chosen = workspace.run.world, texts.get("world", "")
    about = "Where the episodes took place. For a world of your own, open it on the Worlds page first."
    return world_choice("choose-world", chosen, ["", *([current.name] if current.has_model else [])], about)


def _first_values_table(workspace: Workspace, texts: Mapping[str, str], learns: str) -> list[Markup]:
    text = texts.get("q0", "")
    example = "state,action,q\nhall,east,3" if learns == "Q" else "state,v\nhall,3"
    label = "First values as a table"
    return [
        fields.text(workspace, "type-table:q0", label, text if "\n" in text else "", lines=4, placeholder=example),
        fields.upload("upload-table:q0", "First values from a file", SHEET_SUFFIXES),
    ]
