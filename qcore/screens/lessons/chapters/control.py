"""Lessons on learning to act."""

from qcore.screens.lessons.lesson import Card, Chapter, Lesson, book_figure

_AS_IN_THE_BOOK = {"epsilon": "0.1", "alpha": "0.5", "seed": "1"}

CONTROL = Chapter(
    "Control: learning to act",
    {
        "windy": Card(
            Lesson(
                "SARSA in the wind",
                "Press Step: the target holds the Q of the action that SARSA will really take next, here not the best. "
                "Then run 200 episodes: the walk shrinks from hundreds of steps to about 20.",
                "step_through",
                {"world": "windy", "method": "sarsa", "step": "227", "epochs": "200", **_AS_IN_THE_BOOK},
            ),
            "Learn from the action taken next.",
            {"step": "2500"},
        ),
        "cliff-paths": Card(
            Lesson(
                "The cliff",
                "After 500 episodes, Q-learning's arrows run along the edge and SARSA's keep away from it. Yet "
                "Q-learning earns less, since its exploring steps fall off. Press Play to watch both walk.",
                "compare",
                {"v_moves": "500e"},
            ),
            "Q-learning walks the edge; SARSA does not.",
            {"v_moves": "60e"},
        ),
        "greedy": Card(
            Lesson(
                "Train, then stop exploring",
                "Q-learning knows the best path by now, but ε still makes it stray. Go on from here is on, so "
                "set Chance to explore ε to 0 and press Episode: it keeps all that it learned, "
                "and takes the 13 steps along the edge.",
                "step_through",
                {"world": "cliff", "step": "5218", "go_on": "1", "panels": "v", **_AS_IN_THE_BOOK},
                ("epsilon",),
            ),
            "Set ε to 0, and see what was learned.",
            {"step": "1500"},
        ),
        "ucb": Card(
            Lesson(
                "UCB's bonus",
                "Press Step: left has the highest Q, yet UCB goes right, since an action that was seldom tried gets a "
                "larger bonus. Run 10 episodes: it finds the +10 that lies beyond the small prize.",
                "step_through",
                {"world": "prizes", "ucb": "5", "seed": "3", "step": "18"},
            ),
            "Try what you know least about.",
            {"step": "150"},
        ),
        "double": Card(
            Lesson(
                "Double Q's two tables",
                "A coin picks the table to update. Press Step: table B picks the best next action, but table A says "
                "what it is worth. Press Step again, and it is A's turn.",
                "step_through",
                {"world": "starter", "method": "double-q", **_AS_IN_THE_BOOK, "seed": "3", "step": "176"},
            ),
            "One table chooses, the other judges.",
            {"step": "300"},
        ),
    },
    "Sutton and Barto's figures",
    {
        "windy-figure": book_figure(
            "windy", "Windy grid (example 6.5)", "The line steepens as SARSA finishes its episodes in ever fewer steps."
        ),
        "cliff": Lesson(
            "Cliff (example 6.6)",
            "Q-learning finds the shortest path, yet earns less while it learns than SARSA does.",
            "experiments",
            {"e_view": "cliff", "e_cliff_epochs": "500", "e_cliff_alpha": "0.5", "e_cliff_epsilon": "0.1"},
        ),
        "bias-figure": book_figure(
            "bias",
            "Maximization bias (example 6.7)",
            "Going left loses on average, but the highest of ten noisy estimates looks like a gain. "
            "Q-learning falls for it, and Double Q does not.",
        ),
    },
)
