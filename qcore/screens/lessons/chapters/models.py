"""Lessons on learning the world's rules, and planning with them."""

from qcore.screens.lessons.chapters.prediction import FOUR_EPISODES
from qcore.screens.lessons.lesson import Card, Chapter, Lesson, book_figure

MODELS = Chapter(
    "Models: learning the rules",
    {
        "counts": Card(
            Lesson(
                "A model from counts",
                "So far, right from C has led to D three times out of three. Press Step: this time it leads to A, "
                "so T becomes 0.75 and 0.25, and the values are planned anew.",
                "step_through",
                {"file": FOUR_EPISODES, "method": "model-based", "seed": "1", "step": "10"},
            ),
            "Estimate T and R, then solve them.",
            {"step": "12"},
        ),
        "dyna": Card(
            Lesson(
                "Dyna's imagined updates",
                "Press Step to reach the prize: one real update is followed by ten from memory. "
                "Press One by one, and watch value travel four cells back while the agent stands still.",
                "step_through",
                {
                    "world": "starter",
                    "method": "dyna-q",
                    "planning": "10",
                    "epsilon": "0.1",
                    "seed": "29",
                    "step": "11",
                },
            ),
            "Replay remembered steps between real ones.",
            {"step": "12"},
        ),
        "planning-pays": Card(
            Lesson(
                "What planning buys",
                "Both have found the goal once. Press Episode twice: with 50 imagined updates a step, B is down to "
                "the shortest way, 14 steps, while A still wanders for hundreds.",
                "compare",
                {
                    "v_world": "maze",
                    "v_both": "strategy:epsilon-greedy,method:dyna-q,alpha:0.5,seed:1",
                    "v_a": "planning:0",
                    "v_b": "planning:50",
                    "v_moves": "1e",
                    "v_epochs": "10",
                    "v_curve": "steps",
                },
            ),
            "The same maze, in far fewer real steps.",
            {"v_both": "strategy:epsilon-greedy,method:dyna-q,alpha:0.5,seed:178", "v_moves": "80s"},
        ),
        "blocked": Card(
            Lesson(
                "When the model is wrong",
                "After step 1,000 the gap in the wall moves. Press Play: in this run Dyna-Q keeps trusting its old "
                "model, while Dyna-Q+, drawn to what it has not tried for long, finds the new way.",
                "compare",
                {
                    "v_world": "blocking",
                    "v_both": "strategy:epsilon-greedy,seed:3,planning:10",
                    "v_a": "method:dyna-q",
                    "v_b": "method:dyna-q-plus,kappa:0.0001",
                    "v_moves": "950s",
                    "v_speed": "100s",
                    "v_curve": "total",
                },
            ),
            "A wall moves; curiosity finds the way.",
            {"v_moves": "200s"},
        ),
    },
    "Sutton and Barto's figures",
    {
        "maze-figure": book_figure(
            "maze", "Dyna maze (figure 8.2)", "All three end near the shortest way. More planning gets there sooner."
        ),
        "blocking-figure": book_figure(
            "blocking", "Blocking maze (figure 8.4)", "The lines go flat when the wall moves. Which one recovers?"
        ),
        "shortcut-figure": book_figure(
            "shortcut", "Shortcut maze (figure 8.5)", "A shorter way opens halfway. Dyna-Q+ finds it, and speeds up."
        ),
    },
)
