"""The four equations of the CMU 15-889 homework, and the update of the CS444 worksheet. Each stands here once."""

import math

from qcore.runtime.compiling import compilable


@compilable
def weighted_odds(log_k: float, q: float) -> float:
    """Equation 1: P(a | s) = k^Q(s, a) / Σ k^Q(s, a′). This is one term, k^Q."""
    return math.exp(q * log_k)


@compilable
def td_target(reward: float, gamma: float, next_value: float, terminal: bool) -> float:
    """Equation 2: Q(s, a) ← r + γ · max Q(s′, a′). Nothing follows the last step of an epoch."""
    return reward if terminal else reward + gamma * next_value


@compilable
def blend(old: float, target: float, alpha: float) -> float:
    """Equation 3: Q(s, a) ← (1 − α) · Q(s, a) + α · target. With α = 1 it is equation 2."""
    return (1 - alpha) * old + alpha * target


@compilable
def homework_rate(visits: int) -> float:
    """Equation 4: α = 1 / (1 + visits). The present visit counts."""
    return 1 / (1 + visits)


@compilable
def weight_change(alpha: float, td_error: float, feature: float) -> float:
    """The worksheet: wᵢ ← wᵢ + α · δ · fᵢ(s, a), where δ = target − Q(s, a)."""
    return alpha * td_error * feature
