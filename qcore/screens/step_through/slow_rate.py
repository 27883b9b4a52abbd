"""Says why values creep under the homework's α, where that is what holds them back."""

from qcore.figures.scenes import aimed_at
from qcore.learning.schedules import HOMEWORK_RATE
from qcore.runs.run import Run
from qcore.text.numerals import short

# These look ahead one step, and are after the exact values whatever the strategy.
_METHODS = ("Q-learning", "Double Q", "TD")
_ENOUGH_VISITS, _NOTICEABLE = 30, 0.1


def explanation(run: Run) -> str:
    """Empty unless the start's value is far off although every best action has been tried often."""
    _, world, settings, _ = run.now
    is_creeping = settings.rate == HOMEWORK_RATE and run.method.title in _METHODS and not settings.has_features
    if not is_creeping or run.epochs < _ENOUGH_VISITS or isinstance(exact := aimed_at(world, settings), str):
        return ""
    visits, v = run.visits, run.v
    seen = visits.sum(axis=1)
    of_best = seen if run.method.learns == "V" else (visits * exact.optimal).max(axis=1)
    learned = sum(chance * v[state] for state, chance in world.starts)
    is_far = abs(learned - exact.start_value) > _NOTICEABLE * abs(exact.start_value) > 0
    if not is_far or of_best[seen > 0].min() < _ENOUGH_VISITS:
        return ""
    return (
        f"The start is at {short(learned, 2)}, against an exact {short(exact.start_value, 3)}. That is no bug: with "
        "α = 1 / (1 + visits) a value is the mean of all its targets, the early, poor ones too. "
        "A constant α forgets them."
    )
