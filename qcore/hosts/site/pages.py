"""One HTML file for each screen. It holds the screen's first frame, to look at while Python starts."""

import re
from urllib.parse import quote

from qcore.hosts.site.first_frames import first_frame
from qcore.screens.catalogue import HOME, SCREENS
from qcore.text.markup import Markup, tag

PAGE_FILES = {name: "index.html" if name == HOME else f"{name}.html" for name in SCREENS}

_NAME = "Qstep"
_SLOT = re.compile(r'(<\w+ [^<>]*data-region="(\w+)"[^<>]*>)(?=</)')
# Without an icon of its own, a browser asks the server's root for one.
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="6" fill="#0b63b5"/>'
    '<path d="M17 18l8 8M23 15a7.5 7.5 0 1 0 0 .1" fill="none" stroke="#fff" stroke-width="3.5"/></svg>'
)


def page_html(page: str, assets: str) -> str:
    head = [
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", _window_title(page)),
        _link("icon", "data:image/svg+xml," + quote(_ICON)),
        _link("stylesheet", f"{assets}/site.css"),
        tag("script", src=f"{assets}/arrival.js"),
        tag("script", type="module", src=f"{assets}/page.js"),
    ]
    body = [_header(page), tag("main", _preview(page)), _status()]
    return "<!doctype html>\n" + str(tag("html", tag("head", head), tag("body", body), lang="en"))


def _window_title(page: str) -> str:
    return f"{SCREENS[page].title} · {_NAME}"


def _link(relation: str, address: str) -> Markup:
    return Markup('<link rel="{}" href="{}">').format(relation, address)


def _header(page: str) -> Markup:
    links = [
        tag(
            "a",
            SCREENS[name].title,
            href=file,
            data_page=name,
            data_title=_window_title(name),
            aria_current=name == page and "page",
        )
        for name, file in PAGE_FILES.items()
    ]
    return tag("header.site-header", tag("b.site-name", _NAME), tag("nav", links, aria_label="Screens"))


def _preview(page: str) -> Markup:
    regions = first_frame(page)["regions"]
    filled = _SLOT.sub(lambda slot: slot[1] + regions[slot[2]], regions["shell"])
    return tag("div.stage.site-preview", Markup(filled), inert=True, aria_busy="true")


def _status() -> Markup:
    return tag(
        "div.site-status",
        tag("span", "Starting Python in your browser…", role="status"),
        tag("noscript", "It needs JavaScript, which is switched off."),
        tag("button", "Stop", type="button", hidden=True),
    )
