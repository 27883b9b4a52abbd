"""Compiles modules when the site is built, which spares every visitor several seconds.

Bytecode belongs to one version of Python, so Pyodide's own makes it, under Node.js.
"""

import tempfile
from pathlib import Path

from qcore.hosts.site.archives import unzipped, zipped
from qcore.hosts.site.cache import Files, cached
from qcore.hosts.site.downloads import run_tool

STANDARD_LIBRARY, PACKAGES = "/lib/python314.zip/", "/lib/python3.14/site-packages/"


def bytecode_of(pyodide: Files, packages: Files) -> Files:
    """For each module that the screens load, by the path of its source in Pyodide."""
    script = Path(__file__).with_name("bytecode_in_node.js").read_bytes()
    inputs = pyodide | {"compile.mjs": script}

    def make() -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            for name, data in (inputs | {"packages.zip": zipped(packages)}).items():
                Path(folder, name).write_bytes(data)
            run_tool("node", "compile.mjs", folder=Path(folder))
            return Path(folder, "bytecode.zip").read_bytes()

    return {f"/{name}": data for name, data in unzipped(cached("bytecode", inputs | packages, make)).items()}


def with_bytecode(files: Files, place: str, bytecode: Files) -> Files:
    """Bytecode takes the place of its source. `place` is where these files lie in Pyodide."""
    compiled = {name + "c": bytecode[place + name] for name in files if place + name in bytecode}
    return {name: data for name, data in files.items() if name + "c" not in compiled} | compiled
