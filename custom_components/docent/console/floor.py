"""The floor plan and who is on it, as the console draws them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import shapely

from homeassistant.core import HomeAssistant, callback
from homeassistant.util.hass_dict import HassKey

from ..const import DOMAIN
from ..contracts.fleet import FLEET, RobotView
from ..contracts.people import PEOPLE, Person
from ..site.floor import Zone
from ..site.plan import Plan, load_plan
from ..site.reload import SitePart, async_load_optional_part
from .feeds import async_add_feed

SLIVER = 0.01
"""Square metres. Unions of camera views leave slivers along their seams."""

_PLAN: HassKey[SitePart[Plan | None]] = HassKey(f"{DOMAIN}_plan")


async def async_setup_floor(hass: HomeAssistant) -> None:
    """Read the plan, and offer its feeds."""
    hass.data[_PLAN] = await async_load_optional_part(hass, load_plan)
    async_add_feed(hass, f"{DOMAIN}/plan", _read_plan)
    async_add_feed(hass, f"{DOMAIN}/floor", _read_floor)


@callback
def async_get_plan(hass: HomeAssistant) -> Plan | None:
    """Return the plan that the members run on, if the site has one."""
    return hass.data[_PLAN].value


@lru_cache(maxsize=1024)
def unseen(zone: shapely.Polygon, in_view: shapely.Geometry) -> shapely.MultiPolygon:
    """Return the parts of a zone that no camera sees."""
    parts = shapely.get_parts(shapely.difference(zone, in_view))
    return shapely.MultiPolygon([part for part in parts if part.area > SLIVER])


def describe(plan: Plan) -> dict[str, Any]:
    """Return a plan in the form that cards draw and the editor sends back."""
    floor = plan.floor
    return {
        "zones": _areas(floor.zones),
        "keep_out": _areas(floor.keep_out),
        "exits": _areas(floor.exits),
        "spots": [
            {"id": spot.id, "name": spot.name, "at": (spot.x, spot.y), "yaw": spot.yaw}
            for spot in floor.spots.values()
        ],
        "picture": plan.picture,
    }


def _corners(ring: shapely.LinearRing) -> Any:
    return shapely.get_coordinates(ring)[:-1].tolist()


def _areas(areas: Mapping[str, Zone]) -> list[dict[str, Any]]:
    return [
        {"id": area.id, "name": area.name, "corners": _corners(area.shape.exterior)}
        for area in areas.values()
    ]


def _read_plan(hass: HomeAssistant) -> dict[str, Any] | None:
    if (plan := async_get_plan(hass)) is None:
        return None
    if (people := PEOPLE.async_get(hass)) is None:
        return {**describe(plan), "unseen": None}
    in_view = people.crowd().in_view
    blind = {
        zone.id: [
            _corners(ring)
            for part in unseen(zone.shape, in_view).geoms
            for ring in (part.exterior, *part.interiors)
        ]
        for zone in plan.floor.zones.values()
    }
    return {**describe(plan), "unseen": blind}


def _read_floor(hass: HomeAssistant) -> dict[str, Any]:
    people, fleet = PEOPLE.async_get(hass), FLEET.async_get(hass)
    return {
        "people": [_person(p) for p in people.crowd().people] if people else [],
        "robots": [_robot(robot) for robot in fleet.robots()] if fleet else [],
    }


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(float(value), 2)


def _person(person: Person) -> dict[str, Any]:
    return {
        "id": person.id,
        "at": (_rounded(person.x), _rounded(person.y)),
        "radius": _rounded(person.radius),
        "presence": person.presence,
        "fallen": person.posture == "fallen",
        "zone_id": person.zone_id,
        "session_id": person.session_id,
    }


def _robot(robot: RobotView) -> dict[str, Any]:
    return {
        "id": robot.id,
        "name": robot.name,
        "at": None if robot.x is None else (_rounded(robot.x), _rounded(robot.y)),
        "yaw": _rounded(robot.yaw),
        "radius": robot.radius,
        "uncertainty": _rounded(robot.uncertainty),
        "inner_ring": robot.inner_ring,
        "keep_clear": robot.keep_clear,
        "route": [(_rounded(x), _rounded(y)) for x, y in robot.route],
        "capabilities": sorted(robot.capabilities),
        "zones": sorted(robot.zones),
        "online": robot.online,
        "ready": robot.ready,
        "waiting": robot.waiting,
        "latched": robot.latched,
    }
