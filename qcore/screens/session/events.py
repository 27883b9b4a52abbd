"""Hands an event to the action that answers it."""

import base64
from collections.abc import Mapping
from typing import Any

from qcore import limits
from qcore.errors import InputError
from qcore.screens.base.screen import Event, Screen
from qcore.screens.base.workspace import Refusal, Workspace
from qcore.screens.parts import controls, notices, saving

_SHARED_ACTIONS = controls.ACTIONS | notices.ACTIONS


def handle(workspace: Workspace, screen: Screen, sent: Mapping[str, Any]) -> None:
    """`sent` is the event as the browser wrote it. Bad input becomes a notice, and stays in its box."""
    event = Event(str(sent["act"]), str(sent.get("value", "")))
    typed = bool(sent.get("typed"))
    action = screen.actions.get(event.verb) or _SHARED_ACTIONS.get(event.verb) or saving.actions(screen).get(event.verb)
    if action is None:
        return
    try:
        action(workspace, event._replace(data=_uploaded(sent)))
    except InputError as error:
        workspace.complain(str(error))
        if typed:
            workspace.refusals[event.act] = Refusal(event.value, str(error))
        return
    _withdraw_refusal(workspace, event.act)
    if event.subject and not typed:
        # A tab, a list or a switch may take a box off the screen, and then nobody could mend it.
        workspace.refusals.clear()


def _withdraw_refusal(workspace: Workspace, act: str) -> None:
    refusal = workspace.refusals.pop(act, None)
    if refusal and workspace.notice and workspace.notice.text == refusal.reason:
        workspace.notice = None


def _uploaded(sent: Mapping[str, Any]) -> bytes:
    """Of a file that is too large, the browser sends only the size."""
    if sent.get("unreadable"):
        raise InputError(f"{sent['value']}: The browser could not read this file.")
    data = base64.b64decode(sent.get("data", ""))
    if max(len(data), sent.get("size", 0)) > limits.UPLOAD_MEGABYTES * 2**20:
        raise InputError(f"{sent['value']}: The file is larger than the limit of {limits.UPLOAD_MEGABYTES} MB.")
    return data
