"""Grids as TOML text, read and written."""

import difflib
import re
import tomllib
from dataclasses import fields
from typing import Any

from qcore import limits
from qcore.errors import InputError, listed, quoted
from qcore.numerals import exact, parse_number, plain_signs, require_number
from qcore.worlds.grid import CLIFF, OPEN, START, WALL, Cell, Grid

CHOICES = {"pay": ("entry", "exit"), "walls": ("bump", "block"), "slip": ("any", "sideways")}
_SYMBOLS = (START, OPEN, WALL, CLIFF)
_KEYS = [field.name for field in fields(Grid)]
_STRAIGHT_QUOTES = str.maketrans("“”„‘’\xa0", '"""\'\' ')


def parse_grid(text: str) -> Grid:
    try:
        document = tomllib.loads("\n".join(plain_signs(text).translate(_STRAIGHT_QUOTES).splitlines()))
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid TOML: {error}.") from None
    values: dict[str, Any] = {}
    for written, value in document.items():
        key = re.sub(r"[- ]", "_", written.strip().lower())
        if key not in _KEYS:
            guess = "".join(f" Did you mean {near}?" for near in difflib.get_close_matches(key, _KEYS, 1))
            raise InputError(f"Unknown key {quoted(written)}.{guess} The keys are {listed(_KEYS)}.")
        if key in values:
            raise InputError(f"The key {key} is given twice.")
        values[key] = _value(key, value)
    if "map" not in values:
        raise InputError('There is no map. Write it as map = """, then the rows, then """.')
    return Grid(**values)


def format_grid(grid: Grid) -> str:
    texts = [[_cell_text(cell) for cell in row] for row in grid.map]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    rows = [" ".join(map(str.ljust, row, widths)).rstrip() for row in texts]
    lines = ['map = """', *rows, '"""']
    for field in fields(Grid)[1:]:
        if (value := getattr(grid, field.name)) != field.default:
            lines.append(f'{field.name} = "{value}"' if field.name in CHOICES else f"{field.name} = {exact(value)}")
    return "\n".join(lines) + "\n"


def _cell_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else ("+" if cell > 0 else "") + exact(cell)


def _value(key: str, value: object) -> object:
    if key == "map":
        return _parse_map(value)
    if key in CHOICES:
        if (choice := str(value).strip().lower()) not in CHOICES[key]:
            raise InputError(f"{key} must be {' or '.join(CHOICES[key])}, not {quoted(value)}.")
        return choice
    number = parse_number(str(value), key)
    require_number(key, number, *((0, 1) if key in ("gamma", "p") else (-limits.MAGNITUDE, limits.MAGNITUDE)))
    return number


def _parse_map(value: object) -> tuple[tuple[Cell, ...], ...]:
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    if not isinstance(value, str) or not value.strip():
        raise InputError('map must be text with one row of cells a line, between two """.')
    rows = [_split_row(line) for line in value.splitlines() if line.strip()]
    limits.at_most(sum(map(len, rows)), limits.STATES, "cells")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"Map row {number} has {len(row)} cells, but row 1 has {len(rows[0])}. "
                "Rows must be equally long, with spaces between the cells."
            )
    return tuple(
        tuple(_parse_cell(text, f"Map row {row}, column {column}") for column, text in enumerate(line, 1))
        for row, line in enumerate(rows, 1)
    )


def _split_row(line: str) -> list[str]:
    """Symbols may touch each other; a number needs space around it."""
    return [cell for word in line.split() for cell in (word if set(word.upper()) <= set(_SYMBOLS) else [word])]


def _parse_cell(text: str, where: str) -> Cell:
    if text.upper() in _SYMBOLS:
        return text.upper()
    if not re.search("[0-9]", text):
        raise InputError(
            f"{where}: {quoted(text)} is not a cell. Use S (start), . (open), # (wall), C (cliff) or a number."
        )
    return parse_number(text, where)
