"""The Python packages that go into a site. All but NumPy are copied as they are installed, so they match the app's."""

from importlib import metadata
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from qcore.errors import InputError
from qcore.figures.export import plotly_folder
from qcore.hosts.site.archives import unzipped
from qcore.hosts.site.cache import Files

AT_ONCE = ("markupsafe", "networkx", "qcore")
WHEN_IMPORTED = ("charset_normalizer", "et_xmlfile", "openpyxl", "plotly")

_UNUSED_FOLDERS = {"__pycache__", "tests", "f2py", "include", "_app", "cli", "notebook", "streamlit"}
_UNUSED_SUFFIXES = {".pyi", ".pxd", ".a", ".pyd"}


def package_files(name: str) -> Files:
    """Without machine code. Those that have some also have the same in Python."""
    if name == "plotly":
        # Reports that are downloaded hold its script. Its Python is not used.
        script = (plotly_folder() / "plotly.min.js").read_bytes()
        return {"plotly/__init__.py": b"", "plotly/package_data/plotly.min.js": script}
    folder = package_folder(name)
    paths = {path.relative_to(folder.parent).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in paths.items() if _is_used(name) and path.suffix != ".so"}


def numpy_files(wheel: bytes) -> Files:
    return {name: data for name, data in unzipped(wheel).items() if _is_used(name)}


def package_folder(name: str) -> Path:
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise InputError(f"Building a site needs the Python package {name}, which is not installed.")
    return Path(spec.origin).parent


def licence_of(name: str) -> str:
    """The texts that came with an installed package."""
    files = [file for file in metadata.files(name) or () if file.name.upper().startswith(("LICENSE", "LICENCE"))]
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def _is_used(name: str) -> bool:
    path = PurePosixPath(name)
    return path.suffix not in _UNUSED_SUFFIXES and _UNUSED_FOLDERS.isdisjoint(path.parts)
