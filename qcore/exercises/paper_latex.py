"""A paper as LaTeX source that needs only a basic installation. No text in it is ever taken for a command."""

import re
import unicodedata

from qcore.exercises.paper import LINE_WIDTH, Block, Heading, Lines, NewPage, Paper, Paragraph, Table, text_width

_PREAMBLE = r"""\documentclass[10pt]{article}
% This page is as narrow as A4 and as short as Letter, so it prints whole on either.
\usepackage[paperwidth=210mm,paperheight=11in,margin=18mm,includefoot]{geometry}
\usepackage{iftex,array,longtable}
\ifPDFTeX
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
@UNKNOWN@\else
\usepackage{fontspec}
\fi
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\setlength{\tabcolsep}{4pt}
\setlength{\LTleft}{0pt}
\setlength{\LTpre}{4pt}
\setlength{\LTpost}{4pt}
\renewcommand{\arraystretch}{1.3}
\raggedright
\begin{document}
"""
_SPECIAL = {character: "\\" + character for character in "#$%&_{}"}
_SPECIAL |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
_SPECIAL |= {"`": r"\textasciigrave{}", "'": r"\textquotesingle{}", '"': r"\textquotedbl{}"}
# In braces, these neither join with the next character nor open an argument.
_SPECIAL |= {character: "{" + character + "}" for character in "[]*<>"}
_MATH = {
    "−": "-",
    "×": r"\times",
    "·": r"\cdot",
    "←": r"\leftarrow",
    "→": r"\rightarrow",
    "↑": r"\uparrow",
    "↓": r"\downarrow",
    "≈": r"\approx",
    "≤": r"\leq",
    "≥": r"\geq",
    "≠": r"\neq",
    "∞": r"\infty",
    "√": r"\surd",
    "′": "{}'",
    "⟨": r"\langle",
    "⟩": r"\rangle",
    "λ": r"\lambda",
    "ε": r"\varepsilon",
}
_GREEK = "αβγδζηθικμνξπρστυφχψωΓΔΘΞΠΣΦΨΩ"
_KNOWN_TO_PDFTEX = re.compile(
    r"[\x20-\x7e\xa0-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e–—‘’“”…€]"
)
_LONGEST_WORD = 16
_LONGEST_UNBROKEN = 25  # rows


def latex_source(paper: Paper) -> str:
    body = "\n\n".join([_title(paper.title), *map(_block, paper.blocks)])
    unknown = unknown_to_pdftex(body)
    stand_ins = [rf"\DeclareUnicodeCharacter{{{ord(each):04X}}}{{{{[U+{ord(each):04X}]}}}}" for each in unknown]
    if stand_ins:
        stand_ins.insert(0, "% pdfLaTeX lacks these characters. To print them, use LuaLaTeX with a font that has them.")
    preamble = _PREAMBLE.replace("@UNKNOWN@", "".join(line + "\n" for line in stand_ins))
    return f"{preamble}\n{body}\n\n\\end{{document}}\n"


def unknown_to_pdftex(source: str) -> list[str]:
    return sorted({character for character in source if character != "\n" and not _KNOWN_TO_PDFTEX.match(character)})


def escaped(text: str) -> str:
    words = []
    for word in unicodedata.normalize("NFC", text).split():
        glue = r"\allowbreak{}" if len(word) > _LONGEST_WORD else ""
        words.append(re.sub(r"([-,])(?=\1)", r"\1{}", glue.join(map(_character, word))))
    return " ".join(words)


def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if character in _MATH:
        return f"${_MATH[character]}$"
    if character in _GREEK:
        name = unicodedata.name(character).split()[-1]
        return f"$\\{name.lower() if character.islower() else name.capitalize()}$"
    kind, _, plain = unicodedata.decomposition(character).partition(" ")
    if kind in ("<sub>", "<super>") and " " not in plain:
        return f"\\text{kind[1:-1]}script{{{_character(chr(int(plain, 16)))}}}"
    return character if character.isprintable() else ""


def _title(text: str) -> str:
    return rf"\section*{{{escaped(text)}}}"


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return rf"\subsection*{{{escaped(block.text)}}}"
    if isinstance(block, NewPage):
        return "\\clearpage\n" + _title(block.title)
    if isinstance(block, Paragraph):
        paragraphs = [list(filter(None, map(escaped, part.splitlines()))) for part in block.text.split("\n\n")]
        return "\n\n".join("\\\\\n".join(lines) for lines in paragraphs)
    if isinstance(block, Lines):
        lines = [rf"\textbf{{{escaped(block.title)}}}", *(rf"\hspace*{{1.5em}}{escaped(line)}" for line in block.lines)]
        return "\\\\*\n".join(lines[:2]) + "".join("\\\\\n" + line for line in lines[2:])
    if isinstance(block, Table):
        return "\n\n".join(map(_table, block.pieces()))
    return rf"\vspace{{{block.lines}\baselineskip}}"


def _table(piece: Table) -> str:
    columns = []
    for place, (width, *cells) in enumerate(zip(piece.widths, piece.header, *piece.rows, strict=True)):
        if "" in cells or max(map(text_width, cells)) > width:
            share = f"{width / LINE_WIDTH:.3f}"
            columns.append(rf">{{\raggedright\arraybackslash}}p{{\dimexpr {share}\linewidth-2\tabcolsep}}")
        else:
            columns.append("l" if place < piece.keys else "r")
    header, *rows = (" & ".join(map(escaped, row)) + r" \\ \hline" for row in (piece.header, *piece.rows))
    caption = rf"\textbf{{{escaped(piece.caption)}}}" if piece.caption else ""
    layout = f"{{|{'|'.join(columns)}|}}"
    if len(rows) > _LONGEST_UNBROKEN:
        lines = [caption, rf"\nopagebreak{{\small\begin{{longtable}}{layout}\hline", header + r"\endhead", *rows]
        return "\n".join([*lines, r"\end{longtable}}"])
    lines = [caption and caption + r"\\*[3pt]", rf"{{\small\begin{{tabular}}{layout}\hline", header, *rows]
    return "\n".join([*filter(None, lines), r"\end{tabular}}"])
