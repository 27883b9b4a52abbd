"""Grids as TOML text, read and written."""

import difflib
import json
import re
import tomllib
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from qcore import limits
from qcore.errors import InputError, listed, quoted
from qcore.text.files import naming
from qcore.text.numerals import exact
from qcore.text.typed_numbers import parse_number, parse_whole, plain_signs, require_number, require_whole
from qcore.worlds.formats.grid_map import bare_rows, format_map, parse_map
from qcore.worlds.grid import USUAL_MEANINGS, Grid, Meaning

CHOICES = {
    "pay": ("entry", "exit"),
    "walls": ("bump", "block"),
    "slip": ("any", "sideways"),
    "names": ("numbers", "xy"),
}
STRONGEST_WIND = 100
_KEYS = [field.name for field in fields(Grid)]
_STRAIGHT_QUOTES = str.maketrans("“”„‘’\xa0", '"""\'\' ')
_LONGEST_TOKEN = 20


def parse_grid(text: str) -> Grid:
    """A grid file, or a bare map."""
    text = "\n".join(plain_signs(text).translate(_STRAIGHT_QUOTES).removeprefix("\ufeff").splitlines())
    text = re.sub(r"(?m)^```.*", "", text)  # as copied from a page in Markdown
    if text.strip() and "=" not in text:
        return Grid(parse_map(bare_rows(text), ()))
    try:
        document = _by_key(tomllib.loads(text), _KEYS)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid TOML: {error}.") from None
    cells = _cells(document.pop("cells", {}))
    if "map" not in document:
        raise InputError('There is no map. Write it as map = """, then the rows, then """.')
    drawn = parse_map(document.pop("map"), cells)
    return Grid(drawn, cells=tuple(cells.items()), **{key: _value(key, value) for key, value in document.items()})


def format_grid(grid: Grid) -> str:
    lines = ['map = """', *format_map(grid.map, dict(grid.cells)), '"""']
    for field in fields(Grid):
        value = getattr(grid, field.name)
        if field.name not in ("map", "cells") and value != field.default:
            lines.append(f"{field.name} = {_toml(value)}")
    if grid.cells:
        lines += ["", "[cells]"]
    for token, meaning in grid.cells:
        key = token if re.fullmatch("[A-Za-z0-9_]+", token) else _toml(token)
        entries = ", ".join(f"{name} = {_toml(value)}" for name, value in meaning._asdict().items() if value)
        lines.append(f"{key} = {{ {entries} }}" if entries else f"{key} = {{}}")
    return "\n".join(lines) + "\n"


def require_token(token: str) -> None:
    plain = token == plain_signs(token).translate(_STRAIGHT_QUOTES) and token.isprintable()
    if not plain or not re.fullmatch(rf'[^\s"\\]{{1,{_LONGEST_TOKEN}}}', token):
        raise InputError(
            f"{quoted(token)} cannot stand on a map. Use up to {_LONGEST_TOKEN} characters, with no space or quote."
        )


def _toml(value: object) -> str:
    return exact(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def _by_key(table: dict[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    values = {}
    for written, value in table.items():
        key = re.sub(r"[- ]", "_", written.strip().lower())
        if key not in keys:
            guess = "".join(f" Did you mean {near}?" for near in difflib.get_close_matches(key, keys, 1))
            raise InputError(f"Unknown key {quoted(written)}.{guess} The keys are {listed(keys)}.")
        if key in values:
            raise InputError(f"The key {key} is given twice.")
        values[key] = value
    return values


def _value(key: str, value: object) -> Any:
    if key in CHOICES:
        if (choice := str(value).strip().lower()) not in CHOICES[key]:
            raise InputError(f"{key} must be {' or '.join(CHOICES[key])}, not {quoted(value)}.")
        return choice
    if key == "wind":
        items = value if isinstance(value, list) else str(value).replace(",", " ").split()
        wind = tuple(parse_whole(str(item), "Each wind") for item in items)
        for push in wind:
            require_whole("Each wind", push, -STRONGEST_WIND, STRONGEST_WIND)
        return wind
    if key == "to":
        require_token(str(value))
        return str(value)
    if key in ("end", "start", "wall", "cliff"):
        if not isinstance(value, bool):
            raise InputError(f"{key} must be true or false, not {quoted(value)}.")
        return value
    number = parse_number(str(value), key)
    require_number(key, number, *((0, 1) if key in ("gamma", "p") else (-limits.MAGNITUDE, limits.MAGNITUDE)))
    return number


def _cells(table: object) -> dict[str, Meaning]:
    if not isinstance(table, dict):
        raise InputError("Write [cells] on a line of its own, and under it lines such as m = { reward = -2 }.")
    cells = {}
    for token, entries in table.items():
        if not isinstance(entries, dict):
            advice = "Move it above [cells]." if token.lower() in _KEYS else "Write it as m = { reward = -2 }."
            raise InputError(f"Under [cells], {quoted(token)} is not a cell's meaning. {advice}")
        require_token(token)
        with naming(f"Cell {quoted(token)}"):
            cells[token] = _meaning(entries)
    for meaning in list(cells.values()):
        if meaning.to is not None and meaning.to not in USUAL_MEANINGS:
            if meaning.to not in cells and re.match(r"[+-]?\.?[0-9]|[FHG]$", meaning.to):
                raise InputError(
                    f"A jump leads to {quoted(meaning.to)}. Give that cell a token, and list it in [cells]."
                )
            cells.setdefault(meaning.to, Meaning())  # where a jump lands needs no line of its own
    return cells


def _meaning(entries: dict[str, Any]) -> Meaning:
    meaning = Meaning(**{key: _value(key, value) for key, value in _by_key(entries, Meaning._fields).items()})
    given = [key for key, value in meaning._asdict().items() if value]
    for key, goes_with in (("wall", ()), ("cliff", ()), ("end", ("reward",))):
        others = [other for other in given if other != key and other not in goes_with]
        if key in given and others:
            raise InputError(f"{key} and {others[0]} do not go together.")
    return meaning
