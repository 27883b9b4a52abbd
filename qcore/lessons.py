"""Ready lessons. Each is a page, the parts of a link, and what to watch for."""

from typing import NamedTuple


class Lesson(NamedTuple):
    title: str
    text: str
    page: str
    parameters: dict[str, str]


LESSONS = {
    "creep": Lesson(
        "Value creeps back from the goal",
        "Press Epoch again and again. Each epoch colours just one more entry, "
        "one step further from the prize and 0.9 times as large.",
        "step_through",
        {"world": "starter", "strategy": "max-first", "seed": "1"},
    ),
    "stuck": Lesson(
        "Max-first is stuck on the small prize",
        "Press Play: having found the +2, it never again looks right, where +10 waits. "
        "Switch Exploration to Random and run 10 epochs to see what it missed.",
        "step_through",
        {"world": "prizes", "strategy": "max-first", "seed": "1", "step": "18"},
    ),
    "k": Lesson(
        "What k does",
        "A higher k shortens the epochs but leaves more of the table empty. "
        "Look for the k at which reward per epoch peaks.",
        "experiments",
        {"e_view": "d3", "e_world": "mystery", "e_d3_k": "1, 1.1, 1.25, 1.5, 2, 3, 5, 10", "e_d3_epochs": "100"},
    ),
    "noise": Lesson(
        "Why equation 2 fails under noise",
        "Press Play: with α = 1 every slip overwrites all that an entry had learned, "
        "so the values never settle. Set Constant α to 0.05 and run 500 epochs to see them hold still.",
        "step_through",
        {"world": "book", "strategy": "random", "alpha": "1", "seed": "1", "step": "3000", "speed": "100"},
    ),
    "cliff": Lesson(
        "The cliff",
        "Q-learning finds the shortest path, yet earns less while it learns than SARSA does. "
        "Open one run of each, below the table, and compare their arrows.",
        "experiments",
        {"e_view": "cliff", "e_cliff_epochs": "500", "e_cliff_alpha": "0.5", "e_cliff_epsilon": "0.1"},
    ),
    "map": Lesson(
        "The hidden map",
        "Press Play and watch the tangle grow until no blue rings are left. Take the hints, guess the shape, "
        "and then press Arrange.",
        "state_diagram",
        {"world": "mystery", "strategy": "random", "seed": "1", "speed": "30", "d_aside": "try"},
    ),
}
