"""A browser tab without the browser: it finds controls by their labels, and speaks to a real Session."""

import base64
import json
from html.parser import HTMLParser
from itertools import count
from urllib.parse import parse_qsl

from qcore.runs import packing
from qcore.screens.base.jobs import Job
from qcore.screens.session.session import Session

_visits = count()


class Element:
    def __init__(self, name, attributes):
        self.name = name
        self.attributes = attributes
        self.children = []

    @property
    def text(self):
        """As it is read: without key caps and style sheets."""
        if self.name in ("kbd", "style"):
            return ""
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    @property
    def label(self):
        return self.attributes.get("aria-label") or self.text

    def options(self):
        return [each for each in self.descendants() if each.name == "option"]

    def descendants(self):
        for child in self.children:
            if isinstance(child, Element):
                yield child
                yield from child.descendants()


class _Parser(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.open = [Element("root", {})]
        self.feed(html)

    def handle_starttag(self, name, attributes):
        element = Element(name, dict(attributes))
        self.open[-1].children.append(element)
        if name not in ("input", "br"):
            self.open.append(element)

    def handle_endtag(self, name):
        assert self.open.pop().name == name

    def handle_data(self, text):
        self.open[-1].children.append(text)


def _fail(error):
    raise error


class Tab:
    def __init__(self, address="", start_job=Job.run):
        self.start_job = start_job
        self.backup, self.stored, self.downloads = {}, {}, []
        self.open(address)

    # What a visitor does

    def open(self, address):
        """Load an address in this tab, on a server that has never heard of it."""
        page, _, query = address.partition("?")
        self.page = page or "step_through"
        self.session = Session(self.start_job, on_fault=_fail)
        self.visit, self.seen, self.sent = str(next(_visits)), 0, 0
        self.regions, self.figures = {}, {}
        self.exchange(opening={"query": query, "backup": dict(self.backup), "stored": list(self.stored.values())})

    def restart_server(self):
        packing._store.clear()
        self.open(self.address)

    def go_to(self, page):
        self.page = page
        self.exchange()

    def click(self, label):
        control = self.control(label)
        if control.attributes.get("type") == "checkbox":
            self._use(control, "0" if "checked" in control.attributes else "1")
        else:
            self._use(control, control.attributes.get("value", ""))

    def press(self, *keys):
        for key in keys:
            [button] = [each for each in self.elements() if key in each.attributes.get("aria-keyshortcuts", "").split()]
            self._use(button, button.attributes.get("value", ""))

    def fill(self, label, text):
        self._use(self.control(label), text, typed=True)

    def choose(self, label, title):
        control = self.control(label)
        [option] = [each for each in control.options() if title in (each.text, each.attributes["value"])]
        self._use(control, option.attributes["value"])

    def upload(self, label, name, content):
        data = content.encode() if isinstance(content, str) else content
        self._use(self.control(label), name, data=base64.b64encode(data).decode())

    def download(self, label):
        before = len(self.downloads)
        self.click(label)
        assert len(self.downloads) == before + 1, self.notice
        return self.downloads[-1]

    def send(self, act, value="", **details):
        self.sent += 1
        self.exchange([{"id": self.sent, "page": self.page, "act": act, "value": value, **details}])

    # What a visitor sees

    @property
    def workspace(self):
        return self.session.visit.workspace

    @property
    def run(self):
        return self.workspace.run

    @property
    def address(self):
        return f"{self.page}?{self.frame['query']}"

    @property
    def link(self):
        return dict(parse_qsl(self.frame["query"]))

    @property
    def text(self):
        return self._root.text

    @property
    def notice(self):
        return self.texts("notice")[0]

    def texts(self, kind):
        return [each.text for each in self.elements() if kind in each.attributes.get("class", "").split()]

    def elements(self):
        return list(self._root.descendants())

    @property
    def pictures(self):
        return {
            each.attributes["data-figure"]: each
            for each in self.elements()
            if each.children and "data-figure" in each.attributes
        }

    def parts(self, picture, name):
        return [each for each in self.pictures[picture].descendants() if each.attributes.get("data-part") == name]

    def drawn(self, picture, part="numbers"):
        return [text.text for group in self.parts(picture, part) for text in group.children]

    def labels(self):
        return [each.label for each in self.elements() if "data-act" in each.attributes]

    def control(self, label):
        found = [each for each in self.elements() if "data-act" in each.attributes and each.label == label]
        # A lesson repeats the sidebar's controls.
        acts = {(each.attributes["data-act"], each.attributes.get("value")) for each in found}
        assert len(acts) == 1, f"{label!r} among {self.labels()}"
        return found[0]

    def value(self, label):
        control = self.control(label)
        if control.name == "select":
            return next(each.text for each in control.options() if "selected" in each.attributes)
        return control.text.removeprefix("\n") if control.name == "textarea" else control.attributes["value"]

    # The wire

    def exchange(self, events=(), **extras):
        message = {"visit": self.visit, "seen": self.seen, "events": list(events), **extras}
        self.frame = frame = json.loads(json.dumps(self.session.answer(message, self.page)))
        self.downloads += [
            base64.b64decode(d["data"]).decode("utf-8-sig") for d in frame["downloads"] if d["frame"] > self.seen
        ]
        self.seen = frame["number"]
        for kind in ("regions", "figures", "backup", "stored"):
            getattr(self, kind).update({name: text for name, text in frame[kind].items() if text is not None})
        self._root = _Parser("".join(self.regions[name] for name in ("shell", "sidebar", "main", "below"))).open[0]
        if frame["page"] != self.page:
            self.go_to(frame["page"])

    def _use(self, control, value, **details):
        self.send(control.attributes["data-act"], value, **details)
