"""A visitor's work as texts that the browser keeps, so that a lost connection or a restart costs nothing."""

import json
from collections.abc import Mapping
from typing import Any

from qcore.errors import InputError
from qcore.runs import links, packing
from qcore.screens.base.offered import open_named
from qcore.screens.base.options import OPTIONS, options_about
from qcore.screens.base.undo import Snapshot, UndoList
from qcore.screens.base.workspace import Upload, Workspace


def backup_of(workspace: Workspace, query: str) -> dict[str, str]:
    """Several texts, since each is sent only when it changes."""
    undo_lists = {
        topic: [_written(undo_list.earlier), _written(undo_list.later)]
        for topic, undo_list in workspace.undo_lists.items()
    }
    return {
        "address": f"{workspace.page}?{query}",
        "run": packing.to_query(workspace.run_parameters()),
        "run label": workspace.run_label if workspace.has_work else "",
        "options": packing.to_query(workspace.options),
        "undo": json.dumps(undo_lists),
        "uploads": json.dumps([[each.name, each.label, each.error] for each in workspace.uploads]),
    }


def restore(workspace: Workspace, backup: Mapping[str, str], with_run: bool) -> None:
    """Each part is tried by itself, so that a damaged one does not take the others with it.

    A run that a link is about to replace is not worth replaying: without `with_run`, it waits on the Undo list.
    """
    parts = {"undo": _restore_undo, "options": _restore_options, "uploads": _restore_uploads}
    if with_run:
        parts["run"] = _restore_run
    for name, restore_part in parts.items():
        if name not in backup:
            continue
        try:
            restore_part(workspace, backup[name])
        except InputError as error:
            workspace.complain(f"Part of your earlier work cannot be opened. {error}")
    if not with_run:
        if backup.get("run label"):
            workspace.set_aside(backup["run label"], backup["run"])
        workspace.clear(options_about("world"))


def _restore_run(workspace: Workspace, query: str) -> None:
    workspace.run = links.run_from_parameters(packing.from_query(query), open_named)


def _restore_options(workspace: Workspace, query: str) -> None:
    workspace.set_all({name: text for name, text in packing.from_query(query).items() if name in OPTIONS})


def _restore_undo(workspace: Workspace, text: str) -> None:
    try:
        for topic, (earlier, later) in json.loads(text).items():
            workspace.undo_lists[topic] = UndoList(_read(earlier), _read(later))
    except ValueError, TypeError, AttributeError:
        raise InputError("The Undo list is damaged.") from None


def _restore_uploads(workspace: Workspace, text: str) -> None:
    try:
        workspace.uploads = [_upload(str(name), str(label), str(error)) for name, label, error in json.loads(text)]
    except ValueError, TypeError:
        raise InputError("The list of uploads is damaged.") from None


def _upload(name: str, label: str, error: str) -> Upload:
    if label and packing.stored(label) is None:
        return Upload(name, error="This browser no longer holds it. Upload it again.")
    return Upload(name, packing.unpack(name, label), label, error)


def _written(snapshots: list[Snapshot]) -> list[list[str]]:
    return [[snapshot.label, snapshot.options, snapshot.run_query] for snapshot in snapshots]


def _read(rows: list[Any]) -> list[Snapshot]:
    return [Snapshot(str(label), str(options), str(run_query)) for label, options, run_query in rows]
