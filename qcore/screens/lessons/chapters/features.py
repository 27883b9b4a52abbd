"""Lessons on learning weights instead of a table."""

from qcore.screens.lessons.lesson import Card, Chapter, Lesson, book_figure, log_file

# The example of Berkeley CS188's lectures
_CAUGHT = log_file("caught.csv", "state,action,next_state,reward,terminal\nnear,north,caught,-500,true\n")
_CAUGHT_FEATURES = "state,action,dot,ghost\nnear,north,0.5,1\n"

FEATURES = Chapter(
    "Features: weights instead of a table",
    {
        "weights": Card(
            Lesson(
                "One linear update",
                "Q is 4 × 0.5 − 1 × 1 = 1, but the move costs 500. Press Step: each weight moves by α × the TD error "
                "× its own feature, to 2.998 and −3.004.",
                "step_through",
                {"file": _CAUGHT, "features": _CAUGHT_FEATURES, "weights": "4,-1", "alpha": "0.004", "seed": "1"},
            ),
            "The active features share the blame.",
            {"page": "step_through", "world": "starter", "features": "coordinates", "seed": "1", "step": "400"},
        ),
        "worksheet": Card(
            Lesson(
                "The CS444 corridor",
                "Press Play to follow both trials. Five weights serve ten cells, so an update in one cell changes "
                "the values of cells that were never visited.",
                "cs444_weights",
                {},
            ),
            "The worksheet, one update at a time.",
            {"page": "step_through", "world": "corridor", "features": "regions", "seed": "1", "step": "100"},
        ),
        "baird": Card(
            Lesson(
                "Weights that run away",
                "Nothing here pays, so every true value is 0. Press Play: with shared weights, targets built on "
                "guesses and a policy that is not greedy, the largest weight passes 100 by step 5,000.",
                "step_through",
                {"world": "baird", "seed": "1", "speed": "1000"},
            ),
            "Baird's example: Q-learning can diverge.",
            {"step": "100"},
        ),
    },
    "Sutton and Barto's figure",
    {
        "baird-figure": book_figure(
            "baird", "Baird's example (figure 11.1)", "Every true value is 0, yet Q-learning's weights grow and grow."
        ),
    },
)
