"""The part of bytecode.py that runs in Pyodide."""

import importlib
import py_compile
import sys
import tempfile
import zipfile
from pathlib import Path

from qcore.hosts.site.first_frames import first_frame
from qcore.screens.catalogue import SCREENS


def compile_what_is_used(target: str) -> None:
    """The rest stays as source, which is smaller, and is compiled if it is ever imported."""
    importlib.import_module("qcore.hosts.site.startup")
    for page in SCREENS:
        first_frame(page)
    with zipfile.ZipFile(target, "w") as archive, tempfile.TemporaryDirectory() as folder:
        for path, source in _loaded_sources().items():
            copy, compiled = Path(folder, "module.py"), Path(folder, "module.pyc")
            copy.write_bytes(source)
            mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
            py_compile.compile(str(copy), str(compiled), path, doraise=True, invalidation_mode=mode)
            archive.write(compiled, path)


def _loaded_sources() -> dict[str, bytes]:
    specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
    return {
        spec.origin: spec.loader.get_data(spec.origin)
        for spec in specs
        if spec and spec.has_location and spec.origin.endswith(".py")
    }
