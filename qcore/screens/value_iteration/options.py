"""The Planning screen's options."""

from qcore import limits
from qcore.screens.base.options import Choice, Flag, Text, Whole

MOST_SWEEPS = 1_000
MOST_STEPS = 10_000  # of policy iteration, which sweeps for one policy after another

VALUE_ITERATION, EVALUATION, POLICY_ITERATION = "value-iteration", "evaluation", "policy-iteration"
_METHODS = {VALUE_ITERATION: "Value iteration", EVALUATION: "Policy evaluation", POLICY_ITERATION: "Policy iteration"}


class _LongText(Text):
    """It comes from a file or from clicks, and is never typed."""

    _LONGEST = limits.UPLOAD_MEGABYTES * 2**20


METHOD = Choice("p_method", "Planning method", _METHODS)
POSITION = Whole("sweep", "The sweep", 0, 0, MOST_STEPS, about="world")
POLICY = _LongText("p_policy", "The policy", "random", about="world")  # a name, or the text of a CSV file
SWEEPS_EACH = Whole("p_sweeps", "Sweeps for each policy", 10, 1, MOST_SWEEPS)
ARROWS = Choice("p_arrows", "What the arrows show", {"policy": "Arrows: the policy", "greedy": "Arrows: greedy"})
DRAWING = Flag("p_draw", "Draw the policy", False)
MIXING = Flag("p_mix", "Mix actions", False)
