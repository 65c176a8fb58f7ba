"""Draw the floor onto a camera's picture, so that a person can judge a calibration."""

from collections.abc import Mapping
import math

import cv2
from cv2.typing import MatLike
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from custom_components.docent.site.floor import Floor
from custom_components.docent_vision.tracking.optics import Array

from .fitting import Fit

GRID, ZONE, MARKER = (255, 220, 120), (0, 200, 255), (80, 255, 80)


def draw_overlay(
    picture: MatLike, fit: Fit, floor: Floor, seen: Mapping[int, Array]
) -> MatLike:
    """Return the picture at the detect size, with a metre grid, zones and errors."""
    optics, canvas = fit.optics, cv2.resize(picture, fit.optics.size)

    def trace(lines: BaseGeometry, colour: tuple[int, int, int], width: int) -> None:
        for line in shapely.get_parts(shapely.segmentize(lines & optics.view, 0.1)):
            if len(points := shapely.get_coordinates(line)):
                pixels = np.rint(optics.to_pixels(points)).astype(np.int32)
                cv2.polylines(canvas, [pixels], False, colour, width, cv2.LINE_AA)

    def write(text: str, at: Array, colour: tuple[int, int, int]) -> None:
        (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.5, 1)
        x, y = round(at[0] - width / 2), round(at[1] + height + 4)
        cv2.rectangle(
            canvas, (x - 2, y - height - 2), (x + width + 2, y + below), (0, 0, 0), -1
        )
        cv2.putText(
            canvas, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.5, colour, 1, cv2.LINE_AA
        )

    x1, y1, x2, y2 = optics.view.bounds
    for x in range(math.ceil(x1), math.ceil(x2)):
        trace(shapely.LineString([(x, y1), (x, y2)]), GRID, 1)
    for y in range(math.ceil(y1), math.ceil(y2)):
        trace(shapely.LineString([(x1, y), (x2, y)]), GRID, 1)
    for zone in floor.zones.values():
        trace(zone.shape.boundary, ZONE, 2)
        if (shown := zone.shape & optics.view).area:
            write(
                zone.id, optics.to_pixels(shown.representative_point().coords[0]), ZONE
            )
    for marker, error in fit.errors.items():
        corners = seen[marker]
        cv2.polylines(canvas, [np.rint(corners).astype(np.int32)], True, MARKER, 2)
        under = np.array([corners[:, 0].mean(), corners[:, 1].max()])
        write(f"{marker}: {error * 100:.1f} cm", under, MARKER)
    return canvas
