"""Lessons on methods that pass a reward back more than one step."""

from qcore.screens.lessons.lesson import Card, Chapter, Lesson, book_figure

_SARSA = {"method": "sarsa", "epsilon": "0.1", "alpha": "0.5"}

LOOKING_FURTHER = Chapter(
    "n steps and traces",
    {
        "window": Card(
            Lesson(
                "The n-step window",
                "With n = 3, each action waits for three rewards before its update. Press Step twice to reach the "
                "prize: the last three actions all gain at once, 4.05, 4.5 and 5.",
                "step_through",
                {"world": "starter", **_SARSA, "n_step": "3", "seed": "6", "step": "22"},
            ),
            "A reward reaches n actions back.",
            {"step": "24"},
        ),
        "traces": Card(
            Lesson(
                "Traces fade behind the agent",
                "Each action leaves a trace, which shrinks by γλ at every step. Press Step three times to reach the "
                "goal: one TD error changes the whole trail, each entry by as much as its trace.",
                "step_through",
                {"world": "maze", **_SARSA, "lambda": "0.9", "seed": "189", "step": "57"},
            ),
            "One TD error updates the whole trail.",
            {"step": "60"},
        ),
        "traces-or-not": Card(
            Lesson(
                "With and without traces",
                "Press Episode: both find the goal by the same path, but only B learns from all of it. "
                "Run 10 episodes: B needs far fewer steps.",
                "compare",
                {
                    "v_world": "maze",
                    "v_both": "strategy:epsilon-greedy,method:sarsa,alpha:0.5,seed:189",
                    "v_a": "lambda:0",
                    "v_b": "lambda:0.9,traces:replacing",
                    "v_epochs": "10",
                    "v_curve": "steps",
                },
            ),
            "SARSA beside SARSA(λ), in a maze.",
            {"v_moves": "60s"},
        ),
    },
    "Sutton and Barto's figure",
    {
        "walk19-figure": book_figure(
            "walk19", "The best n (figure 7.2)", "Each line is one n. The lowest error lies between the extremes."
        ),
    },
)
