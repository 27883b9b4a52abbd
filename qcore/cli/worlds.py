"""List the built-in worlds."""

from argparse import ArgumentParser, Namespace

from qcore.cli import flags
from qcore.cli.output import print_json
from qcore.worlds import CATALOGUE


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_json_flag(parser)


def main(options: Namespace) -> None:
    worlds = CATALOGUE | {"mystery:N": "Any number of other hidden worlds, in ten shapes."}
    if options.json:
        print_json({"worlds": worlds})
    else:
        width = max(map(len, worlds))
        print("\n".join(f"{name:<{width}}  {about}" for name, about in worlds.items()))
