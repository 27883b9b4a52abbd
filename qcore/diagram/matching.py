"""Lays the right arrangement over a student's, moved, turned, mirrored and stretched to fit the most states."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from qcore.diagram.infer import Diagram
from qcore.diagram.sketch import Places
from qcore.runtime.arrays import Flags, Floats
from qcore.worlds.shapes import Point

_SLACK = 0.3  # how far from its place a state may be, where joined states are 1 apart
_LEAST_SCALE, _MOST_STRETCH = 0.5, 3.0
_ANCHORS, _REFINED, _ROUNDS = 40, 6, 4


@dataclass(frozen=True)
class Match:
    in_place: list[str]
    places: dict[str, Point]  # where each of the model's states belongs in the student's drawing


@dataclass(frozen=True)
class _Frame:
    """A point of the model is drawn at `point @ matrix + shift`."""

    matrix: Floats
    shift: Floats

    @property
    def is_usable(self) -> bool:
        longest, shortest = np.linalg.svd(self.matrix, compute_uv=False)
        return bool(shortest >= _LEAST_SCALE and longest <= _MOST_STRETCH * shortest)


def best_match(drawn: Places, model: Diagram) -> Match:
    """With nothing drawn, the model is centred on a point of the lattices."""
    points = np.array(list(model.positions.values()), float)
    if not drawn:
        centre = points[np.argmin(np.abs(points - points.mean(axis=0)).sum(axis=1))]
        return Match([], _named(model, points - centre))
    fitting = _Fitting(drawn, model)
    frames = sorted((frame for frame in fitting.frames() if frame.is_usable), key=lambda frame: -fitting.score(frame))
    frame = max(map(fitting.refined, frames[:_REFINED]), key=fitting.score)
    fits, meant = fitting.fits(frame)
    if fitting.periods.any():
        # A wrapped shape may be cut open anywhere. The student's cut leaves their states side by side.
        middle = (meant[fits].min(axis=0) + meant[fits].max(axis=0)) / 2
        points = middle + fitting.shortest(points - middle)
        fits &= np.abs(meant - middle - fitting.shortest(meant - middle)).max(axis=1) < _SLACK
    in_place = [state for state, fit in zip(drawn, fits, strict=True) if fit]
    return Match(in_place, _named(model, points @ frame.matrix + frame.shift))


def _named(model: Diagram, points: Floats) -> dict[str, Point]:
    return {state: (x, y) for state, (x, y) in zip(model.positions, points.tolist(), strict=True)}


class _Fitting:
    def __init__(self, drawn: Places, model: Diagram) -> None:
        self._drawn = np.array(list(drawn.values()), float)
        self._model = np.array([model.positions[state] for state in drawn], float)
        rows, columns = model.size if model.shape in ("cylinder", "torus") else (0, 0)
        self.periods = np.array([columns, rows if model.shape == "torus" else 0], float)

    def shortest(self, offsets: Floats) -> Floats:
        """The same offsets in the model, going round where that is shorter."""
        turns = np.divide(offsets, self.periods, out=np.zeros_like(offsets), where=self.periods > 0)
        whole_turns: Floats = np.floor(turns + 0.5 + 1e-6) * self.periods
        return offsets - whole_turns

    def frames(self) -> Iterator[_Frame]:
        """Those that one state suggests: alone, with a state near it, and with two. The plainest come first."""
        anchors = range(0, len(self._drawn), 1 + len(self._drawn) // _ANCHORS)
        for anchor in anchors:
            yield self._through(anchor, np.eye(2))
        for anchor in anchors:
            offsets, moves = self.shortest(self._model - self._model[anchor]), self._drawn - self._drawn[anchor]
            near = np.argsort(np.hypot(*offsets.T), kind="stable")[1:5]
            for other in near[:2]:
                (x, y), (across, down) = offsets[other], moves[other]
                for mirror in (1, -1):
                    square = np.array([[across, down], [-mirror * down, mirror * across]])
                    yield self._through(anchor, np.linalg.solve([[x, y], [-y, x]], square))
            for pair in map(list, combinations(near, 2)):
                if abs(np.linalg.det(offsets[pair])) > 0.1:
                    yield self._through(anchor, np.linalg.solve(offsets[pair], moves[pair]))

    def fits(self, frame: _Frame) -> tuple[Flags, Floats]:
        """Which states are in place, and the point of the unrolled model that each stands for."""
        errors, back = self._errors(frame)
        return np.hypot(*errors.T) < _SLACK, back - errors

    def score(self, frame: _Frame) -> float:
        """The number of states in place. Of two frames that have as many, the more exact is a little better."""
        distances = np.hypot(*self._errors(frame)[0].T)
        near = distances[distances < _SLACK]
        return len(near) - round(float(near.mean()), 1) if len(near) else 0.0

    def refined(self, frame: _Frame) -> _Frame:
        """A drawing by hand is fitted better by all its states than by three."""
        for _ in range(_ROUNDS):
            errors, back = self._errors(frame)
            near = np.hypot(*errors.T) < 2 * _SLACK
            known = np.column_stack([back - errors, np.ones(len(near))])[near]
            solution, _, rank, _ = np.linalg.lstsq(known, self._drawn[near], rcond=None)
            better = _Frame(solution[:2], solution[2])
            if rank < 3 or not better.is_usable or self.score(better) <= self.score(frame):
                break
            frame = better
        return frame

    def _errors(self, frame: _Frame) -> tuple[Floats, Floats]:
        back = (self._drawn - frame.shift) @ np.linalg.inv(frame.matrix)
        return self.shortest(back - self._model), back

    def _through(self, anchor: int, matrix: Floats) -> _Frame:
        return _Frame(matrix, self._drawn[anchor] - self._model[anchor] @ matrix)
