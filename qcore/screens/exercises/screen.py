"""The Exercises screen."""

from typing import Any

from qcore.screens.base.options import Option, names_of
from qcore.screens.base.screen import Figures, Screen, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.exercises import checker, features, hand_out, offered, options, programs, question, watch
from qcore.screens.exercises.sidebar import sidebar
from qcore.screens.exercises.timeline import ExerciseTimeline
from qcore.screens.parts import answers, player
from qcore.screens.parts.tabs import tabbed
from qcore.text.markup import tag

_FOR_TEACHERS = tabbed(
    options.TAB,
    {
        "watch": watch.view,
        "check": checker.view,
        "features": features.view,
        "hand-out": hand_out.view,
        "programs": programs.view,
    },
)
_OPTIONS_OF_TAB: dict[str, tuple[Option[Any], ...]] = {
    "watch": (options.MOMENT, options.HEATMAPS),
    "check": (options.ANSWERS,),
    "features": (options.FIRST_SHOWN_STATE,),
}


def _view(workspace: Workspace, figures: Figures) -> View:
    if not workspace.get(options.FOR_STUDENTS):
        return _FOR_TEACHERS(workspace, figures)
    view = checker.for_students(workspace, figures)
    chooser = offered.chooser(workspace)
    return view._replace(main=[chooser and tag("div.toolbar", chooser), view.main])


def _link(workspace: Workspace) -> list[str]:
    tab = "check" if workspace.get(options.FOR_STUDENTS) else workspace.get(options.TAB)
    return names_of(options.FOR_STUDENTS, options.TAB, *options.TEXTS.values(), *_OPTIONS_OF_TAB.get(tab, ()))


EXERCISES = Screen(
    name=options.PAGE,
    title="Exercises",
    view=_view,
    sidebar=sidebar,
    actions={
        **player.actions(ExerciseTimeline),
        **answers.actions(options.ANSWERS),
        **question.ACTIONS,
        **features.ACTIONS,
        **hand_out.ACTIONS,
        **offered.ACTIONS,
        **programs.ACTIONS,
    },
    link=_link,
)
