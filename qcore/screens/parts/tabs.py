"""A screen with several views, of which only the chosen one is worked out."""

from collections.abc import Callable, Mapping

from qcore.errors import InputError
from qcore.screens.base.options import Choice
from qcore.screens.base.screen import Figures, View
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts import controls, notices

type Viewer = Callable[[Workspace, Figures], View]


def tabbed(option: Choice, views: Mapping[str, Viewer]) -> Viewer:
    """The tabs stay when a view fails, since another may be where to mend it."""

    def view(workspace: Workspace, figures: Figures) -> View:
        try:
            chosen = views[workspace.get(option)](workspace, figures)
        except InputError as error:
            chosen = notices.failed_view(workspace, error)
        return chosen._replace(main=[controls.tabs(workspace, option), chosen.main])

    return view
