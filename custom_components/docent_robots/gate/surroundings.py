"""What the gate knows of the floor at one instant."""

from dataclasses import dataclass

import shapely
from shapely.geometry.base import BaseGeometry

from custom_components.docent.contracts.people import Person
from custom_components.docent.site.floor import Floor
from custom_components.docent.site.values import Point

from ..reasons import Reason

# A strip narrower than twice this, such as a seam between two views, hides nobody.
HIDING_ROOM = 0.15
NOWHERE = shapely.Polygon()


@dataclass(frozen=True, slots=True)
class Neighbour:
    """A robot, as the others see it."""

    id: str
    point: Point
    reach: float
    """Metres around the point that hold its body, now and until it can have stopped."""


@dataclass(frozen=True, slots=True)
class Surroundings:
    """Everything outside a robot that decides whether it may move."""

    now: float
    people: tuple[Person, ...] = ()
    unseen: BaseGeometry | None = None
    """The floor on which anyone might be. None when nothing at all is seen."""
    robots: tuple[Neighbour, ...] = ()
    hold: Reason | None = None
    """Why no robot may move."""

    def visitor(self, session_id: str | None) -> Person | None:
        """Return the person whom a visit is bound to."""
        if session_id is None:
            return None
        return next((p for p in self.people if p.session_id == session_id), None)


class Shadows:
    """Works out the unseen floor, once for each change of view."""

    def __init__(self, floor: Floor) -> None:
        self._floor = shapely.union_all([zone.shape for zone in floor.zones.values()])
        self._view: shapely.Geometry | None = None
        self._unseen: BaseGeometry | None = None

    def outside(self, view: shapely.Geometry) -> BaseGeometry | None:
        """Return the floor that a view leaves out."""
        if view is not self._view and view != self._view:
            self._view = view
            self._unseen = None
            if not shapely.is_empty(view):
                core = (self._floor - view).buffer(-HIDING_ROOM, join_style="mitre")
                self._unseen = core.buffer(HIDING_ROOM, join_style="mitre")
        return self._unseen
