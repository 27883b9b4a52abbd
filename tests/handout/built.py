"""Builds exported libraries, strictly."""

import ctypes
import os
import shutil
import subprocess

import pytest

from qcore.handout import library_files

needs_compilers = pytest.mark.skipif(not (os.environ.get("CI") or shutil.which("c++")), reason="needs C and C++")
STRICT = ("-Wall", "-Wextra", "-pedantic", "-Werror")


def run_in(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def build(world, folder):
    for name, text in library_files(world).items():
        (folder / name).write_text(text, encoding="utf-8")
    run_in(folder, "cc", *STRICT, "-fPIC", "-c", "world.c")
    run_in(folder, "cc", "-shared", "world.o", "-o", "world.so")
    return folder / "world.so"


def loaded(world, folder):
    library = ctypes.CDLL(str(build(world, folder)))
    library.InitializeWorld.argtypes = [ctypes.c_int, ctypes.c_float]
    library.ApplyAction.restype = ctypes.c_double
    library.Reset.restype = ctypes.c_bool
    ctypes.CDLL(None).srand(1)
    return library
