"""HTML in which all text is escaped unless it was built here."""

import functools
from collections.abc import Iterable, Sequence
from html import escape

from markupsafe import Markup

__all__ = ["Markup", "document", "joined", "table", "tag"]

_PRINT_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1c23; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: .75rem 0; font-size: .92em; font-variant-numeric: tabular-nums }
th, td { border: 1px solid #aab; padding: .25rem .4rem; text-align: right }
th { background: #f1f3f7 } caption { text-align: left; font-weight: 600 }
table.blank td { min-width: 3rem; height: 1.8rem } code { font-size: .9em }
.new-page { break-before: page } .finding { border-left: 4px solid #0b63b5; padding-left: .8rem }
@media print { body { font-size: 10pt; margin: 0 } table { break-inside: avoid; font-size: 7.5pt } }
"""


def joined(*children: object) -> Markup:
    return Markup(_html(children))


def tag(element: str, *children: object, **attributes: object) -> Markup:
    """`tag("p.note.small", "text", data_id=3)`. Children may be nested lists; None and False vanish."""
    opening, closing = _ends(element)
    for key, value in attributes.items():
        if value is not None and value is not False:
            opening += f' {key.replace("_", "-")}="{"" if value is True else escape(str(value))}"'
    # Markup's own constructor only looks for an __html__ method, and a frame makes hundreds of tags.
    return str.__new__(Markup, f"{opening}>{_html(children)}{closing}" if closing else f"{opening}>")


def table(
    header: Sequence[object], rows: Iterable[Sequence[object]], caption: str | None = None, kind: str = ""
) -> Markup:
    """The first cell of each row is its heading."""
    body = [tag("tr", tag("th", row[0], scope="row"), [tag("td", cell) for cell in row[1:]]) for row in rows]
    head = tag("thead", tag("tr", [tag("th", cell, scope="col") for cell in header]))
    return tag(f"table.{kind}", caption and tag("caption", caption), head, tag("tbody", body))


def document(title: str, *body: object) -> str:
    """A page that stands alone, offline and on paper."""
    head = tag("head", tag("meta", charset="utf-8"), tag("title", title), tag("style", Markup(_PRINT_STYLE)))
    return "<!doctype html>\n" + str(tag("html", head, tag("body", tag("h1", title), body), lang="en"))


@functools.lru_cache(maxsize=1024)
def _ends(element: str) -> tuple[str, str]:
    """The opening tag, as far as its attributes, and the closing tag if there is one."""
    name, *classes = element.split(".")
    opening = f"<{name}" + (f' class="{" ".join(filter(None, classes))}"' if any(classes) else "")
    return opening, "" if name in ("input", "br", "meta") else f"</{name}>"


def _html(children: Iterable[object]) -> str:
    pieces: list[str] = []
    for child in children:
        if isinstance(child, Markup):
            pieces.append(child)
        elif isinstance(child, (list, tuple)):
            pieces.append(_html(child))
        elif child is not None and child is not False:
            pieces.append(escape(str(child)))
    return "".join(pieces)
