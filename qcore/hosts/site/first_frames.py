"""What a screen shows to a new visitor, drawn without a browser."""

from qcore.screens.session.session import Session
from qcore.screens.session.visit import Frame


def first_frame(page: str) -> Frame:
    """Jobs are left undone."""
    session = Session(start_job=lambda _: None, on_fault=_raise)
    frame = session.answer({"visit": "first", "seen": 0, "events": [], "opening": {"query": ""}}, page)
    assert frame is not None
    return frame


def _raise(error: Exception) -> None:
    raise error
