"""Which column is which: by a header, by an order that the user gives, or by the only order that fits the rows."""

import difflib
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from qcore.errors import InputError, listed, quoted
from qcore.text import cells
from qcore.text.spelling import plain_form
from qcore.text.typed_numbers import is_number, truth

type Lines = Sequence[tuple[int, str]]  # each with its number in the file

_OTHER_NAMES = {
    "state": "s st s(t) from fromstate currentstate oldstate obs observation",
    "action": "a at a(t) act actiontaken",
    "next_state": "nextstate s' sprime sp st+1 s(t+1) snext nexts snew next to tostate newstate state' statenext "
    "successor nextobs nextobservation newobs obs' obsnext",
    "reward": "r rt rt+1 r(t) r(t+1) rewards rew payoff r(s) r(s') r(s,a) r(s,a,s') immediatereward",
    "next_action": "nextaction a' aprime ap at+1 a(t+1) anext nexta action'",
    "probability": "p prob probabilities t(s,a,s') p(s,a,s') p(s'|s,a) π(a|s) pi(a|s)",
    "terminal": "done isdone terminated isterminal absorbing end ends final",
    "truncated": "istruncated timeout",
    "epoch": "episode trial",
    "reward_sd": "rewardsd rewardstd sd std sigma σ",
    "column": "col",
    "q": "q(s,a) qvalue qsa newq qnew q0",
    "v": "v(s) value v0",
}
_COLUMNS = {other: name for name, others in _OTHER_NAMES.items() for other in (name, *others.split())}
# Columns whose loss would silently change the result, and what a stray name for each may hold.
_HINTS = {
    "reward": "rew|pay|cost",
    "terminal": "term|done|absorb|finish",
    "probability": "prob|chance",
    "action": "^move|^direction",
    "epoch": "^episode",
}
_ORDERS = ("s,a,s'", "s,r,s'", "s,s',r", "s,a,s',r", "s,a,r,s'", "s,a,r,s',a'", "s,a,s',r,done", "s,a,r,s',done")
_SEARCHED_LINES = 50


@dataclass(frozen=True)
class Header:
    line: int  # the rows start after it
    separator: str
    cells: list[str]
    written: bool = True  # in the file, rather than given or worked out


def column_name(cell: str) -> str:
    squeezed = re.sub(r"[\s_\-.#*$`{}\\]", "", cell.lower()).replace("′", "'").replace("’", "'")
    # As in "Next state (s')".
    glossed = re.fullmatch(r"([a-z]{4,})\(.{1,4}\)", squeezed)
    return _COLUMNS.get(squeezed) or _COLUMNS.get(glossed[1] if glossed else "", squeezed)


def find_header(lines: Lines, required: Sequence[str], columns: str | None = None, guess: bool = False) -> Header:
    """`lines` are the first that hold cells. With `guess`, transitions need no header."""
    if not lines:
        raise InputError("The file is empty.")
    given = _given_order(columns, required) if columns else None

    def missing(header: Header) -> list[str]:
        names = set(map(column_name, header.cells))
        return [name for name in required if name not in names]

    def rank(header: Header) -> tuple[int, bool, int]:
        # A title in plain words can look like a header that is separated by spaces.
        spaced = header.separator == " "
        return len(missing(header)), spaced or len(header.cells) == 1, -_known_names(header.cells) * spaced

    candidates = [
        Header(number, separator, row)
        for number, line in lines[:_SEARCHED_LINES]
        for separator in cells.SEPARATORS
        for row in _rows(line[:20_000], separator)[:1]
        if not (guess or given) or _is_header(row)
    ]
    best = min(candidates, key=rank, default=None)
    if best and not missing(best):
        _require_agreement(best, given)
        return best
    if given or (guess and (best is None or _known_names(best.cells) < 2 or best.separator == " ")):
        return _unwritten_header(lines, given)
    if best is None or len(missing(best)) == len(required):
        raise InputError(f"There is no header. The first line must name the columns: {','.join(required)}.")
    raise InputError(
        f"Line {best.line}: the header has no column {listed(missing(best))}. It needs {listed(required)}."
    )


def column_places(header: Header, known: Sequence[str], others_count: bool) -> dict[str, int]:
    """Where each known column is. If the others count, they may have any name."""
    names = list(map(column_name, header.cells))
    places = {}
    for name in known:
        found = [place for place, other in enumerate(names) if other == name]
        in_full = [place for place in found if header.cells[place].lower() == name]
        if len(found) > 1 and not (others_count and len(in_full) == 1):
            raise InputError(f"Line {header.line}: two columns stand for {name}.")
        if found:
            places[name] = (in_full or found)[0]
    absent = [name for name in known if name in _HINTS and name not in places and not others_count]
    for cell, name in zip(header.cells, names, strict=True):
        near = difflib.get_close_matches(name, absent, 1, cutoff=0.7)
        near += [other for other in absent if re.search(_HINTS[other], name)]
        if name not in known and near:
            raise InputError(
                f"Line {header.line}: unknown column {quoted(cell)}. Did you mean {near[0]}? Rename or remove it."
            )
    return places


def _rows(line: str, separator: str, width: int | None = None) -> list[list[str]]:
    with suppress(cells.OpenQuoteError):
        return cells.rows_in(line, separator, width)
    return []


def _known_names(row: list[str]) -> int:
    return len({column_name(cell) for cell in row} & _OTHER_NAMES.keys())


def _is_header(row: list[str]) -> bool:
    """`S, a, next, 5` and `S, east, A` are transitions."""
    if any(cell.lower() == "state" for cell in row):
        return True
    return not any(map(is_number, row)) and (_known_names(row) > 2 or "next_state" in map(column_name, row))


def _given_order(columns: str, required: Sequence[str]) -> list[str]:
    order = re.split(r"[,;\s]+", columns.strip(" ,()"))
    names = [column_name(cell) for cell in order]
    for cell, name in zip(order, names, strict=True):
        if name and (name not in _OTHER_NAMES or names.count(name) > 1):
            fault = "twice" if name in _OTHER_NAMES else "though there is no such column"
            raise InputError(
                f"The columns name {quoted(cell)} {fault}. Write them as s,a,s',r, with _ for one to skip."
            )
    if absent := [name for name in required if name not in names]:
        raise InputError(f"The columns {quoted(columns)} lack {listed(absent)}. Write them as s,a,s',r.")
    return [cell if name else "" for cell, name in zip(order, names, strict=True)]


def _require_agreement(header: Header, given: list[str] | None) -> None:
    written = [name for name in map(column_name, header.cells) if name]
    wanted = [column_name(cell) for cell in given or () if cell]
    if [name for name in written if name in wanted] != wanted:
        raise InputError(
            f"Line {header.line}: the header says {listed(filter(None, header.cells))}, but the columns were "
            f"given as {listed(filter(None, given or ()))}. Drop one of the two."
        )


def _unwritten_header(lines: Lines, given: list[str] | None) -> Header:
    width = len(given) if given else None
    # Tuples and arrows part cells under any separator, so a rare one must be there to count.
    rare = [mark for mark in "\t;|" if 2 * sum(mark in line for _, line in lines) >= len(lines)]
    for separator in (*rare, ",", " "):
        rows = [(n, row) for n, line in lines for row in _rows(unframed(line, separator), separator, width)]
        rows = [(number, _without_trailing_blanks(row)) for number, row in rows]
        widths = Counter(len(row) for _, row in reversed(rows))
        usual = max(widths, key=widths.__getitem__, default=0)
        if usual >= min(3, width or 3):
            break
    else:
        raise InputError("There is no header, and no rows such as A, east, B, -1 (state, action, next state, reward).")
    if width and usual < width and any(len(row) == width for row in _rows(lines[-1][1], separator, width)):
        usual = width  # the last columns are mostly blank
    if width and usual != width:
        raise InputError(f"The rows have {usual} cells, but {width} columns were given.")
    # Lines of words above the rows are a title; with the columns given, they may be a header in other words.
    numeric = any(is_number(cell) for cell in rows[-1][1])
    first = 0
    for _, row in rows[:-1]:
        in_words = not any(map(is_number, row))
        if not (len(row) == 1 or (in_words and (len(row) != usual or (given and numeric)))):
            break
        first += 1
    order = given or _only_order([row for _, row in rows[first:] if len(row) == usual])
    return Header(rows[first][0] - 1, separator, order, written=False)


def _without_trailing_blanks(row: list[str]) -> list[str]:
    while len(row) > 1 and not row[-1]:
        row.pop()
    return row


def unframed(line: str, separator: str) -> str:
    """A row under no header, without its number in a list or the bars at its edges."""
    return cells.without_list_mark(line).strip().strip("|" if separator == "|" else "")


def _only_order(rows: list[list[str]]) -> list[str]:
    columns = [[plain_form(cell) for cell in column] for column in zip(*rows, strict=True)]
    orders = [order for order in _ORDERS if order.count(",") + 1 == len(columns)]
    named = {order: dict(zip(order.split(","), columns, strict=True)) for order in orders}
    fitting = [order for order in orders if _fits(named[order])]
    # Numbers fit several orders. Then the right one has most rows start where the row before ended.
    links = {order: sum(map(str.__eq__, named[order]["s'"], named[order]["s"][1:], strict=False)) for order in fitting}
    most = max(links.values(), default=0)
    if most >= max(2, (len(rows) - 1) / 2):
        fitting = [order for order in fitting if links[order] > most / 2]
    if len(fitting) == 1:
        return fitting[0].split(",")
    for column in columns if not fitting else ():
        words = [cell for cell in column if not is_number(cell)]
        if 0 < len(words) < len(column) / 2:
            raise InputError(f"There is no header, and {quoted(words[0])} stands in a column of numbers.")
    doubt = f"the rows could be {' or '.join(fitting)}" if fitting else "the rows do not show which column is which"
    example = (fitting or orders or ["s,a,s',r"])[0]
    raise InputError(f'There is no header, and {doubt}. Add a first line such as {example}, or --columns "{example}".')


def _fits(columns: dict[str, list[str]]) -> bool:
    states, landings, actions = set(columns["s"]), set(columns["s'"]), set(columns.get("a", ()))
    numbers_are_whole = all(re.fullmatch("-?[0-9]+", cell) or not is_number(cell) for cell in states | landings)
    actions_are_counted = all(cell.isdecimal() or not is_number(cell) for cell in actions)
    if not (numbers_are_whole and actions_are_counted and all(map(is_number, columns.get("r", ())))):
        return False
    if any(truth(cell) is None for cell in columns.get("done", ())):
        return False
    if "a'" in columns and actions.isdisjoint(columns["a'"]):
        return False
    if not states.isdisjoint(landings):
        return True
    # No state is both entered and left, so there is only the kind of name to go by.
    named_alike = any(map(is_number, states)) == any(map(is_number, landings))
    actions_are_states = any(not is_number(action) for action in actions & states)
    if any(re.search(r" [+\-−]?[0-9.]+$", cell) for cell in landings) and "r" not in columns:
        return False  # the reward may be stuck to the name
    is_one_plain_row = len(columns["s"]) == 1 and " " not in columns["s"][0]
    return named_alike and not actions_are_states and ("a" in columns or is_one_plain_row)
