"""One camera's track of one person, and the fixes that it puts on the floor."""

from dataclasses import dataclass, field
import math
from typing import NamedTuple

import numpy as np

from .optics import Array, Optics, undistort
from .sighting import Box, feet, silent_step

# Standard deviations: of calibration and stride in metres, and of a detector's box
# in shares of its height.
FLOOR_NOISE = 0.11
BOX_NOISE = 0.02
# Feet below the frame's edge may be up to a body's length nearer than the box says.
CLIPPED_NOISE = 0.25
EDGE_PIXELS = 2
FARTHEST_REACH = 4.0

type TrackKey = tuple[str, str]
"""The camera's id and Frigate's id of the object."""


class Fix(NamedTuple):
    """A measured position, with its covariance."""

    t: float
    x: float
    y: float
    xx: float
    xy: float
    yy: float
    reach: float
    """The most metres that the person can then move while this camera is silent."""
    track: Track


@dataclass(eq=False, slots=True)
class Track:
    """An object as one camera follows it. Its id may pass from person to person."""

    key: TrackKey
    optics: Optics
    began: float
    heard: float = 0.0
    """When the last event arrived."""
    seen: float = -math.inf
    """When it was last known to be detected."""
    frame_time: float = -math.inf
    ended: bool = False
    blind: bool = False
    """Whether its camera is down, so that its silence says nothing."""
    first: Fix | None = None
    last: Fix | None = None
    box: Box = (0, 0, 0, 0)
    posture: str | None = None
    followed: float = -math.inf
    """When the companion last spoke of it."""
    loss: float = 0.0
    """The share of Frigate's events that have lately been dropped on the way."""
    at_edge: bool = False
    """Whether the person can step out of the frame before Frigate would speak."""
    gate: Array = field(default_factory=lambda: np.eye(3))
    """Maps the floor so that Frigate is silent exactly inside the unit circle."""
    _rows: list[list[float]] = field(default_factory=list)

    @property
    def camera(self) -> str:
        """Return the camera's id."""
        return self.key[0]

    @property
    def fallible(self) -> float:
        """Return the probability that it is silent because it has lost sight."""
        return 0.3 if self.at_edge else 0.02

    def measure(self, t: float, box: Box) -> Fix | None:
        """Return where a box stands, unless that is beyond the horizon."""
        (u, v), (width, height) = feet(box), self.optics.size
        here = self.optics.locate(u, v)
        right, down = self.optics.locate(u + 1, v), self.optics.locate(u, v + 1)
        if here is None or right is None or down is None:
            return None
        x, y = here
        ux, uy, vx, vy = right[0] - x, right[1] - y, down[0] - x, down[1] - y
        tall = box[3] - box[1]
        clipped = box[3] >= height - EDGE_PIXELS
        across = (BOX_NOISE * tall) ** 2
        along = ((CLIPPED_NOISE if clipped else BOX_NOISE) * tall) ** 2
        reach = silent_step(self.optics.size) * max(
            math.hypot(ux, uy) * width, math.hypot(vx, vy) * height
        )
        self.box, self.seen = box, t
        self.last = Fix(
            t,
            x,
            y,
            ux * ux * across + vx * vx * along + FLOOR_NOISE**2,
            ux * uy * across + vx * vy * along,
            uy * uy * across + vy * vy * along + FLOOR_NOISE**2,
            min(reach, FARTHEST_REACH),
            self,
        )
        self.first = self.first or self.last
        return self.last

    def anchor_at(self, u: float, v: float) -> None:
        """Centre the gate on the pixel that Frigate measures its next step from."""
        optics = self.optics
        width, height = optics.size
        step = silent_step(optics.size)
        across, along = step * width, step * height
        x1, y1, x2, y2 = self.box
        self.at_edge = x1 < across or x2 > width - across or y2 > height - along
        self.at_edge |= y1 < along
        if optics.distortion:
            around = [(u, v), (u + across, v), (u, v + along)]
            centre, right, down = undistort(around, optics.size, optics.distortion)
            u, v = centre
            across, along = math.dist(centre, right), math.dist(centre, down)
        to_unit = [[1 / across, 0, -u / across], [0, 1 / along, -v / along], [0, 0, 1]]
        self.gate = np.array(to_unit) @ optics.inverse
        self._rows = self.gate.tolist()

    def steps_to(self, x: float, y: float) -> float:
        """Return how many of Frigate's silent steps away a point of the floor is."""
        (a, b, c), (d, e, f), (g, h, i) = self._rows
        weight = abs(g * x + h * y + i) or 1e-12
        return math.hypot(a * x + b * y + c, d * x + e * y + f) / weight
