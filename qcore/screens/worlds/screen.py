"""The Worlds screen."""

from qcore.screens.base import addresses
from qcore.screens.base.options import names_of
from qcore.screens.base.screen import Screen
from qcore.screens.base.workspace import Workspace
from qcore.screens.parts.tabs import tabbed
from qcore.screens.worlds import editor, files, gallery, options, replay

_VIEWS = {"gallery": gallery.view, "editor": editor.view, "files": files.view, "replay": replay.view}


def _sidebar(workspace: Workspace) -> object:
    return editor.sidebar(workspace) if workspace.get(options.TAB) == "editor" else None


def _link(workspace: Workspace) -> list[str]:
    tab = workspace.get(options.TAB)
    names = [options.TAB.name]
    if tab == "editor":
        names += names_of(*options.EDITOR)
    if tab == "replay":
        names += names_of(*options.REPLAY)
    if tab == "files" or (tab == "replay" and workspace.get(options.REPLAY_HERE)):
        names += addresses.WORLD_ONLY
    return names


WORLDS = Screen(
    name=options.PAGE,
    title="Worlds",
    view=tabbed(options.TAB, _VIEWS),
    sidebar=_sidebar,
    actions=gallery.ACTIONS | editor.ACTIONS | files.ACTIONS | replay.ACTIONS,
    link=_link,
)
