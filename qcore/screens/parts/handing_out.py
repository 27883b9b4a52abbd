"""What goes to a class: a sheet, its key, and a link that shows the question with the checker."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from qcore.exercises.paper import Block, Paper
from qcore.exercises.paper_html import html_block
from qcore.runs import packing
from qcore.screens.base.options import Flag, Option
from qcore.screens.base.screen import Action, Event
from qcore.screens.base.workspace import Download, Workspace
from qcore.screens.parts import controls, notices
from qcore.text.markup import Markup, joined, tag

_FORMS = {"html": "HTML", "tex": "LaTeX"}
_ABOUT_THE_LINK = "It shows the question and the checker, and no key. Right-click to copy it."


def paper_buttons() -> Markup:
    buttons = [
        controls.download_button(f"{part.capitalize()} ({form})", "save-paper", f"{part}.{suffix}")
        for suffix, form in _FORMS.items()
        for part in ("sheet", "key")
    ]
    return tag("div.paper-buttons", buttons)


def paper_action(paper_of: Callable[[Workspace, bool], tuple[str, Paper]]) -> dict[str, Action]:
    """`paper_of` is told whether the key is wanted, and gives the start of the file's name with the paper."""

    def make(workspace: Workspace, event: Event) -> Download:
        is_key, is_latex = event.value.startswith("key"), event.value.endswith("tex")
        stem, paper = paper_of(workspace, is_key)
        name = f"{stem}-{'key' if is_key else 'sheet'}.{'tex' if is_latex else 'html'}"
        return Download(name, paper.latex() if is_latex else paper.html())

    return {"save-paper": controls.downloading(make)}


def student_link(workspace: Workspace, for_students: Flag, question: Iterable[Option[Any]]) -> Markup:
    """It holds the question's options alone: no answer, and no position."""
    texts = {option.name: workspace.text_of(option) for option in question if option.name in workspace.options}
    query = packing.to_query({for_students.name: "1"} | texts)
    if packing.labels_in(query):
        return notices.problem("This is too long to fit in a link for students. Hand out the sheet instead.")
    link = tag("a", "Link for students", href=f"?{query}", target="_blank", rel="noopener")
    return joined(tag("p.student-link", link), tag("p.small", _ABOUT_THE_LINK))


def on_screen(title: str, blocks: Sequence[Block]) -> Markup:
    return tag("section.paper", tag("h2", title), [html_block(block) for block in blocks])
