"""A screen's address: writing it, and following one."""

from collections.abc import Iterable, Mapping

from qcore.errors import listed, quoted
from qcore.runs import links, packing
from qcore.runs.run import Run
from qcore.screens.base.offered import offered_names, open_named
from qcore.screens.base.options import LARGE_TYPE, LESSON, OPTIONS, names_of
from qcore.screens.base.screen import Screen
from qcore.screens.base.workspace import Workspace

WHOLE_RUN = links.RUN_KEYS
WORLD_ONLY = ("world", "file", "gamma", "deterministic", "p")

# What mail programs and social sites add to a link.
_TRACKING_PREFIXES = ("utm_", "mc_", "_hs", "_ga", "_gl", "pk_", "mtm_")
_TRACKING_SUFFIXES = ("clid", "clkid", "braid")
_TRACKING_NAMES = ("igshid", "igsh", "mkt_tok", "si", "ref", "ref_src", "trk", "usp", "authuser", "srsltid")


def first_run() -> Run:
    """What a visitor gets who names no world."""
    offered = offered_names()
    return links.run_from_parameters({"world": offered[0]} if offered else {}, open_named)


def query_of(workspace: Workspace, screen: Screen) -> str:
    needed = {*screen.link(workspace), *names_of(LARGE_TYPE, LESSON)}
    everything = workspace.run_parameters() | workspace.options
    return packing.to_query({name: text for name, text in everything.items() if name in needed})


def names_a_run(parts: Iterable[str]) -> bool:
    return any(name in WHOLE_RUN for name in parts)


def follow(workspace: Workspace, screen: Screen, parameters: Mapping[str, str]) -> None:
    """Show just what the link says. What it replaces is one Undo away, and a bad link changes nothing."""
    given = {name: text for name, text in parameters.items() if name in OPTIONS}
    alone = Workspace(workspace.run)
    alone.set_all(given)
    needed = screen.link(alone)

    if names_a_run(parameters):
        workspace.replace_run(links.run_from_parameters(parameters, open_named))
    elif "world" in needed:
        workspace.replace_run(first_run())
        screen.arrive(workspace)

    options = [OPTIONS[name] for name in {*needed, *given, LESSON.name} if name in OPTIONS]
    replaced = [
        option
        for option in options
        if option.about == "screen" and workspace.text_of(option) not in (option.default, alone.text_of(option))
    ]
    if replaced:
        workspace.remember(screen.name, "what was here before", replaced)
    workspace.clear(options)
    workspace.set_all(given)
    workspace.go_to(screen.name)

    unknown = [name for name in parameters if name not in OPTIONS and name not in WHOLE_RUN and not _is_tracking(name)]
    if unknown:
        workspace.complain(
            f"This link has an unknown part, {quoted(unknown[0])}, and was opened without it. "
            f"A run's parts are {listed(WHOLE_RUN, 40)}."
        )


def _is_tracking(name: str) -> bool:
    return name.startswith(_TRACKING_PREFIXES) or name.endswith(_TRACKING_SUFFIXES) or name in _TRACKING_NAMES
