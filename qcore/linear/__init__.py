"""Approximate Q-learning in the CS444 corridor: Q(s, a) is a weighted sum of features."""

from qcore.linear.check import check_answer
from qcore.linear.features import Features, halves, one_hot, parse_features, with_position
from qcore.linear.problem import Problem
from qcore.linear.representable import can_represent
from qcore.linear.training import train
from qcore.linear.trials import Trial, parse_trial, work

__all__ = [
    "Features",
    "Problem",
    "Trial",
    "can_represent",
    "check_answer",
    "halves",
    "one_hot",
    "parse_features",
    "parse_trial",
    "train",
    "with_position",
    "work",
]
