"""Lessons in which the world's rules are known."""

from qcore.screens.lessons.lesson import Card, Chapter, Lesson

_PAGE = "value_iteration"
_AT_THE_END = {"sweep": "10000"}


def _solved(title: str, text: str, **world: str) -> Lesson:
    return Lesson(title, f"{text} Press Reset, and then Step, to see how it came about.", _PAGE, world | _AT_THE_END)


PLANNING = Chapter(
    "Planning: the rules are known",
    {
        "sweeps": Card(
            Lesson(
                "Value iteration",
                "Press Step: each sweep carries the exits' values one cell further. "
                "Press To the end, and the start has settled at 0.49.",
                _PAGE,
                {"world": "book"},
            ),
            "Each sweep looks one step further ahead.",
            {"sweep": "4"},
        ),
        "corners": Card(
            Lesson(
                "What a policy is worth",
                "The policy moves at random, and each step costs 1. Press Step twice for −1.75 beside a corner, "
                "and To the end for −14, −20 and −22 along the top row (Sutton and Barto, figure 4.1).",
                _PAGE,
                {"world": "corners", "p_method": "evaluation"},
            ),
            "Policy evaluation, sweep by sweep.",
            _AT_THE_END,
        ),
        "jumps": Card(
            Lesson(
                "A world without an end",
                "Press To the end. Under the random policy A pays 10 but is worth only 8.8, since it lands by the "
                "edge, where bumps cost. B pays 5 and is worth 5.3 (Sutton and Barto, figure 3.2).",
                _PAGE,
                {"world": "jumps", "p_method": "evaluation"},
            ),
            "A state's value is not its reward.",
            _AT_THE_END,
        ),
        "improve": Card(
            Lesson(
                "Policy iteration",
                "Press Next improvement again and again: the policy is evaluated, and then turns greedy. "
                "Press To the end for the optimal values, with A at 24.4 (Sutton and Barto, figure 3.5).",
                _PAGE,
                {"world": "jumps", "p_method": "policy-iteration"},
            ),
            "Evaluate, improve, and repeat.",
            _AT_THE_END,
        ),
    },
    "Textbook worlds, solved",
    {
        "solved-mitchell": _solved(
            "Mitchell", "The top row is worth 90 and 100, and the bottom 81, 90 and 100.", world="mitchell"
        ),
        "solved-aima": _solved(
            "Russell and Norvig", "Steps cost 0.04 and moves slip: the start is worth 0.705.", world="aima"
        ),
        "solved-book": _solved(
            "Berkeley CS188", "Steps are free, but γ is 0.9: the start is worth 0.491.", world="book"
        ),
        "solved-cliff": _solved("Cliff", "The way along the edge makes the start worth −13.", world="cliff"),
        "solved-windy": _solved("Windy grid", "The wind forces a detour, so the start is worth −15.", world="windy"),
        "solved-maze": _solved(
            "Maze", "The goal is 14 steps away, so the start is worth 0.95¹³ = 0.513.", world="maze"
        ),
        "solved-lake": _solved(
            "FrozenLake", "At γ = 0.99 the start is worth 0.542.", world="gym:FrozenLake-v1", gamma="0.99"
        ),
        "solved-gym-cliff": _solved(
            "CliffWalking", "At γ = 0.9 the start is worth −7.458.", world="gym:CliffWalking-v1", gamma="0.9"
        ),
    },
)
