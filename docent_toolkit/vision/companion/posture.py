"""Upright, low or fallen, from a person's outline. No face is looked at."""

import cv2

from custom_components.docent_vision.tracking.sighting import Box

from .scene import Frame, window

# Width over height.
STANDING_SHAPE = 0.65
LYING_SHAPE = 1.2
# Height over standing height.
LOW = 0.65
LYING = 0.5
# The least share of the standing box that an outline must fill to be a body.
BODY = 0.3
HOLD = 1.0


class Posture:
    """One person's posture. A change must hold for a second."""

    def __init__(self) -> None:
        self.name = "upright"
        self._standing: tuple[float, float] | None = None
        self._boxed = "upright"
        self._pending = "upright", 0.0

    def told(self, box: Box) -> None:
        """Take a detector's box."""
        width, height = box[2] - box[0], max(box[3] - box[1], 1)
        self._boxed = self._judge(width, height)
        if self._boxed == "upright" and width / height < STANDING_SHAPE:
            self._standing = width, height

    def look(self, frame: Frame, box: Box) -> None:
        """Take a frame. Detectors often lose a person who lies down."""
        outline = self._outline(frame, box)
        seen = self._judge(*outline) if outline else self._boxed
        if seen != self._pending[0]:
            self._pending = seen, frame.t
        if frame.t - self._pending[1] >= HOLD:
            self.name = seen

    def _judge(self, width: float, height: float) -> str:
        share = height / self._standing[1] if self._standing else None
        if width / height > LYING_SHAPE and (share is None or share < LYING):
            return "fallen"
        return "low" if share is not None and share < LOW else "upright"

    def _outline(self, frame: Frame, box: Box) -> tuple[float, float] | None:
        """Return the size of the largest body that reaches into the box."""
        if self._standing is None:
            return None
        rows, columns = window(box, 1.0, 0.4)
        if not (around := frame.foreground[rows, columns]).size:
            return None
        _, _, parts, _ = cv2.connectedComponentsWithStats(around)
        x1, x2 = box[0] - columns.start, box[2] - columns.start
        bodies = [
            (area, width, height)
            for left, _, width, height, area in parts[1:].tolist()
            if left < x2
            and left + width > x1
            and area > BODY * self._standing[0] * self._standing[1]
        ]
        return max(bodies)[1:] if bodies else None
