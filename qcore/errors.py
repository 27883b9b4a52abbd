"""The one kind of error that users are meant to read."""

from collections.abc import Iterable


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and what is allowed."""


def quoted(text: object, longest: int = 60) -> str:
    """A user's text as it appears inside a message: in quotes, on one line, and not too long."""
    whole = str(text)
    return repr(whole if len(whole) <= longest else whole[:longest] + "…")


def listed(names: Iterable[object], most: int = 12) -> str:
    """Names joined by commas, with the tail of a long list counted instead of shown."""
    texts = [str(name) for name in names]
    tail = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + tail
