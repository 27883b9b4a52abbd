"""The `qlearn` command. Each subcommand is a module here with `add_arguments` and `main`."""

import argparse
import gc
import importlib
import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NoReturn

from qcore.errors import InputError, listed, quoted
from qcore.text.typed_numbers import plain_signs
lazy from qcore.cli.flags import input_files
lazy from qcore.cli.output import checked_stdout, discard_stdout
lazy from qcore.worlds import LIBRARY_SUFFIXES
lazy from qcore.worlds.library import header_of, supervised

_INTERRUPTED = 130
_BROKEN_PIPE = 141

COMMANDS = {
    "app": "start the web app",
    "site": "write the app as static files, for any web server",
    "solve": "print a world's exact values",
    "replay": "apply the updates of a typed or logged trajectory",
    "exercise": "work any episodes as an exercise, with a sheet, a key and a checker",
    "check": "mark the logs of students' programs, update by update",
    "trials": "work the CS444 approximate-Q trials",
    "diagram": "infer the state diagram from a log or a fresh run",
    "library": "write a world as a C library for students to link",
    "sweep": "repeat runs over seeds and settings",
    "questions": "run the homework's or the textbook's experiments",
    "worlds": "list the built-in worlds",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # a pipe on Windows would otherwise refuse α
    _load_quickly()
    status = run(sys.argv[1:] if arguments is None else arguments)
    if status == _INTERRUPTED:  # Python would wait for a thread that is still compiling
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)
    sys.exit(status)


def _load_quickly() -> None:
    """What importing makes never dies. Collecting it, on the way and at the exit, would be a fifth of a short run.

    That is why this module imports the rest of Qstep lazily.
    """
    gc.disable()
    importlib.import_module("qcore.cli.flags")
    gc.freeze()
    gc.enable()


def run(arguments: Sequence[str]) -> int:
    """Carry out one command line, and return its exit status."""
    try:
        with checked_stdout():
            status = _dispatch(list(arguments))
    except InputError as error:
        print(f"qlearn: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nqlearn: interrupted.", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        discard_stdout()
        return _BROKEN_PIPE
    return status or 0


def _dispatch(arguments: list[str]) -> int | None:
    """A command that marks something returns its exit status."""
    name = arguments[0] if arguments and not arguments[0].startswith("-") else None
    if name is not None and name not in COMMANDS:
        raise InputError(f"There is no command {quoted(name)}. The commands are {listed(COMMANDS)}.")
    # Only the command in use is imported, which keeps the plain one quick to start.
    command = importlib.import_module(f"qcore.cli.{name or 'learn'}")
    others = "other commands:\n" + "\n".join(f"  qlearn {each:<10} {about}" for each, about in COMMANDS.items())
    parser = _Parser(
        prog=f"qlearn {name}" if name else "qlearn",
        description=command.__doc__,
        epilog=None if name else others,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command.add_arguments(parser)
    main_of: Callable[[argparse.Namespace], int | None] = command.main
    options = parser.parse_args(_with_negative_values(arguments[1:] if name else arguments))
    source = str(getattr(options, "world", ""))
    options.world_files = [source, *input_files(options)]  # which no output may replace
    if name not in ("app", "site") and source.lower().endswith(LIBRARY_SUFFIXES):
        options.world_files.append(str(header_of(source, options.header)))
        return supervised(options.world, options.header, lambda world: main_of(_with_world(options, world)))
    return main_of(options)


def _with_world(options: argparse.Namespace, world: object) -> argparse.Namespace:
    return argparse.Namespace(**vars(options) | {"world": world})


def _with_negative_values(arguments: list[str]) -> list[str]:
    """argparse takes `-1,2` or `-1e-3` for a flag, unless it is joined to the flag before it."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"--?[a-z][a-z0-9-]*", joined[-1]) and re.match(r"-[0-9.]", plain_signs(argument)):
            joined[-1] += "=" + argument
        else:
            joined.append(argument)
    return joined
