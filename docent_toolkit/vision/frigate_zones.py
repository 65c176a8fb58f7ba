"""Zones between the floor plan and Frigate's `coordinates`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from custom_components.docent_vision.calibration import Camera, Site
from custom_components.docent_vision.tracking.optics import Optics, polygons

# Frigate's editor keeps three decimals, so a zone that it saves unchanged is equal.
DECIMALS = 3
SMALLEST_SHARE = 1e-4
# Metres. Rounding to those decimals leaves slivers narrower than this.
SLIVER = 0.06


def zone_names(site: Site, cameras: set[str]) -> dict[str, str]:
    """Return each zone's name in Frigate, which refuses one that a camera has."""
    names = {}
    for key in site.floor.zones:
        name = key
        while name in cameras or (name != key and name in site.floor.zones):
            name += "_zone"
        names[key] = name
    return names


def coordinates(camera: Camera, shape: shapely.Polygon) -> str | None:
    """Return the largest piece of a zone in a camera's frame, if any shows."""
    if camera.optics is None or not (
        parts := polygons(camera.optics.pixels_over(shape))
    ):
        return None
    shares = np.clip(np.array(parts[0].exterior.coords) / camera.size, 0, 1)
    corners = list(dict.fromkeys(map(tuple, shares.round(DECIMALS).tolist())))
    if len(corners) < 3 or shapely.Polygon(corners).area < SMALLEST_SHARE:
        return None
    # Frigate compares each with "1.0" as text, so `1.000` or `5e-05` would be pixels.
    return ",".join(f"{abs(share):g}" for corner in corners for share in corner)


def read_coordinates(value: Any, size: tuple[int, int]) -> shapely.Polygon:
    """Return a zone of Frigate's in pixels, or raise ValueError."""
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    corners = np.array([float(word) for word in text.split(",")]).reshape(-1, 2)
    if not np.isfinite(corners).all():
        raise ValueError("not numbers")
    shape = shapely.Polygon(corners if corners.max() > 1 else corners * size)
    if not shape.is_valid or not shape.area:
        raise ValueError("the polygon crosses itself")
    return shape


def apply_edits(
    shape: BaseGeometry, edits: Mapping[Optics, tuple[BaseGeometry, BaseGeometry]]
) -> shapely.Polygon | None:
    """Add and take away what was edited in pixels. What no camera saw stays.

    Return None unless one piece without holes is left.
    """
    for optics, (before, after) in edits.items():
        shape = (shape - optics.floor_under(before - after)) | optics.floor_under(
            after - before
        )
    for distance in (SLIVER, -2 * SLIVER, SLIVER):
        shape = shape.buffer(distance, join_style="mitre", mitre_limit=20)
    parts = polygons(shape.simplify(SLIVER))
    return parts[0] if len(parts) == 1 and not parts[0].interiors else None
