"""A place and a heading on a plane."""

import math
from typing import NamedTuple

from custom_components.docent.site.values import Point


def wrap(angle: float) -> float:
    """Return the same direction between -π and π."""
    return math.remainder(angle, math.tau)


class Pose(NamedTuple):
    """Metres, and radians anticlockwise from +x. Also the frame that stands there."""

    x: float
    y: float
    yaw: float

    @property
    def point(self) -> Point:
        """Return the place."""
        return self.x, self.y

    def apply(self, local: Pose) -> Pose:
        """Return where a pose that is given in this frame lies in the outer one."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose(
            self.x + cos * local.x - sin * local.y,
            self.y + sin * local.x + cos * local.y,
            wrap(self.yaw + local.yaw),
        )

    def inverse(self) -> Pose:
        """Return the outer frame as seen from this one."""
        return Pose(0, 0, -self.yaw).apply(Pose(-self.x, -self.y, 0))

    def distance(self, point: Point) -> float:
        """Return how far away a point is."""
        return math.hypot(point[0] - self.x, point[1] - self.y)

    def bearing(self, point: Point) -> float:
        """Return the heading that faces a point."""
        return math.atan2(point[1] - self.y, point[0] - self.x)
