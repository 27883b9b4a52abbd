"""A grid's map as text, read and written."""

import re
from collections.abc import Collection

from qcore import limits
from qcore.errors import InputError, quoted
from qcore.text.headers import column_name
from qcore.text.numerals import exact
from qcore.text.typed_numbers import is_number, parse_number, require_number
from qcore.worlds.grid import OPEN, USUAL_MEANINGS, Cell

type Map = tuple[tuple[Cell, ...], ...]

# F, H and G are FrozenLake's: frozen, hole and goal.
_OTHER_SYMBOLS: dict[str, Cell] = {"_": OPEN, "F": OPEN, "H": 0.0, "G": 1.0}
_SYMBOLS: dict[str, Cell] = {symbol: symbol for symbol in USUAL_MEANINGS} | _OTHER_SYMBOLS
_LIST_MARKS = re.compile(r"""[][|;"']|(?<![0-9]),|,(?![0-9])""")


def is_map(text: str) -> bool:
    """Whether a plain text is a grid, bare or with its keys, rather than a table."""
    if re.search(r"^[ \t]*map[ \t]*=", text, re.IGNORECASE | re.MULTILINE):
        return True
    words = set(re.findall(r"[^\s,;|()\"]+", text[:5000]))
    return len(set(map(column_name, words)) & {"state", "action", "next_state", "reward"}) < 2


def bare_rows(text: str) -> str:
    """A map alone in a file may be a list from a program, or a table from a page."""
    return _LIST_MARKS.sub(" ", text)


def parse_map(value: object, tokens: Collection[str]) -> Map:
    """`tokens` have been given a meaning of their own."""
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    if not isinstance(value, str) or not value.strip():
        raise InputError('map must be text with one row of cells a line, between two """.')
    rows: list[tuple[Cell, ...]] = []
    count = 0
    for line in filter(str.strip, value.splitlines()):
        if len(line) > limits.LINE_LENGTH:
            raise InputError(f"Too many cells. The limit is {limits.STATES:,}.")
        row = [text for word in line.split() for text in _split_word(word, tokens)]
        count += len(row)
        limits.at_most(count, limits.STATES, "cells")
        where = f"Map row {len(rows) + 1}, column"
        rows.append(tuple(_parse_cell(text, tokens, f"{where} {column}") for column, text in enumerate(row, 1)))
    for number, cells in enumerate(rows, 1):
        if len(cells) != len(rows[0]):
            raise InputError(
                f"Map row {number} has {len(cells)} cells, but row 1 has {len(rows[0])}. "
                "Rows must be equally long, with spaces between the cells."
            )
    return tuple(rows)


def format_map(cells: Map, tokens: Collection[str]) -> list[str]:
    texts = [[_cell_text(cell, tokens) for cell in row] for row in cells]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    return [" ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in texts]


def _cell_text(cell: Cell, tokens: Collection[str]) -> str:
    if isinstance(cell, str):
        return cell
    text = ("+" if cell > 0 else "") + exact(cell)
    return f"{cell:.17e}" if text in tokens else text


def _split_word(word: str, tokens: Collection[str]) -> list[str]:
    """Cells of one character may touch. So may a whole number, if it has a sign or a single digit."""
    if word in tokens or is_number(word) or re.search(r"[0-9][.,][0-9]", word):
        return [word]
    parts = re.findall(r"[+-]?[0-9]+|.", word)
    for part in parts:
        if not (part in tokens or part.upper() in _SYMBOLS or re.fullmatch("[+-][0-9]+|[0-9]", part)):
            return [word] if len(parts) == 1 or re.search("[0-9a-z]{2}", word) else parts
    return parts


def _parse_cell(text: str, tokens: Collection[str], where: str) -> Cell:
    if text in tokens:
        return text
    symbol = _SYMBOLS.get(text.upper())
    if symbol is not None and text.upper() not in tokens and (symbol == OPEN or symbol not in tokens):
        return symbol
    if not re.match(r"[+-]?[.,]?[0-9]", text):
        raise InputError(
            f"{where}: {quoted(text)} is not a cell. Use S (start), . (open), # (wall), C (cliff) or a number, "
            "with spaces between them; or give it a meaning under [cells]."
        )
    number = parse_number(text, where)
    require_number(where, number, -limits.MAGNITUDE, limits.MAGNITUDE)
    return number
