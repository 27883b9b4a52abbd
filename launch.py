"""Sets Qstep up in .venv, then starts the app or runs the tests. Needs nothing but Python.

python3 launch.py [options of qlearn app]
python3 launch.py test [options of pytest]
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
OLDEST_PYTHON = (3, 15)


def install(extra: str) -> None:
    """Does nothing if this was done before with the same dependencies."""
    wanted = (ROOT / "requirements.txt").read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    stamp = VENV / f"installed-{extra}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv. This takes a minute or two, once.", file=sys.stderr)
    if not has_usable_python():
        if VENV.exists():
            print("The .venv that is there has an older Python, or none, so it is made anew.", file=sys.stderr)
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]"], cwd=ROOT, check=True)
    # As pip does for an ordinary install; it halves the command's start where Python may not write caches.
    subprocess.run([PYTHON, "-m", "compileall", "-q", "qcore"], cwd=ROOT, check=False)
    stamp.write_bytes(wanted)


def has_usable_python() -> bool:
    is_too_old = f"import sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"
    return Path(PYTHON).exists() and subprocess.call([PYTHON, "-c", is_too_old]) == 0


def install_chromium() -> None:
    if any(map(shutil.which, (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"))):
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True)
    else:
        subprocess.run([PYTHON, "-m", "playwright", "install", "chromium"], check=True)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Qstep needs Python {}.{} or later.".format(*OLDEST_PYTHON))
    testing = arguments[:1] == ["test"]
    try:
        install("dev" if testing else "gym")
        if testing:
            install_chromium()
            return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
        command = [PYTHON, "-m", "qcore", "app", *arguments]
        if os.name != "nt":
            os.execv(PYTHON, command)
        return subprocess.call(command)
    except subprocess.CalledProcessError as error:
        sys.exit(f"Set-up failed at: {' '.join(error.cmd)}")
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
