"""Tiles for a world of a few states, drawn as on a lecture slide."""

import math
import re
from collections.abc import Sequence
from html import unescape

import numpy as np

from qcore.figures import drawing as draw
from qcore.figures import network
from qcore.figures.drawing import MUTED, SERIES, Part, Point
from qcore.figures.fans import acts_alike_everywhere, fanned
from qcore.figures.graph_board import CircleBoard
from qcore.figures.slide_layout import RADIUS, Bundle, Layout, Link, evenly_scaled, lay_out, spots_for
from qcore.runtime.arrays import Flags
from qcore.text.numerals import short
from qcore.worlds.grid import prize_label
from qcore.worlds.world import Outcome, Outcomes, World

FONT_SIZE = 21
_MOST_STATES, _MOST_LINKS, _MOST_LINES = 7, 20, 30
_MOST_NAMED_TOGETHER = 3
_ROOMY = 900  # pixels

# For each link, what its arrows say and the actions that say it.
type Arrows = dict[Link, dict[str, list[int]]]


def fits_a_slide(world: World) -> bool:
    if not world.has_model or world.hidden or len(world.states) > _MOST_STATES:
        return False
    return _has_room(_arrows(world)) or acts_alike_everywhere(world)


def _has_room(arrows: Arrows) -> bool:
    return len(arrows) <= _MOST_LINKS and sum(map(len, arrows.values())) <= _MOST_LINES


class SlideBoard(CircleBoard):
    """An arrow for each outcome, in its action's colour. Those between two states share a label.

    Where that is too many, but every state has the same rules, each action is drawn once.
    """

    def __init__(self, world: World) -> None:
        arrows = _arrows(world)
        names = list(dict.fromkeys(name for actions in world.actions for name in actions))
        self._colours = {name: SERIES[number % len(SERIES)] for number, name in enumerate(names)}
        self._curves = np.full(world.legal.shape, "", object)
        self.q_share = 0.55
        if _has_room(arrows):
            self._draw_links(world, arrows)
        else:
            self._draw_fans(world)

    def _draw_fans(self, world: World) -> None:
        layout = fanned(world)
        super().__init__(world, layout.centres, layout.size, RADIUS, 30)
        labels = []
        for action, (name, fan) in enumerate(zip(world.actions[0], layout.fans, strict=True)):
            outcomes, colour = world.outcomes[0][action], self._colours[name]
            lines, heads = "", ""
            for landing in dict.fromkeys(outcome.next_state for outcome in outcomes):
                x, y = layout.centres[landing]
                tip = x, y + math.copysign(RADIUS + 4, fan.hub[1] - y)
                bend = x, (2 * fan.hub[1] + tip[1]) / 3
                lines += network.curve(fan.hub, bend, draw.towards(tip, bend, 12))
                heads += draw.arrowhead(tip, bend, 17, 14)
            self.v.shapes += [draw.shape("arrows", lines, stroke=colour, width=3), draw.shape("heads", heads, colour)]
            self._curves[:, action] = lines
            labels.append(f"<b>{draw.plain(name, 14)}</b>, from any state<br>{_fan_words(outcomes)}")
        places = [fan.label for fan in layout.fans]
        self.v.traces.append(draw.texts("outcomes", places, labels, FONT_SIZE + 3, weight=400))

    def _draw_links(self, world: World, arrows: Arrows) -> None:
        labels = {link: self._label(world.actions[link[0]], each) for link, each in arrows.items()}
        if world.positions:
            spots = evenly_scaled(world.positions)
        else:
            spots = spots_for(len(world.states), world.starts[0][0], list(arrows))
        layout = _layout(spots, arrows, labels)
        if max(layout.size) > _ROOMY:
            # Labels between the lines spread the picture out, and so shrink its type.
            shared = _shared_labels(world, labels)
            compact = _layout(spots, arrows, shared)
            if max(compact.size) < 0.9 * max(layout.size):
                labels, layout = shared, compact
        super().__init__(world, layout.centres, layout.size, RADIUS, 30)
        lines, heads = dict[str, str](), dict[str, str]()
        for link, lanes in layout.curves.items():
            for actions, lane in zip(arrows[link].values(), lanes, strict=True):
                points, colour = lane.tolist(), self._colour(world.actions[link[0]], actions)
                line = draw.line_path(points[:-1])
                lines[colour] = lines.get(colour, "") + line
                heads[colour] = heads.get(colour, "") + draw.arrowhead(points[-1], points[-4], 17, 14)
                self._curves[link[0], actions] += line
        for colour in lines:
            self.v.shapes += [
                draw.shape("arrows", lines[colour], stroke=colour, width=3),
                draw.shape("heads", heads[colour], colour),
            ]
        places = [layout.labels[link] for link in labels]
        self.v.traces.append(draw.texts("outcomes", places, list(labels.values()), FONT_SIZE, weight=400))

    def policy_marks(self, greedy: Flags, ink: Sequence[str]) -> tuple[list[Part], list[Part]]:
        known = (np.array(ink) != MUTED)[:, None]
        glow = draw.shape(
            "greedy arrows", "".join(self._curves[greedy & known]), stroke="rgba(128,134,148,0.4)", width=13
        )
        return [glow], [self._names(ink, 23)]

    def _colour(self, names: Sequence[str], actions: list[int]) -> str:
        return self._colours[names[actions[0]]] if len(actions) == 1 else MUTED

    def _label(self, names: Sequence[str], arrows: dict[str, list[int]]) -> str:
        lines = []
        for words, actions in arrows.items():
            who = ", ".join(draw.plain(names[action], 14) for action in actions)
            if len(actions) > _MOST_NAMED_TOGETHER:
                who = f"{'all ' * (len(actions) == len(names))}{len(actions)} actions"
            if len(arrows) == 1:
                return f"<b>{who}</b><br>{words}"
            lines.append(f'<span style="color:{self._colour(names, actions)}">■</span> <b>{who}</b> {words}')
        return "<br>".join(lines)


def _layout(spots: Sequence[Point], arrows: Arrows, labels: dict[Link, str]) -> Layout:
    sizes = {link: text_size(label) for link, label in labels.items()}
    return lay_out(spots, {link: Bundle(len(each), sizes.get(link)) for link, each in arrows.items()})


def _shared_labels(world: World, labels: dict[Link, str]) -> dict[Link, str]:
    """One label for the two ways between two states."""
    names = [draw.plain(name, 12) for name in world.states]
    shared: dict[Link, str] = {}
    for (one, other), label in labels.items():
        if one == other or (other, one) not in labels:
            shared[one, other] = label
        elif one < other:
            there, back = f"<i>{names[one]} → {names[other]}</i>", f"<i>{names[other]} → {names[one]}</i>"
            shared[one, other] = "<br>".join([there, label, back, labels[other, one]])
    return shared


def _fan_words(outcomes: Outcomes) -> str:
    facts = []
    if len({outcome.next_state for outcome in outcomes}) == len(outcomes) > 1:
        is_even = len({outcome.probability for outcome in outcomes}) == 1
        facts.append(f"1/{len(outcomes)} each" if is_even else "unequal chances")
    rewards = {outcome.reward for outcome in outcomes}
    is_fixed = len(rewards) == 1 and not any(outcome.reward_sd for outcome in outcomes)
    facts.append(f"pays {prize_label(*rewards)}" if is_fixed else "rewards vary")
    return ", ".join(facts)


def text_size(label: str) -> Point:
    """About the room that a label takes."""
    lines = [unescape(re.sub("<[^>]*>", "", line)) for line in label.split("<br>")]
    return 0.56 * FONT_SIZE * max(map(len, lines)), 1.3 * FONT_SIZE * len(lines)


def _arrows(world: World) -> Arrows:
    arrows: Arrows = {}
    for state, row in enumerate(world.outcomes):
        for action, outcomes in enumerate(row):
            for outcome in outcomes:
                words = _words(world, outcome, outcomes)
                arrows.setdefault((state, outcome.next_state), {}).setdefault(words, []).append(action)
    return arrows


def _words(world: World, outcome: Outcome, among: Outcomes) -> str:
    chance = f"{short(outcome.probability, 3)}, " if len(among) > 1 else ""
    noise = f" ± {short(outcome.reward_sd, 3)}" if outcome.reward_sd else ""
    ends = " end" if outcome.terminal and world.actions[outcome.next_state] else ""
    return f"{chance}{prize_label(outcome.reward)}{noise}{ends}"
