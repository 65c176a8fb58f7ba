"""The floor that one robot may use."""

from collections.abc import Iterable
from functools import lru_cache
import math

import shapely
from shapely.geometry.base import BaseGeometry

from custom_components.docent.site.floor import Floor
from custom_components.docent.site.values import Point

STEP = 0.05
# Spares the planner most corners of a round pillar. Its berth is wider than this.
SMOOTHING = 0.04
# Closes the hairline gaps that rounding leaves between neighbouring zones.
SEAM = 0.005


def path(*points: Point) -> BaseGeometry:
    """Return a point, or the line through several."""
    if len(set(points)) == 1:
        return shapely.Point(points[0])
    return shapely.LineString(points)


class Fence:
    """A robot's zones, less the keep-out areas."""

    def __init__(self, floor: Floor, zones: Iterable[str]) -> None:
        allowed = shapely.union_all([floor.zones[zone].shape for zone in zones])
        joined = allowed.buffer(SEAM, join_style="mitre").buffer(
            -SEAM, join_style="mitre"
        )
        self.keep_out = shapely.union_all([k.shape for k in floor.keep_out.values()])
        self.shape = joined - self.keep_out
        self._edge = self.shape.boundary
        shapely.prepare(self.shape)
        self._shrunk = lru_cache(maxsize=32)(self._shrink)

    def room(self, *points: Point) -> float:
        """Return how far inside a point or a line stays; 0 if any of it is outside."""
        line = path(*points)
        return self._edge.distance(line) if self.shape.covers(line) else 0.0

    def inside(self, margin: float) -> BaseGeometry:
        """Return the floor that lies at least this far inside."""
        return self._shrunk(math.ceil(margin / STEP - 1e-9))

    def _shrink(self, steps: int) -> BaseGeometry:
        # A mitred corner stays outside the arc that a rounded one would cut into.
        inner = self.shape.buffer(-steps * STEP, join_style="mitre", mitre_limit=1.2)
        shape = inner.simplify(SMOOTHING)
        shapely.prepare(shape)
        return shape
