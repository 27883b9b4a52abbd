"""A line of text as cells: separators, quotes, brackets, arrows, and the lines that hold no cells."""

import functools
import re

from qcore.errors import InputError

SEPARATORS = ",;\t| "

_OPENING, _CLOSING = "([{⟨〈", ")]}⟩〉"
_BRACKET_OR_QUOTE = re.compile(r"""[][(){}⟨⟩〈〉]|(?<![\w'])'[^']*'(?!\w)|"[^"]*\"""")
_ARROW = r"(?:-{1,3}>|={1,2}>|[→⟶⇒])"
_LIST_MARK = re.compile(r"\s*(?:[0-9]+[.):]|[-*•])\s+")
_EPISODE = r"(?:episode|epoch|trial|trajectory) ?#?[0-9]+"
_EPISODE_LINE = re.compile(rf'[\s#*|"]*{_EPISODE}(?:[\s*|",;:.]*$|\**:\**)', re.IGNORECASE)
_EPISODES_IN_A_ROW = re.compile(rf"(?:[\s*|,;:]*{_EPISODE}){{2,}}[\s*|,;:]*", re.IGNORECASE)


class OpenQuoteError(Exception):
    """A quoted cell goes on past the end of the text."""


def is_filler(line: str) -> bool:
    """An empty row, a rule as in Markdown, a code fence, or a list's bracket on a line of its own."""
    content = line.strip(SEPARATORS + '\xa0"')
    if content in ("", "[", "]") or content.startswith("```"):
        return True
    is_ruled = "--" in content or "==" in content or "─" in content or ("|" in line and "-" in content)
    return is_ruled and not content.strip(SEPARATORS + "-=:+─│┼├┤")


def after_episode_mark(line: str) -> str | None:
    """What follows `Episode 2:`, or None if the line does not begin an episode."""
    mark = _EPISODE_LINE.match(line)
    return line[mark.end() :] if mark else None


def names_several_episodes(line: str) -> bool:
    return bool(_EPISODES_IN_A_ROW.fullmatch(line))


def without_list_mark(line: str) -> str:
    mark = _LIST_MARK.match(line)
    return line[mark.end() :] if mark else line


def rows_in(line: str, separator: str, width: int | None = None) -> list[list[str]]:
    """Usually one row; but each tuple of `(A, go, B), (B, go, C)` is one. `width` settles doubts."""
    cells = split(line, separator)
    filled = [cell for cell in cells if cell]
    # A spreadsheet keeps a pasted tuple in a single cell.
    tuples = _tuples(filled[0] if len(filled) == 1 and '"' in line[:1] else without_list_mark(line))
    if tuples and not (len(tuples) == len(cells) == width and len(tuples[0]) != width):
        return tuples
    if len(cells) != width and re.search(_ARROW, line):
        return [split(line, separator, arrows=True)]
    return [cells]


def split(line: str, separator: str, arrows: bool = False, quotes: str = '"') -> list[str]:
    """Cells without their quotes and outer spaces. A separator inside brackets, as in (0,1), parts nothing."""
    if separator == " ":
        line = line.strip().replace("\t", " ")
    cell_pattern = _cell_pattern(separator, arrows, quotes)
    cells, place = [], 0
    while True:
        cell = cell_pattern.match(line, place)
        if cell is None:
            raise OpenQuoteError
        if cell["double"] is not None:
            cells.append((cell["double"].replace('""', '"') + cell["bare"]).strip())
        else:
            cells.append(((cell["single"] or "") + cell["bare"]).strip())
        if not cell["end"]:
            return cells
        place = cell.end()


def split_list(text: str) -> list[str]:
    """Names typed in one box or flag, between commas, semicolons or else spaces."""
    try:
        splits = [split(text.strip(), separator) for separator in ",; "]
    except OpenQuoteError:
        raise InputError("a quote is left open.") from None
    return [name for name in next((names for names in splits if len(names) > 1), splits[0]) if name]


@functools.cache
def _cell_pattern(separator: str, arrows: bool, quotes: str) -> re.Pattern[str]:
    end = " +" if separator == " " else re.escape(separator)
    if arrows:
        between = rf"{_ARROW}(?= *[^ {re.escape(separator)}])"
        # The first half of a labelled arrow, as in "A -east-> B".
        between += r"|(?<= )-{1,2}(?=[^\W\d]\w{0,100} ?-{1,3}>)"
        between = f"(?:{between})"
        end = rf" +{between} *|{between} *|{end}" if separator == " " else rf"{between}|{end}"
    single = r"'(?P<single>[^']*)'" if "'" in quotes else "(?P<single>(?!))"
    # Bounded, so that a bracket which never closes costs little.
    bracketed = r'\((?:[^()"]|\([^()"]{0,100}\)){0,100}\)|\[[^][()"]{0,100}\]'
    quoted = rf'"(?P<double>(?:[^"]|"")*+)"|{single}|(?!")'
    return re.compile(rf" *+(?:{quoted})(?P<bare>(?:{bracketed}|(?!{end}).)*+)(?P<end>{end}|\Z)", re.DOTALL)


def _tuples(line: str) -> list[list[str]] | None:
    """The rows of a line that holds nothing but tuples, perhaps as part of a list."""
    text = line.strip(SEPARATORS + ".")
    if text.startswith("<") and text.endswith(">") and text.count("<") == 1:
        text = f"({text[1:-1]})"
    if not text or text[0] not in _OPENING:
        return None
    surplus = text.count("[") - text.count("]")
    if surplus:
        text = text.removeprefix("[") if surplus > 0 else text.removesuffix("]")
    insides = _insides(text)
    if len(insides) == 1:
        listed = _insides(insides[0])
        if listed and all(len(_tuple_cells(inside)) >= 3 for inside in listed):
            insides = listed
    rows = [_tuple_cells(inside) for inside in insides]
    fewest = 2 if len(rows) == 1 else 3
    return rows if rows and all(len(row) >= fewest for row in rows) else None


def _insides(text: str) -> list[str]:
    """What each outermost pair of brackets holds; nothing if there is other text between them."""
    insides, depth, since = [], 0, 0
    for mark in _BRACKET_OR_QUOTE.finditer(text):
        if mark[0] in _OPENING:
            if depth == 0:
                if text[since : mark.start()].strip(SEPARATORS + "->→"):
                    return []
                since = mark.end()
            depth += 1
        elif mark[0] in _CLOSING:
            depth -= 1
            if depth == 0:
                insides.append(text[since : mark.start()])
                since = mark.end()
    return [] if depth or text[since:].strip(SEPARATORS) else insides


def _tuple_cells(inside: str) -> list[str]:
    inside = inside.translate(str.maketrans("‘’“”", "''\"\""))
    for separator in ";\t, ":
        try:
            cells = split(inside, separator, quotes="\"'")
        except OpenQuoteError:
            continue
        if len(cells) > 1:
            # NumPy 2 prints its numbers as np.int64(3).
            return [re.sub(r"np\.\w+\(([^()]*)\)", r"\1", cell) for cell in cells]
    return [inside]
