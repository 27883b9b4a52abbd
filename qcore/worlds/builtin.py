"""The worlds that ship with Qstep."""

from dataclasses import replace
from typing import NamedTuple

from qcore.text.sheet import format_rows
from qcore.worlds.align import aligned
from qcore.worlds.build import make_world
from qcore.worlds.builtin_maps import CHANGING
from qcore.worlds.builtin_maps import GRID_FILES as GRID_FILES
from qcore.worlds.formats.grid_file import parse_grid
from qcore.worlds.grid import grid_world, prize_label
from qcore.worlds.shapes import circle_point
from qcore.worlds.world import GridMap, Outcome, World


class About(NamedTuple):
    title: str
    source: str
    description: str


_SB = "Sutton and Barto"
ABOUT = {
    "starter": About("First grid", "Qstep", "A small first grid: a prize of 10, a pit that costs 5, and one wall."),
    "mystery": About("Hidden world", "Qstep", "The homework's hidden world: numbered states and actions, and no map."),
    "corridor": About("Corridor", "CS444", "The CS444 corridor: ten cells; leaving the ends pays 0.75 and 1."),
    "mitchell": About(
        "Six cells", "Mitchell, chapter 13", "Mitchell, Machine Learning, chapter 13: six cells and a goal worth 100."
    ),
    "aima": About(
        "4×3 world",
        "Russell and Norvig",
        "Russell and Norvig's 4×3 world: each step costs 0.04, moves slip sideways, γ = 1.",
    ),
    "book": About(
        "4×3 world, free steps", "Berkeley CS188", "Berkeley CS188's version of the 4×3 world: free steps, γ = 0.9."
    ),
    "cliff": About(
        "Cliff walking",
        f"{_SB}, example 6.6",
        f"{_SB}, example 6.6: a fall costs 100 and sends the agent back to the start.",
    ),
    "maze": About("Dyna maze", f"{_SB}, example 8.1", f"{_SB}, example 8.1: a 6×9 maze whose goal pays 1, γ = 0.95."),
    "prizes": About("Two prizes", "Qstep", "A small prize close to the start, and a large one further away."),
    "crossroads": About(
        "Crossroads", "Berkeley CS188", "Berkeley CS188's five cells in a cross: leaving A costs 10, leaving D pays 10."
    ),
    "jumps": About(
        "Gridworld with jumps",
        f"{_SB}, figure 3.2",
        f"{_SB}, figure 3.2: two cells pay for a jump, a bump costs 1, and nothing ends.",
    ),
    "corners": About(
        "Two corners",
        f"{_SB}, figure 4.1",
        f"{_SB}, figure 4.1: each step costs 1 until one of two corners is reached.",
    ),
    "walk": About(
        "Random walk", f"{_SB}, example 6.2", f"{_SB}, example 6.2: five states in a row; the right end pays 1."
    ),
    "walk19": About(
        "Long random walk",
        f"{_SB}, figure 7.2",
        f"{_SB}, figure 7.2: 19 states in a row, between ends that pay −1 and 1.",
    ),
    "windy": About(
        "Windy gridworld",
        f"{_SB}, example 6.5",
        f"{_SB}, example 6.5: a wind pushes the agent up in the middle columns.",
    ),
    "bias": About(
        "Maximization bias",
        f"{_SB}, example 6.7",
        f"{_SB}, example 6.7: ten noisy actions that lose on average, yet look good.",
    ),
    "blocking": About(
        "Blocking maze",
        f"{_SB}, figure 8.4",
        f"{_SB}, figure 8.4: after 1,000 steps the gap in the wall moves to the left.",
    ),
    "shortcut": About(
        "Shortcut maze", f"{_SB}, figure 8.5", f"{_SB}, figure 8.5: after 3,000 steps a shorter way opens on the right."
    ),
    "baird": About(
        "Baird's counterexample",
        f"{_SB}, figure 11.1",
        f"{_SB}, figure 11.1: no reward at all, yet linear weights grow without bound.",
    ),
}
DESCRIPTIONS = {name: about.description for name, about in ABOUT.items()}


def corridor_world(cells: int = 10, rewards: tuple[float, float] = (0.75, 1.0), start: int = 3) -> World:
    """A row of cells. Either action in an end cell pays that end's reward and ends the epoch."""
    ends = {0: rewards[0], cells - 1: rewards[1]}
    dynamics = {
        str(cell): {
            action: [Outcome(cell, ends[cell], terminal=True) if cell in ends else Outcome(cell + shift)]
            for action, shift in (("left", -1), ("right", 1))
        }
        for cell in range(cells)
    }
    world = make_world("corridor", dynamics, [(start, 1.0)])
    labels = {cell: prize_label(reward) for cell, reward in ends.items()}
    grid = GridMap(1, cells, tuple((0, cell) for cell in range(cells)), world.actions, labels=labels)
    return replace(described(world, "corridor"), grid=grid)


def textbook_world(name: str) -> World:
    if name not in GRID_FILES:
        return {"corridor": corridor_world, "bias": _bias_world, "baird": _baird_world}[name]()
    world = described(grid_world(parse_grid(GRID_FILES[name]), name), name)
    if name not in CHANGING:
        return world
    step, later_map = CHANGING[name]
    world, later = aligned([world, described(grid_world(parse_grid(later_map), name), name)])
    return replace(world, changes=((step, later),))


def described(world: World, name: str) -> World:
    title, source, description = ABOUT[name]
    return replace(world, title=title, source=source, description=description)


def _bias_world() -> World:
    gamble = [Outcome(2, -0.1, reward_sd=1.0)]
    dynamics = {
        "A": {"left": [Outcome(1)], "right": [Outcome(2)]},
        "B": {str(action): gamble for action in range(1, 11)},
        "out": {},
    }
    return replace(described(make_world("bias", dynamics), "bias"), gamma=1.0)


def _baird_world() -> World:
    states = [str(state) for state in range(1, 8)]
    actions = {"dashed": [Outcome(state, probability=1 / 6) for state in range(6)], "solid": [Outcome(6)]}
    world = make_world("baird", dict.fromkeys(states, actions), [(state, 1 / 7) for state in range(7)])
    names = [f"the book's w{number}" for number in range(1, 9)] + [f"dashed in s{state}" for state in states]
    features: list[list[object]] = [["state", "action", *names]]
    policy = [["state", "action", "probability"]]
    for number, state in enumerate(states):
        # The book's eight features belong to `solid`. `dashed` has one of its own in each state.
        dashed, solid = [0] * 15, [0] * 15
        dashed[8 + number] = 1
        solid[number], solid[7] = (2, 1) if number < 6 else (1, 2)
        features += [[state, "dashed", *dashed], [state, "solid", *solid]]
        policy += [[state, "dashed", "6/7"], [state, "solid", "1/7"]]
    suggested = {
        "features": format_rows(features),
        "weights": ",".join("10" if number == 7 else "1" for number in range(1, 16)),
        "policy": format_rows(policy),
        "alpha": "0.01",
    }
    positions = tuple(circle_point((number + 4.5) / 7, 1.3) for number in range(7))
    return replace(described(world, "baird"), gamma=0.99, positions=positions, suggested=suggested)
