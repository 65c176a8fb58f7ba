"""One camera's recent frames, and what in them is not background."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
from cv2.typing import MatLike
import numpy as np

from custom_components.docent_vision.tracking.sighting import Box

# Long enough for Frigate's event to find the frame that it speaks of.
REMEMBERED = 10
LEARNING = 0.1
CONTRAST = 22
_SPECK = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, slots=True)
class Frame:
    """What moved in a picture. The picture itself is not kept."""

    t: float
    foreground: MatLike


def window(box: Box, wider: float = 0.0, taller: float = 0.0) -> tuple[slice, slice]:
    """Return a box's rows and columns, grown on each side by shares of its height."""
    x1, y1, x2, y2 = box
    dx, dy = wider * (y2 - y1), taller * (y2 - y1)
    top, bottom, left, right = (
        max(round(edge), 0) for edge in (y1 - dy, y2 + dy, x1 - dx, x2 + dx)
    )
    return slice(top, bottom), slice(left, right)


class Scene:
    """The background is learnt around people, so that one who keeps still stays out."""

    def __init__(self) -> None:
        self.frames: deque[Frame] = deque(maxlen=REMEMBERED)
        self._background: MatLike | None = None

    def add(self, t: float, picture: MatLike, people: Iterable[Box]) -> Frame:
        """Take the next picture."""
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        if self._background is None:
            self._background = grey.astype(np.float32)
        difference = cv2.absdiff(grey, cv2.convertScaleAbs(self._background))
        _, foreground = cv2.threshold(difference, CONTRAST, 255, cv2.THRESH_BINARY)
        vacant = np.ones_like(grey)
        for box in people:
            vacant[window(box, 0.3, 0.1)] = 0
        cv2.accumulateWeighted(grey, self._background, LEARNING, vacant)
        frame = Frame(t, cv2.morphologyEx(foreground, cv2.MORPH_OPEN, _SPECK))
        self.frames.append(frame)
        return frame

    def since(self, t: float) -> list[Frame]:
        """Return the frame nearest to a time, and those after it."""
        frames = list(self.frames)
        nearest = min(range(len(frames)), key=lambda n: abs(frames[n].t - t), default=0)
        return frames[nearest:]
