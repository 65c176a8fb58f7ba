"""The floor plan in `zones.yaml`, which vision, robots and the venue all stand on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import probatio
import shapely

from .document import Document
from .values import identifier, number, point, polygon

FILE = "zones.yaml"
WELCOME_SPOT = "welcome"


@dataclass(frozen=True)
class Zone:
    """A named part of the floor."""

    id: str
    name: str
    shape: shapely.Polygon


@dataclass(frozen=True)
class Spot:
    """A named place, such as the welcome spot or a dock."""

    id: str
    name: str
    x: float
    y: float
    yaw: float


@dataclass(frozen=True)
class Floor:
    """Zones, the areas that robots keep out of, named spots and exits."""

    zones: Mapping[str, Zone]
    keep_out: Mapping[str, Zone]
    spots: Mapping[str, Spot]
    exits: Mapping[str, Zone] = field(default_factory=dict)
    """Doors and stairs, where someone who vanishes has left rather than fallen."""

    def zone_at(self, x: float, y: float) -> str | None:
        """Return the id of the first zone that holds the point."""
        for zone, (left, near, right, far), boxed in self._bounds:
            if (
                left <= x <= right
                and near <= y <= far
                and (boxed or shapely.intersects_xy(zone.shape, x, y))
            ):
                return zone.id
        return None

    @cached_property
    def _bounds(self) -> list[tuple[Zone, tuple[float, float, float, float], bool]]:
        """Return each zone, its bounds and whether it fills them. GEOS is slower."""
        return [
            (zone, zone.shape.bounds, zone.shape.equals(zone.shape.envelope))
            for zone in self.zones.values()
        ]


def _short_form(key: str, schema: dict[Any, Any]) -> Any:
    """Let a bare list stand for a mapping that holds only this key."""
    full = probatio.Schema(
        {probatio.Optional("name"): probatio.Maybe(probatio.Coerce(str)), **schema}
    )
    return lambda value: full({key: value} if isinstance(value, list) else value)


_AREA = _short_form("polygon_world", {probatio.Required("polygon_world"): polygon})
_SPOT = _short_form(
    "at", {probatio.Required("at"): point, probatio.Optional("yaw", default=0): number}
)
_SCHEMA = probatio.Schema(
    {
        probatio.Required("zones"): {identifier: _AREA},
        probatio.Optional("keep_out"): probatio.Maybe({identifier: _AREA}),
        probatio.Optional("exits"): probatio.Maybe({identifier: _AREA}),
        probatio.Optional("spots"): probatio.Maybe({identifier: _SPOT}),
    }
)


def _zones(areas: Mapping[str, Any] | None) -> dict[str, Zone]:
    zones = {
        key: Zone(key, area.get("name") or key, area["polygon_world"])
        for key, area in (areas or {}).items()
    }
    shapely.prepare([zone.shape for zone in zones.values()])
    return zones


def load_floor(site: Path) -> Floor:
    """Read a site folder's floor plan. This blocks."""
    data = Document.read(site / FILE).validate(_SCHEMA)
    return Floor(
        zones=_zones(data["zones"]),
        keep_out=_zones(data.get("keep_out")),
        exits=_zones(data.get("exits")),
        spots={
            key: Spot(
                key, spot.get("name") or key, spot["at"][0], spot["at"][1], spot["yaw"]
            )
            for key, spot in (data.get("spots") or {}).items()
        },
    )
