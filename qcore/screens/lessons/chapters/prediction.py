"""Lessons on learning what a policy is worth."""

from qcore.screens.lessons.lesson import Card, Chapter, Lesson, book_figure, log_file

_HEADER = "state,action,next_state,reward\n"
_FROM_B = "B,east,C,-1\nC,east,D,-1\nD,exit,x,10\n"
_FROM_E = "E,north,C,-1\nC,east,D,-1\nD,exit,x,10\nE,north,C,-1\nC,east,A,-1\nA,exit,x,-10\n"
# The examples of Berkeley CS188's lectures
FOUR_EPISODES = log_file("four-episodes.csv", _HEADER + 2 * _FROM_B + _FROM_E, "crossroads")
_TWO_STEPS = log_file("two-steps.csv", _HEADER + "B,east,C,-2\nC,east,D,-2\n", "crossroads")

PREDICTION = Chapter(
    "Prediction: learning V from experience",
    {
        "returns": Card(
            Lesson(
                "Monte Carlo's returns",
                "Two steps in, nothing has been learned. Press Step: the episode ends, and each state gets the sum of "
                "the rewards after it. Press Episode three more times: B ends at 8 and E at −2, though both lead to C.",
                "step_through",
                {"file": FOUR_EPISODES, "method": "mc-prediction", "seed": "1", "step": "2"},
            ),
            "Wait for the end, then average.",
            {"step": "12"},
        ),
        "td": Card(
            Lesson(
                "TD learns at once",
                "D is already worth 8. Press Step twice: B moves halfway to −2 + V(C), which gives −1, "
                "and then C halfway to −2 + V(D), which gives 3. No episode had to end.",
                "step_through",
                {"file": _TWO_STEPS, "method": "td", "alpha": "0.5", "q0": "state,v\nD,8\n", "seed": "1"},
            ),
            "A guess is updated from the next guess.",
            {"step": "2"},
        ),
        "td-or-mc": Card(
            Lesson(
                "TD against Monte Carlo",
                "Both take the same random walk. Press Episode: TD changes only the last state, and Monte Carlo every "
                "state that it passed. Run 100 episodes: both head for 1/6, 2/6 … 5/6, but TD comes closer.",
                "compare",
                {
                    "v_world": "walk",
                    "v_both": "alpha:0.1,seed:1,q0:0.5",
                    "v_a": "method:td",
                    "v_b": "method:mc-prediction",
                    "v_curve": "start",
                },
            ),
            "The same walk, two ways to learn from it.",
            {"v_moves": "30e"},
        ),
    },
    "Sutton and Barto's figure",
    {
        "walk-figure": book_figure(
            "walk", "Random walk (example 6.2)", "Look for the lowest error after 100 episodes: TD's or Monte Carlo's?"
        ),
    },
)
