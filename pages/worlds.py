"""Choose, edit, upload or download a world, or replay a trajectory."""

from qcore.ui import frame, gallery, grid_editor, options, world_files
from qcore.ui.widgets import view_switch

VIEWS = {
    "gallery": gallery.gallery,
    "editor": grid_editor.editor,
    "files": world_files.files,
    "replay": world_files.replay,
}

with frame.page("worlds") as workspace:
    view = view_switch(workspace, options.WORLDS_VIEW)
    if view != "editor":
        frame.notices(workspace)
    VIEWS[view](workspace)
