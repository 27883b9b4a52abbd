"""A printed document as a few kinds of block. All text in it is plain, whoever wrote it."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from qcore.text.numerals import short

# In widths of a digit. A4 is the narrower paper: within its margins, a line of a table's type holds a little more.
LINE_WIDTH = 104
_WIDEST_COLUMN = 34  # longer text wraps
_BLANK_WIDTH = 6.3
_PADDING = 2.4


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str  # its line breaks are kept


class Lines(NamedTuple):
    """A short title and some equations, which stay together."""

    title: str
    lines: Sequence[str]


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]  # an empty cell is one to fill in
    caption: str = ""
    keys: int = 1  # the first columns, which name a row

    @property
    def widths(self) -> list[float]:
        columns = zip(self.header, *self.rows, strict=True)
        return [min(_WIDEST_COLUMN, max(map(text_width, column))) + _PADDING for column in columns]

    def pieces(self) -> list[Table]:
        """Tables that each fit the page. Every one repeats the columns that name a row."""
        widths, keys = self.widths, list(range(self.keys))
        groups = [keys[:]]
        for column in range(self.keys, len(widths)):
            is_full = sum(widths[each] for each in groups[-1]) + widths[column] > LINE_WIDTH
            if is_full and groups[-1] != keys:
                groups.append(keys[:])
            groups[-1].append(column)
        pieces: list[Table] = []
        for group in groups:
            header, *rows = ([row[column] for column in group] for row in (self.header, *self.rows))
            caption = f"{self.caption}, continued" if pieces and self.caption else self.caption
            pieces.append(Table(header, rows, caption, self.keys))
        return pieces


class Room(NamedTuple):
    """Space to write in."""

    lines: int


class NewPage(NamedTuple):
    title: str


type Block = Heading | Paragraph | Lines | Table | Room | NewPage


class Paper(NamedTuple):
    title: str
    blocks: Sequence[Block]

    def followed_by(self, other: Paper, title: str) -> Paper:
        return Paper(self.title, [*self.blocks, NewPage(title), *other.blocks])

    def html(self) -> str:
        from qcore.exercises.paper_html import html_page

        return html_page(self)

    def latex(self) -> str:
        from qcore.exercises.paper_latex import latex_source

        return latex_source(self)


def text_width(text: str) -> float:
    """Roughly, in widths of a digit."""
    width = 0.0
    for character in text:
        if character in "MWmw@%—…" or unicodedata.east_asian_width(character) in "WF":
            width += 2
        elif character.isupper() or character in "−+=":
            width += 1.5
        else:
            width += 0.7 if character in " .,()" else 1.05
    return width or _BLANK_WIDTH


def decimal(value: float, places: int = 12, minus: str = "−") -> str:
    """A short decimal: what binary arithmetic adds after the twelfth digit is dropped."""
    return short(round(value, places), 12, minus)
