"""The `qlearn` command. Each subcommand is a module here with `add_arguments` and `main`."""

import argparse
import importlib
import io
import os
import re
import sys
from collections.abc import Sequence
from typing import NoReturn

from qcore.errors import InputError, listed, quoted
from qcore.numerals import plain_signs
from qcore.worlds import LIBRARY_SUFFIXES

COMMANDS = {
    "app": "start the web app",
    "solve": "print a world's exact values",
    "replay": "apply the updates of a typed or logged trajectory",
    "trials": "work the CS444 approximate-Q trials",
    "diagram": "infer the state diagram from a log or a fresh run",
    "sweep": "repeat runs over seeds and settings",
    "questions": "answer the homework's six questions in one HTML report",
    "worlds": "list the built-in worlds",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows would otherwise refuse α
    sys.exit(run(sys.argv[1:] if arguments is None else arguments))


def run(arguments: Sequence[str]) -> int:
    """Carry out one command line, and return its exit status."""
    try:
        _dispatch(list(arguments))
        sys.stdout.flush()
    except InputError as error:
        print(f"qlearn: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nqlearn: interrupted.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return 0


def _dispatch(arguments: list[str]) -> None:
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
    options = parser.parse_args(_with_negative_values(arguments[1:] if name else arguments))
    source = str(getattr(options, "world", ""))
    options.world_files = [source]  # which no output may replace
    if name != "app" and source.lower().endswith(LIBRARY_SUFFIXES):
        from qcore.worlds.library import header_of, supervised

        options.world_files.append(str(header_of(source, options.header)))
        supervised(options.world, options.header, lambda world: command.main(_with_world(options, world)))
    else:
        command.main(options)


def _with_world(options: argparse.Namespace, world: object) -> argparse.Namespace:
    return argparse.Namespace(**vars(options) | {"world": world})


def _with_negative_values(arguments: list[str]) -> list[str]:
    """argparse takes `-1,2` or `-1e-3` for a flag, unless it is joined to the flag before it."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"--?[a-z][a-z-]*", joined[-1]) and re.match(r"-[0-9.]", plain_signs(argument)):
            joined[-1] += "=" + argument
        else:
            joined.append(argument)
    return joined
