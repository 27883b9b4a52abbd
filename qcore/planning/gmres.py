"""Saad and Schultz's GMRES, run until only rounding is left. SciPy has one, but browsers have no SciPy."""

from collections.abc import Callable

import numpy as np

from qcore.runtime.arrays import Floats

_DIRECTIONS = 300  # that one round may search
_ROUNDS = 6
_GAIN = 1e-8  # by which one round tries to shrink the residual
_NEGLIGIBLE = 1e-13  # a correction of this share leaves an error far below it


class NotConvergedError(Exception):
    """These equations need a direct method."""


def gmres(multiply: Callable[[Floats], Floats], target: Floats) -> Floats:
    """The x for which multiply(x) is the target."""
    x = np.zeros(len(target))
    for _ in range(_ROUNDS):
        residual = target - multiply(x)
        scale = np.abs(residual).max()
        if scale == 0:
            return x
        correction, converged = _round(multiply, residual / scale)
        x += scale * correction
        if not converged:
            break
        if scale * np.abs(correction).max() <= _NEGLIGIBLE * np.abs(x).max():
            return x
    raise NotConvergedError


def _round(multiply: Callable[[Floats], Floats], residual: Floats) -> tuple[Floats, bool]:
    length = np.linalg.norm(residual)
    basis = np.empty((_DIRECTIONS + 1, len(residual)))
    basis[0] = residual / length
    images = np.zeros((_DIRECTIONS + 1, _DIRECTIONS))  # of the basis, in the basis
    normal = np.ones(_DIRECTIONS + 1)  # to all images; the longer it is, the less of the residual they miss
    for used in range(1, _DIRECTIONS + 1):
        vector = multiply(basis[used - 1])
        for _ in range(2):  # the second pass removes the rounding of the first
            overlaps = basis[:used] @ vector
            vector -= overlaps @ basis[:used]
            images[:used, used - 1] += overlaps
        new = images[used, used - 1] = np.linalg.norm(vector)
        old = normal[:used] @ images[:used, used - 1]
        converged = bool(new <= _GAIN * abs(old))
        if converged:
            break
        normal[used] = -old / new
        basis[used] = vector / new
    rotation, triangle = np.linalg.qr(images[: used + 1, :used])
    return np.linalg.solve(triangle, length * rotation[0]) @ basis[:used], converged
