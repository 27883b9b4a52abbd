"""Write the app as static files, for any web server. Python then runs in each visitor's browser.

It needs Node.js. The first time, it fetches Pyodide with npm, and NumPy for it with pip.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from qcore.cli import offers
from qcore.cli.output import note
from qcore.hosts.site.build import site_files
from qcore.hosts.site.folder import require_room, write_site
from qcore.hosts.site.pages import PAGE_FILES
from qcore.runs import packing
from qcore.screens.base.offered import offered_exercises, offered_names
from qcore.screens.catalogue import HOME
from qcore.screens.exercises.offered import student_options
from qcore.screens.exercises.options import PAGE as EXERCISES

_PUBLIC = (
    "Nothing in a site is secret: visitors can read each world's whole map and rules, "
    "and have Qstep work out any exercise's key."
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="the folder; its other files are kept")
    offers.add_flags(parser)


def main(options: Namespace) -> None:
    folder = Path(options.output)
    require_room(folder, list(PAGE_FILES.values()))
    offers.offer_all(options)
    files = site_files(note)
    write_site(folder, files)
    if options.world or options.exercise:
        note(_PUBLIC)
    print(f"Wrote the site to {folder} ({sum(map(len, files.values())) / 1e6:.0f} MB). Copy it to any web server.")
    for name in offered_names():
        print(f"{name}: {PAGE_FILES[HOME]}?{packing.to_query({'world': name})}")
    for title, texts in offered_exercises().items():
        query = packing.to_query(student_options(texts))
        # A long one can be chosen on the page, though no link can hold it.
        print(f"{title}: {PAGE_FILES[EXERCISES]}" + ("" if packing.labels_in(query) else f"?{query}"))
    print("To try it here, run `python3 -m http.server --bind 127.0.0.1` in that folder.")
