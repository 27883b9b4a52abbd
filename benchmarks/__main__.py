"""Prints a Markdown table for each group, and exits with 1 if a target is missed."""

import argparse
import importlib
import sys
import tempfile
from pathlib import Path

GROUPS = (
    "learning",
    "textbook",
    "exercises",
    "planning",
    "large",
    "keypress",
    "starting",
    "classroom",
    "diagrams",
    "features",
    "site",
    "pictures",
)


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)} (default: all)")
    groups = parser.parse_args().groups or GROUPS
    if unknown := set(groups) - set(GROUPS):
        parser.error(f"there is no group {min(unknown)}")
    missed = False
    for group in groups:
        print(f"\n### {group}\n\n| Measure | Qstep | Other | Ratio | Target |\n|---|---|---|---|---|")
        with tempfile.TemporaryDirectory() as folder:
            for what, ours, theirs, ratio, target, met in importlib.import_module(f"benchmarks.{group}").measure(
                Path(folder)
            ):
                times = "" if ratio is None else f"{ratio:,.{0 if ratio > 20 else 1}f}×"
                print(
                    f"| {what} | {ours} | {theirs} | {times} | {target}{' **missed**' * (met is False)} |", flush=True
                )
                missed |= met is False
    return int(missed)


sys.exit(main())
