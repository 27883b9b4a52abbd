"""Lessons on the homework's questions."""

from qcore.screens.lessons.lesson import Card, Chapter, Lesson

HOMEWORK = Chapter(
    "The homework",
    {
        "creep": Card(
            Lesson(
                "Value creeps back from the goal",
                "Press Episode again and again. Each episode (the homework's epoch) colours just one more entry, "
                "one step further from the prize and 0.9 times as large.",
                "step_through",
                {"world": "starter", "strategy": "max-first", "seed": "1"},
            ),
            "Q-learning, from its very first update.",
            {"step": "150"},
        ),
        "stuck": Card(
            Lesson(
                "Max-first is stuck on the small prize",
                "Press Play: having found the +2, it never again looks right, where +10 waits. "
                "Switch Exploration to Random and run 10 episodes to see what it missed.",
                "step_through",
                {"world": "prizes", "strategy": "max-first", "seed": "1", "step": "18"},
                ("strategy",),
            ),
            "Without exploring, the first find wins.",
            {"step": "60"},
        ),
        "k": Card(
            Lesson(
                "What greediness k does",
                "A higher k shortens the episodes (epochs) but leaves more of the table empty. "
                "Look for the k at which reward per epoch peaks.",
                "experiments",
                {
                    "e_view": "d3",
                    "e_world": "mystery",
                    "e_d3_k": "1, 1.1, 1.25, 1.5, 2, 3, 5, 10",
                    "e_d3_epochs": "100",
                },
            ),
            "Weighted exploration, from curious to greedy.",
            {"page": "step_through", "world": "mystery", "seed": "1", "step": "600"},
        ),
        "noise": Card(
            Lesson(
                "Why overwriting fails under noise",
                "Press Play: with α = 1 (equation 2) every slip overwrites all that an entry had learned, "
                "so the values never settle. Set Learning rate α to 0.05 and run 500 episodes to see them hold still.",
                "step_through",
                {
                    "world": "book",
                    "strategy": "random",
                    "alpha": "1",
                    "seed": "1",
                    "step": "3000",
                    "speed": "100",
                    "epochs": "500",
                },
                ("alpha",),
            ),
            "α = 1 never settles when moves slip.",
            {"step": "600"},
        ),
        "map": Card(
            Lesson(
                "The hidden map",
                "Press Play and watch the tangle grow until no blue rings are left. Take the hints, guess the shape, "
                "and then press Arrange.",
                "state_diagram",
                {"world": "mystery", "strategy": "random", "seed": "1", "speed": "30", "d_aside": "try"},
            ),
            "Work out a world's shape from its steps.",
            None,
        ),
    },
    "",
    {},
)
