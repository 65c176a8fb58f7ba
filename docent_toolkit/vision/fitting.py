"""Fit a camera's homography and lens to markers on the floor.

Only each marker's centre was measured. But all are squares of one size, so their
corners check the fit even when there are just four, and they show the lens.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.optimize import least_squares

from custom_components.docent.site.values import Point
from custom_components.docent_vision.calibration import DISTORTIONS
from custom_components.docent_vision.tracking.optics import (
    Array,
    Optics,
    distort,
    transform,
    undistort,
)

from ..cli import CommandError

FEWEST = 4
# The markers' spread across their line, as a share of that along it.
THINNEST = 0.05
# The lens is kept only if it leaves this share of the error or less.
WORTH_A_LENS = 0.7
# How far the markers may be from equal squares, as a share of their size.
OUT_OF_SHAPE = 0.06
PIXEL_NOISE = 1.0

_SQUARE = np.array([-1 + 1j, 1 + 1j, 1 - 1j, -1 - 1j]) / 2


@dataclass(frozen=True)
class Fit:
    """A calibration, and how far off it puts each marker."""

    optics: Optics
    errors: Mapping[int, float]
    """In metres."""

    @property
    def error(self) -> float:
        """Return the root mean square error."""
        return float(np.sqrt(np.mean(np.square(list(self.errors.values())))))


def fit_camera(
    seen: Mapping[int, Array], places: Mapping[int, Point], size: tuple[int, int]
) -> Fit:
    """Fit to markers' corners, given in pixels of the detect size."""
    ids = sorted(seen.keys() & places.keys())
    if len(ids) < FEWEST:
        listed = ", ".join(map(str, sorted(seen))) or "none"
        raise CommandError(
            f"{FEWEST} markers of markers.yaml must show, and {len(ids)} do "
            f"(in the picture: {listed}); each must be about 30 pixels wide"
        )
    corners = np.array([seen[marker] for marker in ids])
    centres = np.array([places[marker] for marker in ids])
    if _collinear(centres) or _collinear(corners.mean(axis=1)):
        raise CommandError(
            "the markers lie on one line, or all but one do; spread them over the floor"
        )
    # A site's origin may be far away, which would make the numbers ill-conditioned.
    origin = centres.mean(axis=0)
    plain = _solve(corners, centres - origin, size, lens=False)
    bent = _solve(corners, centres - origin, size, lens=True)
    solved = bent if bent.misfit < WORTH_A_LENS * plain.misfit else plain
    shift = np.array([[1, 0, origin[0]], [0, 1, origin[1]], [0, 0, 1]])
    matrix = shift @ np.linalg.inv(solved.to_pixels)
    matrix /= matrix[2] @ (size[0] / 2, size[1], 1)
    first, second, third = ((a, b, c) for a, b, c in matrix.tolist())
    optics = Optics(size, (first, second, third), solved.distortion)
    gaps = np.linalg.norm(optics.to_floor(corners) - origin - solved.squares, axis=2)

    side = float(
        np.sqrt(np.mean([cv2.contourArea(c.astype(np.float32)) for c in corners]))
    )
    if solved.out_of_shape > max(OUT_OF_SHAPE * side, PIXEL_NOISE):
        raise CommandError(
            "at these positions the markers are not flat squares of one size; check "
            "markers.yaml, and that y points left of x as seen from above"
        )
    return Fit(optics, dict(zip(ids, np.sqrt((gaps**2).mean(1)).tolist(), strict=True)))


def _collinear(points: Array) -> bool:
    for n in range(len(points)):
        rest = np.delete(points, n, axis=0)
        along, across = np.linalg.svd(rest - rest.mean(axis=0), compute_uv=False)
        if across <= THINNEST * along:
            return True
    return False


@dataclass(frozen=True)
class _Solution:
    to_pixels: Array
    distortion: float
    squares: Array
    misfit: float
    out_of_shape: float


def _solve(
    corners: Array, centres: Array, size: tuple[int, int], *, lens: bool
) -> _Solution:
    start, _ = cv2.findHomography(centres, undistort(corners, size, 0).mean(axis=1))
    if start is None:
        raise CommandError("no camera could see the markers at these positions")
    on_floor = transform(np.linalg.inv(start), corners) @ (1, 1j)
    turns = ((on_floor - on_floor.mean(axis=1, keepdims=True)) / _SQUARE).mean(axis=1)

    def unpack(values: Array) -> tuple[Array, float, Array]:
        outline = values[9] * np.exp(1j * values[10:, None]) * _SQUARE
        squares = centres[:, None] + np.stack([outline.real, outline.imag], axis=-1)
        distortion = float(np.clip(values[8], *DISTORTIONS)) if lens else 0.0
        return np.append(values[:8], 1).reshape(3, 3), distortion, squares

    def misses(values: Array) -> Array:
        matrix, distortion, squares = unpack(values)
        return distort(transform(matrix, squares), size, distortion) - corners

    guess = np.array([*start.flat[:8], 0, np.median(abs(turns)), *np.angle(turns)])
    best = least_squares(lambda v: misses(v).ravel(), guess, x_scale="jac").x
    missed = misses(best)
    shape = missed - missed.mean(axis=1, keepdims=True)
    return _Solution(
        *unpack(best),
        float(np.sqrt((missed**2).mean())),
        float(np.sqrt((shape**2).mean())),
    )
