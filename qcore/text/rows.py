"""The rows under a header, gathered into columns."""

import csv
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, count, islice, repeat

import numpy as np

from qcore import limits
from qcore.errors import InputError, quoted
from qcore.text import cells
from qcore.text.column import Column
from qcore.text.headers import Header, unframed

_BLOCK_LENGTH = 200_000
_NOT_PLAIN = (*'"()[]{<⟨〈→⟶⇒>#', "--", "==")
_HALF_BRACKETED = re.compile(r"[(\[][^)\]]+|[^(\[]+[)\]]")
_QUOTED = re.compile(r'"[^"\n]*"')
_LONGEST_PLAIN_LINE = 100_000  # within what the csv module takes
_MOST_LINES_IN_A_CELL = 50


def first_lines(text: str, most: int = 200) -> list[tuple[int, str]]:
    """The first lines that hold cells, each with its number."""
    lines = []
    for number, line in enumerate((line for block in _blocks(text) for line in block), 1):
        _require_short(line, number)
        if cells.names_several_episodes(line):
            raise InputError(f"Line {number}: the episodes stand side by side. Put them one under another.")
        rest = cells.after_episode_mark(line)
        line = line if rest is None else rest
        if not cells.is_filler(line):
            lines.append((number, line))
        if len(lines) == most:
            break
    return lines


class Rows:
    """Reads a text whose lines end in a line feed."""

    def __init__(self, text: str, header: Header, places: Mapping[str, int]) -> None:
        self.lines = array("i")
        self.episode_starts: list[int] = []  # the rows that follow a line such as "Episode 2"
        self._header, self._places = header, places
        self._width = len(header.cells)
        while header.written and not header.cells[self._width - 1]:
            self._width -= 1
        self._codes = {name: array("i") for name in places}
        self._code_of_text = {name: defaultdict[str, int](count().__next__) for name in places}
        self._row_number: int | None = None  # the last, where rows are numbered as R prints them
        self._line = 0
        blocks = _blocks(text)
        for block in blocks:
            if self._line >= header.line and self.lines and self._add_plain(block):
                continue
            self._add_each(block, blocks)

    @property
    def columns(self) -> dict[str, Column]:
        return {name: Column(self._code_of_text[name], np.asarray(codes)) for name, codes in self._codes.items()}

    def _add_plain(self, block: list[str]) -> bool:
        """Take a block at once if it is as a program writes it: full rows, with nothing to undo."""
        width = len(self._header.cells)
        flat = self._plain_cells(block) if self._row_number is None else None
        if flat is None:
            return False
        for place in list(self._places.values())[:2]:
            if {cell.strip() for cell in set(flat[place::width])} & {"", "-", self._header.cells[place]}:
                return False
        for cell in set(flat[::width]):
            if cells.after_episode_mark(cell) is not None or cells.without_list_mark(cell + " x") != cell + " x":
                return False
        if any("".join(flat[place::width]).strip() for place in range(self._width, width)):
            return False
        for name, place in self._places.items():
            codes = np.fromiter(map(self._code_of_text[name].__getitem__, flat[place::width]), np.intc, len(block))
            self._codes[name].frombytes(codes.tobytes())
        self.lines.frombytes(np.arange(self._line + 1, self._line + len(block) + 1, dtype=np.intc).tobytes())
        self._line += len(block)
        return True

    def _plain_cells(self, block: list[str]) -> list[str] | None:
        separator, width = self._header.separator, len(self._header.cells)
        text = "\n".join(block)
        unquoted = _QUOTED.sub("", text) if '"' in text else text
        if any(mark in unquoted for mark in _NOT_PLAIN) or max(map(len, block)) > _LONGEST_PLAIN_LINE:
            return None
        if separator != " " and '"' not in text:
            is_full = set(map(str.count, block, repeat(separator))) == {width - 1}
            return text.replace("\n", separator).split(separator) if is_full else None
        lines = map(str.strip, text.replace("\t", " ").split("\n")) if separator == " " else block
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        is_full = len(rows) == len(block) and set(map(len, rows)) == {width}
        return list(chain.from_iterable(rows)) if is_full else None

    def _add_each(self, block: list[str], later_blocks: Iterator[list[str]]) -> None:
        waiting = block[::-1]
        while waiting:
            line = waiting.pop()
            self._line += 1
            _require_short(line, self._line)
            rest = cells.after_episode_mark(line)
            if rest is not None:
                self.episode_starts.append(len(self.lines))
                line = rest
            if self._line <= self._header.line or cells.is_filler(line):
                continue
            if not self._header.written:
                line = unframed(line, self._header.separator)
            try:
                rows = cells.rows_in(line, self._header.separator, self._width)
            except cells.OpenQuoteError:
                for more in islice(later_blocks, 1 if len(waiting) < _MOST_LINES_IN_A_CELL else 0):
                    waiting[:0] = more[::-1]
                rows = [self._row_over_several_lines(line, waiting)]
            for row in rows:
                self._add_row(row, line)

    def _row_over_several_lines(self, text: str, waiting: list[str]) -> list[str]:
        """A spreadsheet's cell may hold line breaks. One that holds rows has lost its closing quote."""
        first, separator = self._line, self._header.separator
        while waiting and self._line - first < _MOST_LINES_IN_A_CELL:
            line = waiting.pop()
            self._line += 1
            if line.partition('"')[0].count(separator) >= max(1, min(2, self._width - 1)):
                break
            text += "\n" + line
            try:
                row = cells.split(text, separator)
            except cells.OpenQuoteError:
                continue
            if len(row) >= self._width and text.count('"') % 2 == 0:
                return row
            break
        raise InputError(f"Line {first}: a quote is left open.")

    def _add_row(self, row: list[str], line: str) -> None:
        is_comment = line.lstrip().startswith("#") and len(row) != self._width
        if row[: self._width] == self._header.cells[: self._width] or is_comment:
            return
        if not self.lines and self._looks_numbered(row, line):
            self._row_number = -1
        if self._row_number is not None:
            if not self._looks_numbered(row, line) or int(row[0]) <= self._row_number:
                raise InputError(
                    f"Line {self.lines[0]} has {self._width + 1} cells, but the header has {self._width}, and the "
                    f"first cells are not row numbers: see line {self._line}."
                )
            self._row_number = int(row.pop(0))
        if any(row[self._width :]) or (len(row) < self._width and not self._header.written):
            owner = "the header has" if self._header.written else "the other rows have"
            advice = f" Put quotes around a cell that holds {quoted(self._header.separator)}."
            raise InputError(
                f"Line {self._line} has {len(row)} cells, but {owner} {self._width}.{advice * (len(row) > self._width)}"
            )
        for name, place in self._places.items():
            cell = row[place] if place < len(row) else ""
            if _HALF_BRACKETED.fullmatch(cell) and '"' not in line:
                raise InputError(
                    f"Line {self._line}: {quoted(cell)} has one bracket of a pair. Add the other, or quote it."
                )
            self._codes[name].append(self._code_of_text[name][cell])
        self.lines.append(self._line)

    def _looks_numbered(self, row: list[str], line: str) -> bool:
        """Between commas R quotes its row numbers. Unquoted, the extra cell may be half of 0,5."""
        if not self._header.written or len(row) != self._width + 1 or not row[-1]:
            return False
        return bool(re.fullmatch("[0-9]{1,9}", row[0])) and (self._header.separator != "," or line.startswith('"'))


def _blocks(text: str) -> Iterator[list[str]]:
    """Lines, a block at a time. The first block is small, since it holds the header and is read slowly."""
    start, length = 0, 2000
    while start < len(text):
        end = text.find("\n", start + length)
        end = len(text) - text.endswith("\n") if end < 0 else end
        yield text[start:end].split("\n")
        start, length = end + 1, _BLOCK_LENGTH


def _require_short(line: str, number: int) -> None:
    if len(line) > limits.LINE_LENGTH:
        raise InputError(f"Line {number} is longer than the limit of {limits.LINE_LENGTH:,} characters.")
