"""What is valid in a site, and yet will not work as its owner hopes."""

from collections.abc import Iterator
import math
from pathlib import Path

import shapely

from custom_components.docent.site import floor as floor_file
from custom_components.docent.site.document import Document
from custom_components.docent.site.floor import WELCOME_SPOT, Floor
from custom_components.docent_robots import registry
from custom_components.docent_robots.gate.fence import Fence
from custom_components.docent_robots.gate.route import part_at
from custom_components.docent_vision import calibration
from custom_components.docent_vision.tracking.optics import polygons

# Square metres.
NOTICEABLE = 0.1

type Finding = tuple[tuple[str, str], str]
"""The keys in `zones.yaml` that it is about, and what is wrong."""


def survey(site: Path) -> Iterator[str]:
    """Give `file:line: warning` lines for a site whose files are all valid."""
    if not (site / floor_file.FILE).exists():
        return
    found: list[Finding] = []
    if (site / calibration.FILE).exists():
        found += _unseen(calibration.load_site(site))
        yield from _unsized(Document.read(site / calibration.FILE))
    if (site / registry.FILE).exists():
        robots = registry.load_registry(site)
        found += [*_unreachable(robots), *_cramped(robots)]
        if robots.cameras and not (site / calibration.FILE).exists():
            found += _unseen(calibration.Site(robots.floor))
    plan = Document.read(site / floor_file.FILE)
    for keys, cause in found:
        yield _warning(plan, keys, cause)


def _warning(document: Document, keys: tuple[str, ...], cause: str) -> str:
    place = document.error(keys, cause)
    return f"{place.path}:{place.line}: warning: {place.cause}"


def _unsized(cameras: Document) -> Iterator[str]:
    width, height = calibration.USUAL_SIZE
    for key, camera in cameras.tree.items():
        if key != "version" and "homography" in camera and "size" not in camera:
            cause = f"has no `size`, so Frigate must detect at {width}x{height}"
            yield _warning(cameras, (key,), cause)


def _unseen(site: calibration.Site) -> Iterator[Finding]:
    for zone in site.floor.zones.values():
        blind = polygons(zone.shape - site.view)
        if (area := sum(part.area for part in blind)) >= NOTICEABLE:
            x, y = blind[0].representative_point().coords[0]
            cause = f"no camera sees {area:.1f} m² of it, as at ({x:.1f}, {y:.1f})"
            yield ("zones", zone.id), cause
    welcome = site.floor.spots.get(WELCOME_SPOT)
    if welcome and not shapely.intersects_xy(site.view, welcome.x, welcome.y):
        yield ("spots", WELCOME_SPOT), "no camera sees it, so no visit can be bound"


def _range(floor: Floor, spec: registry.Spec) -> shapely.Geometry:
    """Return where a robot can get to from its home."""
    room = Fence(floor, spec.zones).inside(spec.radius)
    return room if room.is_empty else part_at(room, spec.home.point)


def _unreachable(robots: registry.Registry) -> Iterator[Finding]:
    ranges = [_range(robots.floor, spec) for spec in robots.robots.values()]
    for spot in robots.floor.spots.values():
        reached = any(shapely.intersects_xy(area, spot.x, spot.y) for area in ranges)
        if spot.id != WELCOME_SPOT and not reached:
            yield ("spots", spot.id), "no robot can reach it from its home"


def _cramped(robots: registry.Registry) -> Iterator[Finding]:
    for spec in robots.robots.values():
        for key in spec.zones:
            middle = robots.floor.zones[key].shape.centroid.coords[0]
            room = Fence(robots.floor, [key]).inside(spec.radius)
            corners = shapely.get_coordinates(room)
            farthest = max((math.dist(middle, at) for at in corners), default=0)
            if farthest < spec.keep_clear:
                cause = (
                    f"too small for {spec.id}, which gets at most {farthest:.1f} m from"
                    f" a visitor in its middle and keeps {spec.keep_clear:g} m clear"
                )
                yield ("zones", key), cause
