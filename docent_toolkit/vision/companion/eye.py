"""One camera: Frigate's events and pictures in, followed boxes out."""

from dataclasses import dataclass, field
import math
from typing import Any

import cv2
from cv2.typing import MatLike

from custom_components.docent_vision.calibration import Camera
from custom_components.docent_vision.tracking.sighting import (
    PERSON,
    Box,
    Sighting,
    feet,
    silent_step,
)
from custom_components.docent_vision.tracking.tracker import HEARTBEAT

from .appearance import features
from .follower import Follower, overlap
from .gallery import Gallery
from .posture import Posture
from .scene import Frame, Scene, window

RATE = 5
WORKING_HEIGHT = 576
DESCRIBE_EVERY = 1.0
SMALLEST_PICTURE = 12
MAX_TRACKS = 200
# Clocks that differ by more than this are not in step, so arrival is the better guess.
IN_STEP = 2.0


@dataclass
class _Subject:
    follower: Follower
    posture: Posture = field(default_factory=Posture)
    news: Sighting | None = None
    heard: float = 0.0
    described: float = -math.inf


class Eye:
    """Follows every person whom Frigate tracks in one camera."""

    def __init__(self, camera: Camera, gallery: Gallery) -> None:
        self.camera = camera
        self._gallery = gallery
        self._scale = min(WORKING_HEIGHT / camera.size[1], 1)
        self._size = (
            round(camera.size[0] * self._scale),
            round(camera.size[1] * self._scale),
        )
        self._scene = Scene()
        self._subjects: dict[str, _Subject] = {}

    def hear(self, sighting: Sighting, now: float) -> None:
        """Take one of Frigate's events. It is matched to its frame in `look`."""
        on_floor = self.camera.region_at(*feet(sighting.box)) is None
        if sighting.ended or sighting.label != PERSON or not on_floor:
            self._drop(sighting.id)
            return
        if sighting.id not in self._subjects:
            if len(self._subjects) >= MAX_TRACKS:
                return
            step = silent_step(self._size)
            follower = Follower((step * self._size[0], step * self._size[1]))
            self._subjects[sighting.id] = _Subject(follower)
        subject = self._subjects[sighting.id]
        subject.heard, subject.news = now, sighting

    def tidy(self, now: float) -> None:
        """Drop tracks whose `end` was missed."""
        for key in [k for k, s in self._subjects.items() if now - s.heard > HEARTBEAT]:
            self._drop(key)

    def blink(self) -> None:
        """Forget the pictures, because the stream has broken."""
        self._scene = Scene()

    def look(
        self, picture: MatLike, t: float, lag: float = 0.0
    ) -> list[dict[str, Any]]:
        """Return each person's posture, and their box `lag` seconds on, if sure."""
        if picture.shape[1::-1] != self._size:
            picture = cv2.resize(picture, self._size)
        subjects = self._subjects.values()
        boxes = [self._scaled(s.news) if s.news else s.follower.box for s in subjects]
        frame = self._scene.add(t, picture, boxes)
        for subject in subjects:
            if subject.news:
                self._catch_up(subject, subject.news)
        for subject in subjects:
            others = [s.follower.expected(t) for s in subjects if s is not subject]
            subject.follower.step(frame, others)
        return [
            self._report(key, s, frame, picture, lag)
            for key, s in self._subjects.items()
        ]

    def _scaled(self, sighting: Sighting) -> Box:
        x1, y1, x2, y2 = (edge * self._scale for edge in sighting.box)
        return x1, y1, max(x2, x1 + 1), max(y2, y1 + 1)

    def _catch_up(self, subject: _Subject, sighting: Sighting) -> None:
        """Start over from the frame that an event speaks of."""
        in_step = abs(subject.heard - sighting.frame_time) < IN_STEP
        first, *later = self._scene.since(
            sighting.frame_time if in_step else subject.heard
        )
        box, (width, height) = self._scaled(sighting), self._size
        anchor = sighting.anchor and (
            sighting.anchor[0] * width,
            sighting.anchor[1] * height,
        )
        subject.news = None
        subject.follower.start(first, box, anchor or feet(box))
        subject.posture.told(box)
        for frame in later[:-1]:
            subject.follower.step(frame, ())

    def _report(
        self, key: str, subject: _Subject, frame: Frame, picture: MatLike, lag: float
    ) -> dict[str, Any]:
        box, sure = subject.follower.box, subject.follower.sure
        others = (s.follower.box for s in self._subjects.values() if s is not subject)
        if not any(overlap(box, other) for other in others):
            subject.posture.look(frame, box)
            if sure and frame.t - subject.described >= DESCRIBE_EVERY:
                subject.described = frame.t
                self._describe(key, picture[window(box)])
        ahead = subject.follower.expected(frame.t + lag)
        scaled = [round(edge / self._scale, 1) for edge in ahead] if sure else None
        return {"id": key, "box": scaled, "posture": subject.posture.name}

    def _describe(self, key: str, person: MatLike) -> None:
        track = self.camera.id, key
        if min(person.shape[:2]) >= SMALLEST_PICTURE and self._gallery.wants(track):
            self._gallery.note(track, features(self._gallery.describer, person))

    def _drop(self, key: str) -> None:
        self._subjects.pop(key, None)
        self._gallery.end_track((self.camera.id, key))
