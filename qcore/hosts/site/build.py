"""Puts a site's files together."""

import json
from collections.abc import Callable
from pathlib import Path

from qcore.figures.export import plotly_folder
from qcore.hosts.site import bytecode, downloads, packages
from qcore.hosts.site.answers import prepared_answers
from qcore.hosts.site.archives import untarred, unzipped, zipped
from qcore.hosts.site.cache import Files, digest
from qcore.hosts.site.course import course_text
from qcore.hosts.site.pages import PAGE_FILES, page_html

type Tell = Callable[[str], object]

_HERE = Path(__file__).parent
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip")


def site_files(tell: Tell) -> Files:
    """With the worlds and exercises that are on offer. The pages come last, after all that they name.

    A browser may keep any other file for ever, since the name of its folder changes with its content.
    """
    folders = {name: _in_folder(name, files) for name, files in _python(tell).items()}
    parts = {name: folder for name, (folder, _) in folders.items()}
    at_once = ["numpy", *packages.AT_ONCE]
    contents = {"folders": parts, "atOnce": at_once, "later": packages.WHEN_IMPORTED, "course": course_text()}
    assets, asset_files = _in_folder("qstep", _browser_files() | {"contents.json": json.dumps(contents).encode()})
    files = {name: data for _, each in folders.values() for name, data in each.items()} | asset_files
    return files | {file: page_html(page, assets).encode() for page, file in PAGE_FILES.items()}


def _python(tell: Tell) -> dict[str, Files]:
    """Pyodide, and the archives of the packages."""
    from_npm = untarred(downloads.fetched(downloads.PYODIDE, tell))
    pyodide = {name: from_npm[f"package/{name}"] for name in _PYODIDE_FILES}
    sources = {name: packages.package_files(name) for name in (*packages.AT_ONCE, *packages.WHEN_IMPORTED)}
    sources["numpy"] = packages.numpy_files(downloads.fetched(downloads.NUMPY, tell))

    compiled = bytecode.bytecode_of(pyodide, {name: data for files in sources.values() for name, data in files.items()})
    library = bytecode.with_bytecode(unzipped(pyodide["python_stdlib.zip"]), bytecode.STANDARD_LIBRARY, compiled)
    pyodide["python_stdlib.zip"] = zipped(library)
    sources["qcore"] |= prepared_answers(sources["qcore"], tell)
    archives = {
        f"{name}.zip": zipped(bytecode.with_bytecode(files, bytecode.PACKAGES, compiled))
        for name, files in sources.items()
    }
    # Some servers do not know .mjs for a script, and browsers then refuse it.
    return {"pyodide": {name.replace(".mjs", ".js"): data for name, data in pyodide.items()}, "packages": archives}


def _browser_files() -> Files:
    """The site's own scripts, the stage's under browser/, and the app's font."""
    files = {path.name: path.read_bytes() for path in (_HERE / "web").iterdir()}
    for path in (_HERE.parent / "browser").rglob("*.*"):
        files[path.relative_to(_HERE.parent).as_posix()] = path.read_bytes()
    for font in packages.package_folder("streamlit").glob("static/**/SourceSansVF-Upright*.woff2"):
        files["source-sans.woff2"] = font.read_bytes()
    return files | {"plotly.min.js": (plotly_folder() / "plotly.min.js").read_bytes(), "NOTICE.txt": _notice()}


def _notice() -> bytes:
    names = [name for name in (*packages.AT_ONCE, *packages.WHEN_IMPORTED) if name != "qcore"]
    names.append("font-source-sans-pro")  # for the text of the font's licence
    licences = [f"## {name}\n\n{packages.licence_of(name)}" for name in names]
    return "\n\n".join([(_HERE / "notice.txt").read_text(encoding="utf-8"), *licences]).encode()


def _in_folder(kind: str, files: Files) -> tuple[str, Files]:
    folder = f"{kind}-{digest(files)}"
    return folder, {f"{folder}/{name}": data for name, data in files.items()}
