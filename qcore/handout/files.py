"""The library's files. Only the key and the notes hold any of the world's names."""

import io
import textwrap
import zipfile
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from string import Template

from qcore.handout.numbering import Numbered, numbered
from qcore.text.numerals import exact
from qcore.text.sheet import format_rows
from qcore.worlds import load_world
from qcore.worlds.world import LONG_STEP_CAP, Outcome, World

SOURCES = ("world.h", "world.c")
STARTERS = ("walk.c", "walk.py")
KEY, NOTES = "world_key.csv", "world_notes.txt"
MARK = "/* Written by qlearn library."  # begins each of the SOURCES

_TEMPLATES = Path(__file__).with_name("templates")
_USUAL_GAMMA = 0.9


def library_files(world: World | str | Path) -> dict[str, str]:
    """Each file's text, by its name."""
    world = load_world(world)
    table = numbered(world)
    files = {"world.h": _header(table), "world.c": _source(table)}
    files |= {name: _template(name) for name in STARTERS}
    return files | {KEY: _key(world, table), NOTES: _notes(world, table)}


def library_zip(world: World | str | Path) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in library_files(world).items():
            archive.writestr(name, text)
    return packed.getvalue()


def _template(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")


def _header(table: Numbered) -> str:
    counts = table.action_counts
    return Template(_template("world.h")).substitute(states=len(counts), actions=max(counts), initial=table.initial)


def _source(table: Numbered) -> str:
    rows = [row for _, phase in table.phases for row in phase]
    lines = [", ".join(map(_initialiser, [row.usual, *row.by_chance])) for row in rows]
    return Template(_template("world.c")).substitute(
        own_odds=int(table.has_own_odds),
        entrance=-1 if table.entrance is None else table.entrance,
        phase_starts=_numbers(step for step, _ in table.phases),
        first_rows=_numbers(accumulate(table.action_counts, initial=0)),
        first_outcomes=_numbers(accumulate((1 + len(row.by_chance) for row in rows), initial=0)),
        outcomes=",\n    ".join(lines),
    )


def _initialiser(outcome: Outcome) -> str:
    """Python's repr of a float is also a C literal that reads back to the same bits."""
    numbers = (outcome.reward, outcome.reward_sd, outcome.probability)
    return f"{{{outcome.next_state}, {', '.join(repr(float(number)) for number in numbers)}}}"


def _numbers(numbers: Iterable[int]) -> str:
    return "\n    ".join(textwrap.wrap(", ".join(map(str, numbers)), 110))


def _key(world: World, table: Numbered) -> str:
    rows: list[list[object]] = [["state", "state_name", "action", "action_name"]]
    for number, state, actions in zip(table.numbers, world.states, world.actions, strict=True):
        rows += [[number, state, *action] for action in enumerate(actions)] or [[number, state, "", ""]]
    return format_rows(rows)


def _notes(world: World, table: Numbered) -> str:
    remarks = "\n".join(textwrap.fill(f"- {each}", 100, subsequent_indent="  ") for each in _remarks(world, table))
    return Template(_template("notes.txt")).substitute(name=world.name, flags=matching_flags(world), remarks=remarks)


def matching_flags(world: World) -> str:
    """The world's own defaults, which the interface has no place for."""
    flags = [f"--gamma {exact(world.gamma)}"] if world.gamma != _USUAL_GAMMA else []
    if world.is_random or world.p:
        flags.append("-n" if world.is_random else f"-n -p {exact(world.p)}")
    if world.step_cap != LONG_STEP_CAP:
        flags.append(f"--max-steps {world.step_cap + (len(world.starts) > 1)}")
    return "".join(f" {flag}" for flag in flags)


def remarks_on(world: World) -> list[str]:
    """How the library differs from the world, where the interface forces it to."""
    return _remarks(world, numbered(world))


def _remarks(world: World, table: Numbered) -> list[str]:
    remarks = []
    if table.end is not None:
        remarks.append(f"State {table.end} is added: an exit leads there, since only an absorbing state can be Reset.")
    if table.entrance is not None:
        remarks.append(
            f"State {table.entrance} is added as INITIAL_STATE. Its one action pays 0 and leads to a start drawn at "
            "random, in either mode, so each epoch takes one more step."
        )
    if table.has_own_odds:
        remarks.append(
            "The world has odds of its own. WM_NONDET follows them, whatever chance_of_mismove is. "
            "WM_DET takes each action's likeliest outcome, without noise, which is a different world."
        )
    if world.can_go_on_forever:
        remarks.append("An epoch may never end, so students must cut it short, and then call InitializeWorld again.")
    for step, _ in world.changes:
        remarks.append(f"The world changes {step:,} steps after InitializeWorld.")
    return remarks
