"""Numbered states and actions get a letter where they stand among values, so that 25 cannot be read as one."""

import re

_NUMBER = re.compile(r"[-−+]?[0-9]+(\.[0-9]+)?")


def state_label(name: str) -> str:
    return f"s{name}" if _NUMBER.fullmatch(name) else name


def action_label(name: str) -> str:
    return f"a{name}" if _NUMBER.fullmatch(name) else name


def spelt_out(state: str, action: str | None) -> str:
    """What the letters stand for, if there are any."""
    pairs = ("state", state), ("action", action or "")
    return ", ".join(f"{kind} {name}" for kind, name in pairs if _NUMBER.fullmatch(name))
