"""A paper as a page that stands alone, and prints whole on A4 and on Letter."""

from qcore.exercises.paper import Block, Heading, Lines, NewPage, Paper, Paragraph, Table
from qcore.text.markup import Markup, document, joined, table, tag

_LONGEST_UNBROKEN = 25  # rows
_LONGEST_UNWRAPPED = 18  # characters
_STYLE = """
@page { margin: 18mm }
h1, h2, h3, p, caption { overflow-wrap: anywhere } h1 { font-size: 1.6em; line-height: 1.2 }
h2, h3, caption { break-after: avoid } p { white-space: pre-wrap } caption { min-width: 20em }
tr, .lines { break-inside: avoid } tbody th { text-align: left }
td, th { white-space: nowrap } .wraps { display: block; white-space: normal; overflow-wrap: anywhere; text-align: left }
td:empty { min-width: 3.6em; height: 1.7em }
.lines { margin: .5em 0 } .lines p { margin: 0 } .lines p + p { padding-left: 3em; text-indent: -1.5em }
@media print {
  body { max-width: none; padding: 0 } table { font-size: 8pt; line-height: 1.3 } table.long { break-inside: auto }
}
"""


def html_page(paper: Paper) -> str:
    return document(paper.title, tag("style", Markup(_STYLE)), [html_block(block) for block in paper.blocks])


def html_block(block: Block) -> Markup:
    if isinstance(block, Heading):
        return tag("h3", block.text)
    if isinstance(block, NewPage):
        return tag("h2.new-page", block.title)
    if isinstance(block, Paragraph):
        return tag("p", block.text)
    if isinstance(block, Lines):
        return tag("div.lines", tag("p", tag("b", block.title)), [tag("p", line) for line in block.lines])
    if isinstance(block, Table):
        return joined([_table(piece) for piece in block.pieces()])
    return tag("div", style=f"margin-bottom:{1.5 * block.lines}em")  # a margin never starts an empty page


def _table(piece: Table) -> Markup:
    header, *rows = ([_cell(text) for text in row] for row in (piece.header, *piece.rows))
    return table(header, rows, piece.caption or None, "long" if len(rows) > _LONGEST_UNBROKEN else "")


def _cell(text: str) -> object:
    return tag("span.wraps", text) if len(text) > _LONGEST_UNWRAPPED else text
