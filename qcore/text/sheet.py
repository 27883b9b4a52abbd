"""CSV as people save or type it, and CSV that spreadsheets will not execute."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from qcore import limits
from qcore.errors import InputError, listed, quoted
from qcore.text import spelling
from qcore.text.column import Column
from qcore.text.headers import column_places, find_header
from qcore.text.numerals import exact
from qcore.text.rows import Rows, first_lines
from qcore.text.typed_numbers import parse_number, truth

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NEEDS_QUOTES = re.compile(r'[",\r\n()\[\]{}⟨⟩〈〉]|^[<#`]')
_NAME_COLUMNS = ("state", "action", "next_state", "next_action", "terminal", "truncated", "epoch")


@dataclass(frozen=True)
class Sheet:
    """The cells of the columns that were asked for, as text, and the line of the file on which each row ends."""

    columns: dict[str, Column]
    lines: Sequence[int]
    separator: str
    others: tuple[str, ...] = ()  # the remaining columns, by their written names; in `columns` on request
    episode_starts: Sequence[int] = ()  # the rows that follow a line such as "Episode 2"
    assumed_order: str = ""  # of the columns, if there was no header

    def names(self, column: str, blank_allowed: bool = False) -> Column:
        def name(text: str, what: str) -> str:
            return "" if blank_allowed and not text else clean_name(text, what)

        if column not in self.columns:
            return Column.repeating("", len(self.lines))
        return self.columns[column].renamed(self._converter(column, name))

    def states(self, most: int = limits.STATES, blank_allowed: bool = False) -> tuple[Column, Column, list[str]]:
        """The state column, the next-state column, and each name once, in order."""
        origins, landings = respelt(self.names("state"), self.names("next_state", blank_allowed))
        left, entered = dict.fromkeys(origins.texts), dict.fromkeys(landings.texts)
        ordered = spelling.ordered_names(filter(None, left | entered))
        limits.at_most(len(ordered), most, "states")
        # Two spellings are two states only if each is both entered and left.
        one_sided = [name for name in reversed(ordered) if (name in left) != (name in entered)]
        self._refuse_case_twin(spelling.case_twin(one_sided, ordered), "state", origins, landings)
        return origins, landings, ordered

    def actions(self) -> Column:
        """The action column, if it agrees with itself."""
        (actions,) = respelt(self.names("action"))
        names = actions.texts
        self._refuse_case_twin(spelling.case_twin(reversed(names), names), "action", actions)
        for name, meant in spelling.misspellings(reversed(names), names, swaps_only=True).items():
            if names.index(meant) < names.index(name) and len(actions.rows_of(name)) == 1:
                raise InputError(
                    f"Line {self.line_of(name, actions)}: action {quoted(name)} looks like a slip for "
                    f"{quoted(meant)}. Spell them alike, or rename one."
                )
        return actions

    def numbers(self, column: str, absent: float, blank_allowed: bool = False) -> NDArray[np.float64]:
        if column not in self.columns:
            return np.full(len(self.lines), absent, np.float64) if absent else np.zeros(len(self.lines))
        marks = self.grouping_marks()
        if marks == "," and any("," in cell for cell in self.columns[column].texts):
            marks = ",."  # beside 1,5 a workbook's 1.200 may be thousands

        def number(text: str, what: str) -> float:
            value = absent if blank_allowed and not text else parse_number(text, what, marks)
            if abs(value) > limits.MAGNITUDE:
                raise InputError(f"{what} is {value:g}; the limit is ±{limits.MAGNITUDE:g}.")
            return value

        return self.columns[column].array(self._converter(column, number), np.float64)

    def flags(self, column: str) -> NDArray[np.bool_]:
        if column not in self.columns:
            return np.zeros(len(self.lines), bool)

        def flag(text: str, what: str) -> bool:
            value = truth(text)
            if value is None:
                raise InputError(f"{what} must be true or false (or 1 or 0), not {quoted(text)}.")
            return value

        return self.columns[column].array(self._converter(column, flag), bool)

    def line_of(self, cell: str, *columns: Column) -> int:
        """Where a cell first stands in the first of these columns that has it."""
        return next(self.lines[int(column.rows_of(cell)[0])] for column in columns if cell in column)

    def grouping_marks(self) -> str:
        """The marks that may separate thousands here. Semicolons go with decimal commas."""
        if self.separator != ";":
            return ","
        numeric = (cells.texts for name, cells in self.columns.items() if name not in _NAME_COLUMNS)
        text = "".join(set().union(*numeric))
        if "." not in text:
            return ""
        return ",." if "," in text else ","

    def remarks(self) -> list[str]:
        """What a user should know about how the columns were read."""
        remarks = [f"the columns were taken as {self.assumed_order}"] if self.assumed_order else []
        if unused := [quoted(name) for name in self.others if name not in self.columns]:
            remarks.append(f"no use was made of the column{'s' * (len(unused) > 1)} {listed(unused)}")
        return remarks

    def _converter[Value](self, column: str, convert: Callable[[str, str], Value]) -> Callable[[str], Value]:
        """One whose complaints name the line."""

        def converted(text: str) -> Value:
            try:
                return convert(text.strip(), column)
            except InputError as error:
                raise InputError(f"Line {self.line_of(text, self.columns[column])}: {error}") from None

        return converted

    def _refuse_case_twin(self, twins: tuple[str, str] | None, what: str, *columns: Column) -> None:
        if twins:
            how = (
                "letter case" if twins[0].casefold() == twins[1].casefold() else "its marks or the width of its letters"
            )
            raise InputError(
                f"Line {self.line_of(twins[0], *columns)}: {what} {quoted(twins[0])} differs from "
                f"{quoted(twins[1])} only in {how}. Spell them alike, or rename one."
            )


def read_sheet(
    text: str,
    required: Sequence[str],
    optional: Sequence[str],
    *,
    others: bool = False,
    columns: str | None = None,
    guess: bool = False,
) -> Sheet:
    """Find the header, wherever it starts and however it is separated, and read the rows under it.

    With `others`, the remaining columns are read too. `columns` gives the order where there is no
    header, as in "s,a,s',r"; with `guess`, transitions that fit only one order need neither.
    """
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    header = find_header(first_lines(text), required, columns, guess)
    places = column_places(header, [*required, *optional], others)
    remaining = [(cell, place) for place, cell in enumerate(header.cells) if cell and place not in places.values()]
    names = [cell for cell, _ in remaining]
    if others:
        names = [clean_name(cell, f"Line {header.line}: a column's name") for cell in names]
        for name, (_, place) in zip(names, remaining, strict=True):
            if places.setdefault(name, place) != place:
                raise InputError(f"Line {header.line}: two columns are named {quoted(name)}.")
    rows = Rows(text, header, places)
    if not rows.lines:
        raise InputError("There are no rows under the header.")
    order = "" if header.written else ",".join(cell or "_" for cell in header.cells)
    return Sheet(rows.columns, rows.lines, header.separator, tuple(names), rows.episode_starts, order)


def clean_name(text: str, what: str) -> str:
    if len(text) > limits.NAME_LENGTH:
        raise InputError(f"{what} is longer than the limit of {limits.NAME_LENGTH} characters.")
    text = " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text)).split())
    if not text:
        raise InputError(f"{what} is empty.")
    if not text.isprintable() and any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise InputError(f"{what} holds a control character: {quoted(text)}.")
    return text[1:] if text[0] == "'" and _FORMULA.match(text) else text


def respelt(*columns: Column) -> list[Column]:
    """Columns of names in which each name is written in one way."""
    changes = spelling.respellings(name for column in columns for name in column.texts)
    return [column.renamed(lambda name: changes.get(name, name)) for column in columns]


def cell_text(value: object) -> str:
    """A spreadsheet would run text such as =1+1, so it gets an apostrophe, which `names` removes."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return exact(value) if value == value else ""
    text = "" if value is None else str(value)
    return "'" + text if _FORMULA.match(text) and not re.fullmatch(r"-[0-9]+(\.[0-9]+)?", text) else text


def format_rows(rows: Iterable[Iterable[object]]) -> str:
    return "".join(join_cells(map(cell_text, row)) for row in rows)


def join_cells(cells: Iterable[str]) -> str:
    """A line of CSV. Brackets are quoted as well, since bare ones would hold cells together."""
    return (
        ",".join('"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell for cell in cells) + "\n"
    )
