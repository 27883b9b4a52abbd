"""An Excel workbook as CSV text."""

import io
import re
import warnings
import zipfile
from typing import Any

import openpyxl

from qcore import limits
from qcore.errors import InputError, listed, quoted
from qcore.text.numerals import exact
from qcore.text.sheet import cell_text, join_cells
from qcore.text.typed_numbers import is_number

_RUNNABLE = re.compile(r"[=@].*\w|[+-]\S.*[(!|]|[+-] .*\w[(!]")


def workbook_text(data: bytes) -> str:
    """The one sheet that has cells, with the values that its formulas last gave. Line n is row n."""
    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > limits.WORKBOOK_MEGABYTES * 2**20:
            raise InputError(
                f"Unpacked, it is larger than the limit of {limits.WORKBOOK_MEGABYTES} MB. Save it as CSV."
            )
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            texts = {sheet.title: _sheet_text(sheet) for sheet in book.worksheets}
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError("This is not an Excel workbook, or it is damaged or has a password.") from None
    # A sheet of notes has one column; a table has several.
    tables = {title: text for title, text in texts.items() if "," in text and not text.isspace()}
    filled = tables or {title: text for title, text in texts.items() if text.strip()}
    if len(filled) > 1:
        raise InputError(f"It has several sheets: {listed(map(quoted, filled))}. Save the one to use by itself.")
    return "".join(filled.values())


def _sheet_text(sheet: Any) -> str:
    sheet.reset_dimensions()  # some programs state a wrong size
    lines, count = [], 0
    for row in sheet.iter_rows(values_only=True):
        count += len(row) + 1
        limits.at_most(count, limits.WORKBOOK_CELLS, "cells")
        lines.append(join_cells(map(_cell_text, row)))
    return "".join(lines)


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return exact(value)
    if isinstance(value, str) and _RUNNABLE.match(value) and not is_number(value):
        return cell_text(value)  # this CSV may be downloaded, and must not turn a name into a formula
    return "" if value is None else str(value)
