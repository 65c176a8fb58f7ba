"""ArUco markers: where they lie, their sheets, and finding them in a picture."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import cv2
from cv2.typing import MatLike
import numpy as np
from PIL import Image, ImageDraw, ImageFont
import probatio

from custom_components.docent.site.document import Document
from custom_components.docent.site.values import Point, point
from custom_components.docent_vision.tracking.optics import Array

FILE = "calibration/markers.yaml"
DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_6X6_250)
KNOWN_IDS = 250

# A4 at 150 dots an inch. The marker is 17 cm wide, with the white rim that it needs.
DPI = 150
PAGE = (1240, 1754)
SIDE = 1000


def _marker_id(value: str) -> int:
    if not (value.isdecimal() and int(value) < KNOWN_IDS):
        raise probatio.Invalid(f"a marker's id is a number below {KNOWN_IDS}")
    return int(value)


_SCHEMA = probatio.Schema({probatio.Required("markers"): {_marker_id: point}})


def load_markers(site: Path) -> dict[int, Point]:
    """Return the floor position of each marker's centre."""
    return dict(Document.read(site / FILE).validate(_SCHEMA)["markers"])


def write_sheets(path: Path, ids: Iterable[int]) -> None:
    """Write a PDF with a marker on each page, and ticks in line with its centre."""
    pages = []
    for marker in ids:
        page = Image.new("1", PAGE, 1)
        code = Image.fromarray(cv2.aruco.generateImageMarker(DICTIONARY, marker, SIDE))
        (x, y), draw = (side // 2 for side in PAGE), ImageDraw.Draw(page)
        page.paste(code, (x - SIDE // 2, y - SIDE // 2))
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            ends = [(x + dx * far, y + dy * far) for far in (SIDE * 0.57, SIDE * 0.61)]
            draw.line(ends, 0, 3)
        label = f"Docent marker {marker}"
        draw.text((x, 130), label, 0, ImageFont.load_default(64), "mm")
        pages.append(page)
    pages[0].save(path, "PDF", resolution=DPI, save_all=True, append_images=pages[1:])


def find_markers(picture: MatLike) -> dict[int, Array]:
    """Return each marker's corners, clockwise. One that shows twice is left out."""
    parameters = cv2.aruco.DetectorParameters()
    parameters.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    parameters.minMarkerPerimeterRate = 0.01
    corners, ids, _ = cv2.aruco.ArucoDetector(DICTIONARY, parameters).detectMarkers(
        picture
    )
    found = [int(marker) for marker in np.ravel(ids)] if len(corners) else []
    counts = Counter(found)
    return {
        # OpenCV counts from the middle of the first pixel, and boxes from its corner.
        marker: np.reshape(outline, (4, 2)).astype(np.float64) + 0.5
        for marker, outline in zip(found, corners, strict=True)
        if counts[marker] == 1
    }
