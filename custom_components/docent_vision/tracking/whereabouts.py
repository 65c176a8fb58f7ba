"""Which zone someone is in. Only a fix changes that, never a prediction."""

import math
from statistics import NormalDist

import shapely

from custom_components.docent.site.floor import Floor

from .motion import Motion

# How far across a border counts as having crossed it.
HYSTERESIS = 0.35
# Whoever stays just inside a zone for this long has entered it as well.
LINGER = 1.5


class Whereabouts:
    """One person's zone."""

    __slots__ = ("_inside_since", "_judged", "confidence", "zone_id")

    def __init__(self) -> None:
        self.zone_id: str | None = None
        self.confidence = 1.0
        """The probability that the last change was real."""
        self._judged: Motion | None = None
        self._inside_since: float | None = None

    def update(self, floor: Floor, motion: Motion, now: float) -> None:
        """Judge the latest fix."""
        if motion is self._judged and self._inside_since is None:
            return
        self._judged = motion
        under = floor.zone_at(motion.x, motion.y)
        if under == self.zone_id:
            self._inside_since = None
            return
        point = shapely.Point(motion.x, motion.y)
        spread = NormalDist(0, math.sqrt(max(motion.position[0], motion.position[2])))
        if old := floor.zones.get(self.zone_id or ""):
            if (beyond := old.shape.distance(point)) < HYSTERESIS:
                return
            self.confidence = spread.cdf(beyond)
        self.zone_id = None
        if under is None:
            return
        if self._inside_since is None:
            self._inside_since = now
        depth = floor.zones[under].shape.boundary.distance(point)
        if depth >= HYSTERESIS or now - self._inside_since >= LINGER:
            self.zone_id, self.confidence = under, spread.cdf(depth)
            self._inside_since = None
