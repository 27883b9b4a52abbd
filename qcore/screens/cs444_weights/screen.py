"""The CS444 weights screen."""

from typing import Any

from qcore.screens.base.options import Option, names_of
from qcore.screens.base.screen import Figures, Screen, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.cs444_weights import checker, feature_table, options, policy, setup, training, watch
from qcore.screens.parts import answers, player
from qcore.screens.parts.tabs import tabbed

_VIEWS = {
    "watch": watch.view,
    "check": checker.view,
    "policy": policy.view,
    "train": training.view,
    "features": feature_table.view,
}
_OPTIONS_OF_TAB: dict[str, tuple[Option[Any], ...]] = {
    "watch": (options.MOMENT, options.DRIVING),
    "check": (options.ANSWERS,),
    "policy": (),
    "train": options.TRAINING,
    "features": (options.FIRST_SHOWN_CELL,),
}


def _view(workspace: Workspace, figures: Figures) -> View:
    viewer = checker.for_students if workspace.get(options.FOR_STUDENTS) else tabbed(options.TAB, _VIEWS)
    return viewer(workspace, figures)


def _link(workspace: Workspace) -> list[str]:
    own: tuple[Option[Any], ...] = (options.TAB, *_OPTIONS_OF_TAB[workspace.get(options.TAB)])
    if workspace.get(options.FOR_STUDENTS):
        own = (options.ANSWERS,)
    return names_of(options.FOR_STUDENTS, *setup.question_options(workspace), *own)


CS444_WEIGHTS = Screen(
    name=options.PAGE,
    title="CS444 weights",
    view=_view,
    sidebar=lambda workspace: not workspace.get(options.FOR_STUDENTS) and setup.sidebar(workspace),
    actions={
        **player.actions(watch.TrialsTimeline),
        **setup.ACTIONS,
        **feature_table.ACTIONS,
        **training.ACTIONS,
        "drive": watch.drive,
        "take-back": watch.take_back,
        **answers.actions(options.ANSWERS),
    },
    link=_link,
)
