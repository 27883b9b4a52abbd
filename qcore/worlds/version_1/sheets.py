"""CSV as version 1 read it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

from qcore.text.typed_numbers import parse_number

type Columns = dict[str, list[str]]

_SEPARATORS = ",;\t| "
_OTHER_NAMES = {
    "state": "s from fromstate currentstate",
    "action": "a act",
    "next_state": "nextstate s' s′ s’ sprime next to tostate newstate",
    "reward": "r rewards rew payoff r(s) r(s,a) immediatereward",
    "probability": "p prob probabilities",
    "terminal": "done isdone terminated isterminal absorbing end ends final",
    "epoch": "episode trial",
}
_COLUMNS = {other: name for name, others in _OTHER_NAMES.items() for other in others.split()}
_TRUE = ("1", "true", "yes", "y", "t", "x", "wahr", "vrai", "verdadero")
_WHOLE_AS_DECIMAL = re.compile(r"-?[0-9]{1,9}([.][0-9]+([eE][+]?0?[0-9])?|[eE][+]0?[0-9])")


def read_columns(text: str, required: set[str]) -> Columns:
    lines = io.StringIO(text, newline=None).readlines()
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(_SEPARATORS + "\n"))
    candidates = []
    for number, line in islice(filled, 50):
        for separator in _SEPARATORS:
            start = line[:5000].strip() if separator == " " else line[:5000]
            header = next(csv.reader([start], delimiter=separator, skipinitialspace=True))
            if required <= set(map(_column_name, header)):
                candidates.append((number, separator, header))
    number, separator, header = min(candidates, key=lambda candidate: candidate[1] == " ")
    body = lines[number:]
    if separator == " ":
        body = [line.strip().replace("\t", " ") for line in body]
    rows = []
    for row in csv.reader(body, delimiter=separator, skipinitialspace=True):
        content = "".join(row).strip()
        if content and row != header and not (len(row) == 1 and content.startswith("#")):
            rows.append(row + [""] * (len(header) - len(row)))
    return {_column_name(cell): [row[place].strip() for row in rows] for place, cell in enumerate(header)}


def _column_name(cell: str) -> str:
    squeezed = re.sub(r"[\s_\-.#]", "", cell.lower())
    return _COLUMNS.get(squeezed, squeezed)


def names(cells: list[str]) -> list[str]:
    tidy = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells]
    return [name[1:] if re.match(r"'+[=+\-@]", name) else name for name in tidy]


def states(columns: Columns) -> tuple[list[str], list[str], list[str]]:
    """The state column, the next-state column, and each name once."""
    origins, landings = names(columns["state"]), names(columns["next_state"])
    every = {*origins, *landings}
    decimals = filter(_WHOLE_AS_DECIMAL.fullmatch, every)
    wholes = {name: str(int(float(name))) for name in decimals if float(name) % 1 == 0}
    if every.intersection(wholes.values()):
        origins, landings = ([wholes.get(name, name) for name in column] for column in (origins, landings))
    return origins, landings, in_order(origins + landings)


def in_order(texts: Iterable[str]) -> list[str]:
    unique = list(dict.fromkeys(texts))
    return sorted(unique, key=int) if all(re.fullmatch("-?[0-9]+", name) for name in unique) else unique


def number(text: str) -> float:
    """Version 1 refused `1,250` or read it as 1.25, so a text that it saved can only mean that."""
    return parse_number(text, "", grouping_marks="")


def ends(columns: Columns) -> list[bool]:
    cells = columns.get("terminal", [""] * len(columns["state"]))
    return [re.sub(r"[.,]0+$", "", cell.lower()) in _TRUE for cell in cells]
