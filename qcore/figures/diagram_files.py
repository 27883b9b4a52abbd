"""A state diagram as HTML, GraphML or DOT."""

from collections.abc import Callable, Sequence

import networkx as nx

from qcore.diagram.experience import Move
from qcore.diagram.infer import Diagram
from qcore.figures.diagram import diagram_figure
from qcore.figures.export import embedded, plotting_script
from qcore.text.markup import Markup, document, table, tag
from qcore.text.numerals import short

KEY = (
    "S: the start. Double ring: absorbing. Dotted blue ring: more to try. "
    "Small grey arrowhead: seen one way only. Dotted line: uncertain."
)


def sentence(diagram: Diagram) -> str:
    return diagram.rule[0].upper() + diagram.rule[1:] + "."


def moves_table(diagram: Diagram, most: int = 2000) -> Markup:
    def rows(moves: Sequence[Move], kind: str) -> list[list[str]]:
        return [
            [m.state, m.action, m.next_state, f"{m.times:,}", short(m.reward), kind + (", ends" if m.terminal else "")]
            for m in moves
        ]

    order = {state: number for number, state in enumerate(diagram.states)}
    everything = rows(diagram.usual, "usual") + rows(diagram.mismoves, "mismove")
    everything += [
        [state, action, "", "0", "", "untried"] for state, actions in diagram.untried.items() for action in actions
    ]
    everything.sort(key=lambda row: (order[row[0]], row[1]))
    caption = f"The first {most:,} of {len(everything):,} rows" if len(everything) > most else None
    return table(["State", "Action", "Next", "Times", "Reward", "Kind"], everything[:most], caption)


def to_html(diagram: Diagram) -> str:
    body = (tag("p.finding", sentence(diagram)), embedded(diagram_figure(diagram)), tag("p", KEY), moves_table(diagram))
    return document("State diagram", body, plotting_script())


def to_graphml(diagram: Diagram) -> str:
    return '<?xml version="1.0" encoding="utf-8"?>\n' + "\n".join(nx.generate_graphml(diagram.graph)) + "\n"


def to_dot(diagram: Diagram) -> str:
    """With fixed positions, for `neato`."""
    graph = diagram.graph
    lines = ["graph states {", f"  layout=neato; label={_quoted(diagram.rule)};"]
    inches = max(1, (1 + max(map(len, graph))) / 5)  # between neighbours, since a circle grows with its name
    for state, data in graph.nodes(data=True):
        place = f"{inches * data['x']:g},{0 - inches * data['y']:g}"
        style = f"shape={'doublecircle' if data['absorbing'] else 'circle'}" + (", style=bold" if data["start"] else "")
        lines.append(f'  {_quoted(state)} [label={_quoted(state)}, pos="{place}!", {style}];')
    lines += [
        f"  {_quoted(one)} -- {_quoted(other)} [tooltip={_quoted(moves)}];"
        for one, other, moves in graph.edges(data="moves")
    ]
    return "\n".join([*lines, "}"]) + "\n"


def _quoted(text: str) -> str:
    """Graphviz reads backslash escapes and HTML entities even inside quotes."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'


WRITERS: dict[str, Callable[[Diagram], str]] = {".html": to_html, ".graphml": to_graphml, ".dot": to_dot}
