"""CSV as people save or type it, and CSV that spreadsheets will not execute."""

import csv
import difflib
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from qcore import limits
from qcore.errors import InputError, listed, quoted
from qcore.numerals import exact, parse_number

_Value = TypeVar("_Value")

_SEPARATORS = ",;\t| "
_HEADER_SEARCH_LINES = 50
_OTHER_NAMES = {
    "state": ("s", "from", "fromstate", "currentstate"),
    "action": ("a", "act"),
    "next_state": ("nextstate", "s'", "s′", "s’", "sprime", "next", "to", "tostate", "newstate"),
    "reward": ("r", "rewards", "rew", "payoff", "r(s)", "r(s,a)", "immediatereward"),
    "probability": ("p", "prob", "probabilities"),
    "terminal": ("done", "isdone", "terminated", "isterminal", "absorbing", "end", "ends", "final"),
    "epoch": ("episode", "trial"),
}
_HINTS = {"reward": "rew|pay|cost", "terminal": "term|done|absorb|finish", "probability": "prob|chance"}
_COLUMNS = {other: name for name, others in _OTHER_NAMES.items() for other in (name, *others)}
_TRUTH = dict.fromkeys(("1", "true", "yes", "y", "t", "x", "wahr", "vrai", "verdadero"), True)
_TRUTH |= dict.fromkeys(("", "0", "false", "no", "n", "f", "falsch", "faux", "falso"), False)
_WHOLE_AS_DECIMAL = re.compile(r"-?[0-9]{1,9}([.][0-9]+([eE][+]?0?[0-9])?|[eE][+]0?[0-9])")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


@dataclass(frozen=True)
class Sheet:
    """The cells of the known columns, as text, and the line of the file on which each row ends."""

    columns: dict[str, Sequence[str]]
    lines: list[int]
    separator: str

    def names(self, column: str) -> list[str]:
        def name(text: str, what: str) -> str:
            if not text:
                raise InputError(f"{what} is empty.")
            if len(text) > limits.NAME_LENGTH:
                raise InputError(f"{what} is longer than the limit of {limits.NAME_LENGTH} characters.")
            text = " ".join(unicodedata.normalize("NFC", text).split())
            if any(unicodedata.category(character) == "Cc" for character in text):
                raise InputError(f"{what} holds a control character: {quoted(text)}.")
            return text[1:] if text[0] == "'" and _FORMULA.match(text) else text

        return self._converted(column, name, "")

    def states(self) -> tuple[list[str], list[str], list[str]]:
        """The state column, the next-state column, and each name once, in order."""
        origins, landings = self.names("state"), self.names("next_state")
        names = dict.fromkeys(origins + landings)
        # Programs often write one column as 8 and the other as 8.0.
        wholes = {
            name: str(int(float(name))) for name in names if _WHOLE_AS_DECIMAL.fullmatch(name) and float(name) % 1 == 0
        }
        if any(whole in names for whole in wholes.values()):
            origins, landings = ([wholes.get(name, name) for name in column] for column in (origins, landings))
        ordered = ordered_names(origins + landings)
        limits.at_most(len(ordered), limits.STATES, "states")
        # Two spellings are two states only if each is both entered and left.
        one_sided = set(origins) ^ set(landings)
        refuse_case_twins(
            [name for name in ordered[::-1] if name in one_sided], origins + landings, self.lines, "state"
        )
        return origins, landings, ordered

    def numbers(self, column: str, absent: float, blank_allowed: bool = False) -> list[float]:
        marks = self._grouping_marks()

        def number(text: str, what: str) -> float:
            value = absent if blank_allowed and not text else parse_number(text, what, marks)
            if abs(value) > limits.MAGNITUDE:
                raise InputError(f"{what} is {value:g}; the limit is ±{limits.MAGNITUDE:g}.")
            return value

        return self._converted(column, number, absent)

    def flags(self, column: str) -> list[bool]:
        def flag(text: str, what: str) -> bool:
            if (word := re.sub(r"[.,]0+$", "", text.lower())) not in _TRUTH:
                raise InputError(f"{what} must be true or false (or 1 or 0), not {quoted(text)}.")
            return _TRUTH[word]

        return self._converted(column, flag, False)

    def _converted(self, column: str, convert: Callable[[str, str], _Value], absent: _Value) -> list[_Value]:
        """Logs repeat a few values a million times, so each is converted once."""
        if column not in self.columns:
            return [absent] * len(self.lines)
        cells = self.columns[column]
        first_lines = dict(zip(reversed(cells), reversed(self.lines), strict=True))
        values = {text: convert(text.strip(), f"Line {first_lines[text]}: {column}") for text in dict.fromkeys(cells)}
        return [values[text] for text in cells]

    def _grouping_marks(self) -> str:
        """The marks that may separate thousands here. Semicolons go with decimal commas."""
        text = "".join({cell for name in ("reward", "probability") for cell in self.columns.get(name, ())})
        if self.separator == ";" and "." not in text:
            return ""
        return ",." if self.separator == ";" and "," in text else ","


def read_sheet(text: str, required: Sequence[str], optional: Sequence[str]) -> Sheet:
    """Find the header, wherever it starts and however it is separated, and read the rows under it."""
    lines = io.StringIO(text, newline=None).readlines()
    header_line, separator, header = _find_header(lines, required)
    places = _column_places(header, header_line, [*required, *optional])
    width = max(place for place, cell in enumerate(header) if cell.strip()) + 1
    body = lines[header_line:]
    if separator == " ":
        body = [line.strip().replace("\t", " ") for line in body]
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True)
    rows, numbers = [], []
    try:
        for row in reader:
            filled = "".join(row).strip()
            if not filled or row == header or (len(row) == 1 and filled.startswith("#")):
                continue
            if len(row) != width:
                if "".join(row[width:]).strip():
                    raise InputError(
                        f"Line {header_line + reader.line_num} has {len(row)} cells, but the header has {width}. "
                        f"Put quotes around a cell that holds {quoted(separator)}."
                    )
                row = (row + [""] * width)[:width]
            rows.append(row)
            numbers.append(header_line + reader.line_num)
    except csv.Error as error:
        raise InputError(f"Line {header_line + reader.line_num}: {error}. Is a quote left open?") from None
    if not rows:
        raise InputError("There are no rows under the header.")
    return Sheet({name: [row[place] for row in rows] for name, place in places.items()}, numbers, separator)


def _column_name(cell: str) -> str:
    squeezed = re.sub(r"[\s_\-.#]", "", cell.lower())
    return _COLUMNS.get(squeezed, squeezed)


def _find_header(lines: list[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(_SEPARATORS + "\n"))
    candidates = [
        (number, separator, next(csv.reader([text], delimiter=separator, skipinitialspace=True)))
        for number, line in islice(filled, _HEADER_SEARCH_LINES)
        for separator in _SEPARATORS
        for text in [line[:5000].strip() if separator == " " else line[:5000]]
    ]
    if not candidates:
        raise InputError("The file is empty.")

    def missing(candidate: tuple[int, str, list[str]]) -> list[str]:
        names = {_column_name(cell) for cell in candidate[2]}
        return [name for name in required if name not in names]

    # A title in plain words can look like a header that is separated by spaces.
    best = min(candidates, key=lambda candidate: (len(missing(candidate)), candidate[1] == " "))
    if len(missing(best)) == len(required):
        raise InputError(f"There is no header. The first line must name the columns: {','.join(required)}.")
    if missing(best):
        raise InputError(
            f"Line {best[0]}: the header has no column {listed(missing(best))}. It needs {listed(required)}."
        )
    return best


def _column_places(header: list[str], line: int, known: list[str]) -> dict[str, int]:
    names = [_column_name(cell) for cell in header]
    absent = [name for name in known if name not in names]
    for cell, name in zip(header, names, strict=True):
        if name in known and names.count(name) > 1:
            raise InputError(f"Line {line}: two columns stand for {name}.")
        # Other columns are ignored, but a misspelt one would silently change the result.
        near = difflib.get_close_matches(name, absent, 1, cutoff=0.7)
        near += [other for other in absent if other in _HINTS and re.search(_HINTS[other], name)]
        if name not in known and near:
            raise InputError(
                f"Line {line}: unknown column {quoted(cell.strip())}. Did you mean {near[0]}? Rename or remove it."
            )
    return {name: names.index(name) for name in known if name in names}


def ordered_names(names: Iterable[str]) -> list[str]:
    """Each name once: by value if all are whole numbers, otherwise as they first appear."""
    unique = list(dict.fromkeys(names))
    return sorted(unique, key=int) if all(re.fullmatch("-?[0-9]+", name) for name in unique) else unique


def refuse_case_twins(doubtful: Iterable[str], names: Sequence[str], lines: Sequence[int], what: str) -> None:
    """`Cool` beside `cool` is more likely a slip of the hand than a second name."""
    spellings: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        spellings.setdefault(name.casefold(), []).append(name)
    for name in doubtful:
        if twins := [other for other in spellings[name.casefold()] if other != name]:
            raise InputError(
                f"Line {lines[names.index(name) % len(lines)]}: {what} {quoted(name)} differs from "
                f"{quoted(twins[0])} only in letter case. Spell them alike, or rename one."
            )


def cell_text(value: object) -> str:
    """A spreadsheet would run text such as =1+1, so it gets an apostrophe, which `names` removes."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return exact(value) if value == value else ""
    text = "" if value is None else str(value)
    return "'" + text if _FORMULA.match(text) and not re.fullmatch(r"-[0-9]+(\.[0-9]+)?", text) else text


def format_rows(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(cell_text, row) for row in rows)
    return out.getvalue()
