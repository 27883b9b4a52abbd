"""Value iteration, a sweep at a time, with one state's backup worked out."""

from itertools import islice

import numpy as np

from qcore.explain import factor
from qcore.kernel import Floats
from qcore.markup import Markup, tag
from qcore.numerals import counted, is_rounded, short
from qcore.settings import Settings
from qcore.solve import best_values, nearly_best, value_sweeps
from qcore.ui import controls, options
from qcore.worlds.world import World

_SHOWN_OUTCOMES, _SHOWN_ACTIONS = 4, 4


class Sweeps:
    """Holds two tables at a time; going back starts again, which takes moments."""

    at: int
    q: Floats
    earlier: Floats  # V after the sweep before

    def __init__(self, world: World, settings: Settings) -> None:
        self.world, self.settings = world, settings
        self._arguments = world.table(settings.p), world.legal, settings.gamma
        total = sum(1 for _ in islice(value_sweeps(*self._arguments), options.SWEEP.high + 1))
        self.last, self.settles = min(total, options.SWEEP.high), total <= options.SWEEP.high
        self._restart()

    def seek(self, sweep: int) -> None:
        if sweep < self.at:
            self._restart()
        for q in islice(self._sweeps, sweep - self.at):
            self.earlier, self.q, self.at = self.values, q, self.at + 1

    @property
    def values(self) -> Floats:
        return best_values(self.q, self.world.legal)

    @property
    def most_changed(self) -> int:
        changes = np.abs(self.values - self.earlier)
        return int(changes.argmax()) if changes.any() else self.world.starts[0][0]

    def _restart(self) -> None:
        self._sweeps, self.at = value_sweeps(*self._arguments), 0
        self.q = np.zeros(self.world.legal.shape)
        self.earlier = self.values


def status(sweeps: Sweeps) -> str:
    if sweeps.at == 0:
        return (
            "Value iteration knows the world's rules, so it needs no agent. Press Step for one sweep over every state."
        )
    if sweeps.at == sweeps.last and sweeps.settles:
        return f"Settled after {counted(sweeps.at, 'sweep')}: these are the exact values, to nine digits or so."
    ending = (
        f" The page stops at {sweeps.last:,} sweeps, before the values have settled."
        if sweeps.at == sweeps.last
        else ""
    )
    return (
        f"The largest change in this sweep was {short(float(np.abs(sweeps.values - sweeps.earlier).max()))}. "
        f"Click a state to see its sums.{ending}"
    )


def backup(sweeps: Sweeps, state: int) -> Markup:
    world, gamma = sweeps.world, short(sweeps.settings.gamma)
    title = [
        "Each sweep: ",
        tag("span.rule", "Q(s, a) ← Σ P(s′) · [r + γ · V(s′)], with V from the sweep before; then V(s) ← max Q(s, a)"),
    ]
    if len(world.actions[state]) > _SHOWN_ACTIONS and sweeps.at > 0:
        title.append(tag("small", f" · the best {_SHOWN_ACTIONS} of {len(world.actions[state])} actions"))
    names, best = world.actions[state], nearly_best(sweeps.q, world.legal)[state]
    lines = []
    for action in sorted(np.argsort(-sweeps.q[state, : len(names)], kind="stable")[: _SHOWN_ACTIONS * (sweeps.at > 0)]):
        outcomes = world.outcomes_under(sweeps.settings.p, state, action)
        targets = [
            factor(o.reward)
            if o.terminal
            else f"[{short(o.reward)} + {gamma} × {factor(sweeps.earlier[o.next_state])}]"
            for o in outcomes
        ]
        terms = [
            f"{short(o.probability)} × {target}" if len(outcomes) > 1 else target.strip("[]")
            for o, target in zip(outcomes, targets, strict=True)
        ]
        total = " + ".join(terms[:_SHOWN_OUTCOMES]) + (" + …" if len(terms) > _SHOWN_OUTCOMES else "")
        numbers = [
            sweeps.q[state, action],
            *(x for o in outcomes for x in (o.probability, o.reward, sweeps.earlier[o.next_state])),
        ]
        sign = "≈" if any(map(is_rounded, numbers)) else "="
        line = [
            f"Q({world.states[state]}, {names[action]}) ← {total} {sign} ",
            tag("b", short(sweeps.q[state, action])),
        ]
        lines.append(tag("p.sum", line, tag("span.chip.now", "max") if best[action] else None))
    empty = (
        "Every value starts at 0."
        if sweeps.at == 0
        else f"State {world.states[state]} has no actions, so its V stays 0."
    )
    return tag("div.explanation", controls.panel(title, lines or tag("p", empty), kind="update"))
