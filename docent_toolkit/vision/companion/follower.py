"""Carry one of Frigate's boxes from frame to frame.

A place scores well when the person's outline there covers foreground that nobody else
explains, and lies on their course. It must also be a place about which Frigate would
have kept silent. Nothing of the person's looks is kept for this.
"""

from collections.abc import Sequence

import cv2
from cv2.typing import MatLike
import numpy as np
from numpy.typing import NDArray

from custom_components.docent_vision.tracking.sighting import Box

from .scene import Frame

type Plane = NDArray[np.float32]

# Everyone is resampled to this box, and sought this many of its pixels around.
WIDE, TALL = 16, 40
ACROSS, ALONG = 18, 10
# What a pixel of the outline earns on background, and on someone else's foreground.
EMPTY = -0.3
SHARED = 0.2
# The cost of being a quarter of one's height off course.
PULL = 0.15
SMOOTHING = 0.4
# A person of whose outline less shows is hidden.
VISIBLE = 0.2

_DOWN, _RIGHT = np.mgrid[-ALONG : ALONG + 1, -ACROSS : ACROSS + 1]
_OFF_COURSE = (_RIGHT**2 + (2 * _DOWN) ** 2) / (TALL / 4) ** 2
_OUTLINE: Plane = np.outer(
    np.ones(TALL), np.sin(np.pi * (np.arange(WIDE) + 0.5) / WIDE) ** 1.5
).astype(np.float32)
_OUTLINE /= _OUTLINE.sum()


def _resample(picture: MatLike, box: Box) -> Plane:
    sx, sy = (box[2] - box[0]) / WIDE, (box[3] - box[1]) / TALL
    to_frame = np.array([[sx, 0, box[0] - ACROSS * sx], [0, sy, box[1] - ALONG * sy]])
    size = WIDE + 2 * ACROSS, TALL + 2 * ALONG
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, to_frame, size, flags=flags).astype(np.float32)


def _slide(picture: MatLike, kernel: Plane) -> Plane:
    return np.asarray(cv2.matchTemplate(picture, kernel, cv2.TM_CCORR), np.float32)


def overlap(one: Box, other: Box) -> bool:
    """Return whether two boxes touch."""
    return all(one[n] < other[n + 2] and other[n] < one[n + 2] for n in (0, 1))


def _moved(box: Box, dx: float, dy: float) -> Box:
    return box[0] + dx, box[1] + dy, box[2] + dx, box[3] + dy


class Follower:
    """One person in one camera."""

    def __init__(self, silent_step: tuple[float, float]) -> None:
        """Take the pixels, across and down, that feet move before Frigate speaks."""
        self.box: Box = (0, 0, 0, 0)
        self.sure = False
        self._silent_step = silent_step
        self._anchor = (0.0, 0.0)
        self._t = 0.0
        self._velocity = np.zeros(2)
        self._told: tuple[float, Box] | None = None

    def start(self, frame: Frame, box: Box, anchor: tuple[float, float]) -> None:
        """Take Frigate's word for where the person is in a frame."""
        if self._told and 0.1 < (seconds := frame.t - self._told[0]) < 3:
            shift = np.subtract(box, self._told[1]).reshape(2, 2).mean(axis=0)
            self._velocity = shift / seconds
        self._told, self._anchor = (frame.t, box), anchor
        self.box, self._t, self.sure = box, frame.t, True

    def expected(self, t: float) -> Box:
        """Return where the person's course leads."""
        return _moved(self.box, *(self._velocity * (t - self._t)).tolist())

    def step(self, frame: Frame, others: Sequence[Box]) -> None:
        """Find the person in a later frame."""
        if (seconds := frame.t - self._t) <= 0:
            return
        expected = self.expected(frame.t)
        sx, sy = (expected[2] - expected[0]) / WIDE, (expected[3] - expected[1]) / TALL
        shown = _resample(frame.foreground, expected) / 255
        worth = np.ones_like(shown)
        for x1, y1, x2, y2 in others:
            corners = [
                (
                    round((x - expected[0]) / sx) + ACROSS,
                    round((y - expected[1]) / sy) + ALONG,
                )
                for x, y in ((x1, y1), (x2, y2))
            ]
            cv2.rectangle(worth, corners[0], corners[1], SHARED, cv2.FILLED)
        u = (expected[0] + expected[2]) / 2 + _RIGHT * sx - self._anchor[0]
        v = expected[3] + _DOWN * sy - self._anchor[1]
        steps = np.hypot(u / self._silent_step[0], v / self._silent_step[1])
        scores = (
            _slide(shown * worth + (1 - shown) * EMPTY, _OUTLINE)
            - PULL * _OFF_COURSE
            - 10 * np.maximum(steps - 1, 0)
        )
        best = np.unravel_index(scores.argmax(), scores.shape)
        dx, dy = float(_RIGHT[best] * sx), float(_DOWN[best] * sy)
        self.sure = bool(_slide(shown, _OUTLINE)[best] > VISIBLE and steps[best] < 1.2)
        self._velocity += SMOOTHING * np.array([dx, dy]) / seconds
        if not self.sure:
            self._velocity *= 0.8
        self.box, self._t = _moved(expected, dx, dy), frame.t
