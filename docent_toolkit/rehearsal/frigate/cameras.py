"""Frigate's cameras over the rehearsal's floor. This needs no socket and no clock."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
import math
import random
import string
from typing import Any

import shapely

from custom_components.docent.site.values import Point
from custom_components.docent_vision.calibration import Camera, Site
from custom_components.docent_vision.tracking.sighting import Box

from .objects import DISAPPEARS_AFTER, FPS, TrackedObject

type Message = tuple[str, Any]
"""A topic and its JSON."""

# A person's box, in metres across the picture. Seen from above, they look short.
WIDTH, HEIGHT = 0.55, 1.3
TELEPORT_SPEED = 8.0
BRISK_SPEED = 2.0


class Condition(StrEnum):
    """How a camera is doing."""

    UP = "up"
    FROZEN = "frozen"
    """Its stream repeats one picture."""
    DEAD = "dead"


@dataclass
class SimulatedCamera:
    """One camera and the objects that Frigate tracks in it."""

    camera: Camera
    condition: Condition = Condition.UP
    pictures: int = 0
    """How many different pictures it has delivered."""
    frame_time: float = 0.0
    objects: dict[str, TrackedObject] = field(default_factory=dict)


class Cameras:
    """Turns where people are into what Frigate would publish."""

    def __init__(
        self, site: Site, *, prefix: str = "frigate", noise: float = 0.0, seed: int = 0
    ) -> None:
        """Jitter each box's edges by `noise`, a share of its height."""
        self.site = site
        self.prefix = prefix
        self.all = {key: SimulatedCamera(c) for key, c in site.cameras.items()}
        self._noise = noise
        self._random = random.Random(seed)
        self._last: tuple[float, Mapping[str, Point]] = (0.0, {})

    def frame(self, now: float, people: Mapping[str, Point]) -> list[Message]:
        """Take one frame from every camera. Call it `FPS` times a second."""
        (then, before), self._last = self._last, (now, people)
        # A frame that a busy machine delayed must not pass a teleport off as a sprint.
        jump = TELEPORT_SPEED / FPS + BRISK_SPEED * max(now - then - 1 / FPS, 0)
        teleported = {
            name
            for name, at in people.items()
            if math.dist(before.get(name, at), at) > jump
        }
        events: list[dict[str, Any] | None] = []
        endings: list[dict[str, Any] | None] = []
        for seen in self.all.values():
            if seen.condition is Condition.DEAD:
                continue
            seen.frame_time = now
            if seen.condition is Condition.FROZEN:
                continue
            seen.pictures += 1
            events.extend(self._detect(seen, now, people))
            for name, found in list(seen.objects.items()):
                unseen = now - found.frame_time
                # A real person cannot do that, so no ghost is left for 5 s either.
                if unseen > DISAPPEARS_AFTER or (unseen and name in teleported):
                    endings.append(seen.objects.pop(name).end(now))
        return [(f"{self.prefix}/events", e) for e in events + endings if e]

    def show(self, now: float, camera_id: str, label: str, box: Box) -> list[Message]:
        """Detect something for a moment, as on a display that plays an incident."""
        camera = self.all[camera_id].camera
        found = self._new(camera, now, box, label)
        events = found.detect(now, box, None), found.end(now)
        return [(f"{self.prefix}/events", event) for event in events]

    def activity(self) -> Message:
        """Return the answer to `onConnect`."""
        return f"{self.prefix}/camera_activity", {
            seen.camera.frigate_name: {
                "motion": bool(seen.objects),
                "objects": [o.listing() for o in seen.objects.values() if o.path],
                "config": {
                    "detect": True,
                    "enabled": True,
                    "snapshots": False,
                    "record": False,
                },
            }
            for seen in self.all.values()
        }

    def restart(self) -> None:
        """Forget every object, without a word."""
        for seen in self.all.values():
            seen.objects.clear()

    def _detect(
        self, seen: SimulatedCamera, now: float, people: Mapping[str, Point]
    ) -> Iterator[dict[str, Any] | None]:
        for name, (x, y) in people.items():
            if (box := self.box_of(seen.camera, x, y)) is None:
                continue
            if found := seen.objects.get(name):
                yield found.detect(now, box, self.site.floor.zone_at(x, y))
            else:
                seen.objects[name] = self._new(seen.camera, now, box, "person")

    def _new(self, camera: Camera, now: float, box: Box, label: str) -> TrackedObject:
        suffix = "".join(
            self._random.choices(string.ascii_lowercase + string.digits, k=6)
        )
        return TrackedObject(
            f"{now:.6f}-{suffix}", camera.frigate_name, camera.size, box, now, label
        )

    def box_of(self, camera: Camera, x: float, y: float) -> Box | None:
        """Return how a camera sees someone at a place, if it does."""
        optics = camera.optics
        if optics is None or not shapely.intersects_xy(optics.view, x, y):
            return None
        u, v = optics.to_pixels((x, y)).tolist()
        metre = 1 / math.dist(optics.locate(u + 1, v) or (x + 1, y), (x, y))
        edges = u - WIDTH * metre / 2, v - HEIGHT * metre, u + WIDTH * metre / 2, v
        jitter = self._noise * HEIGHT * metre
        x1, y1, x2, y2 = (
            min(max(round(self._random.gauss(edge, jitter)), 0), limit - 1)
            for edge, limit in zip(edges, camera.size * 2, strict=True)
        )
        return min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)
