"""A comparison is all in these options, so that links, the browser's backup and Undo carry it."""

from qcore.screens.base.options import Choice, Flag, Option, Text, Whole

PAGE = "compare"


class _AnyText(Option[str]):
    """May hold a whole uploaded file."""

    def parse(self, text: str, called: str) -> str:
        return text


WORLD = Text("v_world", "The world", "cliff")
WORLD_FILE = _AnyText("v_file", "The world's file", "")
SHARED = _AnyText("v_both", "The shared settings", "strategy:epsilon-greedy,alpha:0.5,seed:1")
OWN = (_AnyText("v_a", "A's settings", "method:q-learning"), _AnyText("v_b", "B's settings", "method:sarsa"))
SETUP = (WORLD, WORLD_FILE, SHARED, *OWN)

MOVES = Text("v_moves", "The moves", "")
TAKEN_BACK = Whole("v_back", "The moves taken back", 0, 0, 2**62)
POSITION = (MOVES, TAKEN_BACK)

_SPEEDS = {
    "1s": "1 step / s",
    "5s": "5 steps / s",
    "30s": "30 steps / s",
    "100s": "100 steps / s",
    "1000s": "1,000 steps / s",
    "1e": "1 episode / s",
    "5e": "5 episodes / s",
    "30e": "30 episodes / s",
    "100e": "100 episodes / s",
}
CURVES = {
    "reward": "Reward per episode",
    "steps": "Steps per episode",
    "start": "V of the start",
    "total": "Reward so far",
}

SPEED = Choice("v_speed", "Speed of Play", _SPEEDS, "5s")
MANY_EPOCHS = Whole("v_epochs", "Number of episodes", 100, 1, 10_000_000)
CURVE = Choice("v_curve", "The curves beside the maps", {"auto": "", **CURVES, "none": "All curves below"})
SHOW_Q = Flag("v_q", "Show Q", False)
REVEAL_MAP = Flag("v_map", "Reveal map", False)
CHOSEN_STATE = Text("v_state", "The chosen state", "")

ABOUT_THE_WORLD = (REVEAL_MAP, CHOSEN_STATE)
ALL = (*SETUP, *POSITION, SPEED, MANY_EPOCHS, CURVE, SHOW_Q, *ABOUT_THE_WORLD)
