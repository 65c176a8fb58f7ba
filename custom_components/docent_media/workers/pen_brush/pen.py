"""Follow the outlines as a hand would: one line to its end, then one nearby."""

import math

import numpy as np
from scipy import ndimage

from .sheet import WIDTH, Mask, Sheet, Strokes

SCALE = 2
"""Lines are traced at half size."""
LIFTED_SPEED = 6
"""How much faster the pen moves between lines than along them."""
HEADING_OVER = 8

type Point = tuple[int, int]

_RING = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
# Two pixels, so that a line carries on across one that was drawn before it.
_REACH = [(y, x) for y in range(-2, 3) for x in range(-2, 3) if y or x]


def plan(sheet: Sheet) -> Strokes:
    """Return when each pixel of ink is drawn."""
    small = ndimage.maximum_filter(sheet.ink, SCALE)[::SCALE, ::SCALE]
    lines = _in_order(_trace(_thin(small)))
    if not lines:
        return Strokes(np.empty(0, np.int32), np.empty(0, np.float32))
    when = np.full(small.shape, -1, np.float32)
    clock, tip = 0.0, lines[0][0]
    for line in lines:
        clock += math.dist(tip, line[0]) / LIFTED_SPEED
        rows, columns = zip(*line, strict=True)
        when[rows, columns] = clock + np.arange(len(line))
        clock, tip = clock + len(line), line[-1]
    # The width of a line appears with the nearest point of its middle.
    nearest = ndimage.distance_transform_edt(
        when < 0, return_distances=False, return_indices=True
    )
    # Where lines meet, the first to pass draws the junction and has no notch.
    when = ndimage.minimum_filter(when[*nearest], 3)
    pixels = np.flatnonzero(sheet.ink).astype(np.int32)
    times = when[pixels // WIDTH // SCALE, pixels % WIDTH // SCALE] / clock
    order = times.argsort()
    return Strokes(pixels[order], times[order])


def _thin(mask: Mask) -> Mask:
    """Return the middle of every line, by Zhang and Suen's method."""
    thin = np.pad(mask, 1)
    rows, columns = np.nonzero(thin)
    count = -1
    while count != rows.size:
        count = rows.size
        for turn in (0, 4):
            ring = np.array([thin[rows + y, columns + x] for y, x in _RING])
            up, right, down, left = np.roll(ring, turn, axis=0)[::2]
            neighbours = ring.sum(axis=0)
            runs = (~ring & np.roll(ring, -1, axis=0)).sum(axis=0)
            spare = (neighbours >= 3) & (neighbours <= 6) & (runs == 1)
            spare &= ~(right & down & (up | left))
            thin[rows[spare], columns[spare]] = False
            rows, columns = rows[~spare], columns[~spare]
    return thin[1:-1, 1:-1]


def _trace(middle: Mask) -> list[list[Point]]:
    """Split a skeleton into lines, each going as straight as it can at a junction."""
    points = [(int(y), int(x)) for y, x in np.argwhere(middle)]
    left, lines = set(points), []
    for start in points:
        if start in left:
            left.remove(start)
            line = [start]
            _extend(line, left)
            line.reverse()
            _extend(line, left)
            lines.append(line)
    # Thinning leaves crumbs alongside real lines, which would show as gaps in them.
    kept, beside = [], set[Point]()
    for line in sorted(lines, key=len, reverse=True):
        if sum(point not in beside for point in line) > len(line) // 2:
            kept.append(line)
            beside.update((y + dy, x + dx) for y, x in line for dy, dx in _REACH)
    return kept


def _extend(line: list[Point], left: set[Point]) -> None:
    while True:
        (y, x), (back_y, back_x) = line[-1], line[-min(HEADING_OVER, len(line))]
        run = math.hypot(y - back_y, x - back_x) or 1
        steps = [
            (
                (dy * (y - back_y) + dx * (x - back_x)) / run / math.hypot(dy, dx)
                - math.hypot(dy, dx),
                (y + dy, x + dx),
            )
            for dy, dx in _REACH
            if (y + dy, x + dx) in left
        ]
        if not steps:
            return
        line.append(max(steps)[1])
        left.remove(line[-1])


def _in_order(lines: list[list[Point]]) -> list[list[Point]]:
    """Start with the longest line, and go on to whichever is near and long."""
    if not lines:
        return []
    ends = np.array([(line[0], line[-1]) for line in lines], np.float32)
    appeal = np.array([len(line) for line in lines], np.float32) ** 0.4
    cost = np.zeros(len(lines), np.float32)
    tip, ordered = ends[appeal.argmax(), 0], []
    for _ in lines:
        away = np.hypot(*(ends - tip).T)
        chosen = int(((away.min(axis=0) + 10) / appeal + cost).argmin())
        backwards = int(away[:, chosen].argmin())
        ordered.append(lines[chosen][::-1] if backwards else lines[chosen])
        cost[chosen], tip = np.inf, ends[chosen, 1 - backwards]
    return ordered
