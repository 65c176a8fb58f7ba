"""One tracked object, and the rules by which Frigate speaks of it.

They follow `TrackedObject.update` and `CameraState.update`. No detector runs.
"""

from dataclasses import dataclass, field
import math
from typing import Any

from custom_components.docent_vision.tracking.sighting import Box, feet, silent_step

FPS = 5
INERTIA = 3
STATIONARY_FRAMES = 10 * FPS
DISAPPEARS_AFTER = 5.0
HEARTBEAT = 60.0
SCORE = 0.85
# The share of its box by which an object must shift to have changed position.
SHIFT = 0.25


@dataclass
class TrackedObject:
    """What one camera makes of one person."""

    id: str
    camera: str
    size: tuple[int, int]
    box: Box
    start_time: float
    label: str = "person"
    frame_time: float = 0.0
    path: list[tuple[tuple[float, float], float]] = field(default_factory=list)
    zones: list[str] = field(default_factory=list)
    motionless: int = 0
    position_changes: int = 0
    _frames_in: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.frame_time = self.start_time
        self._resting_at = self.box
        self._published = self._describe()

    @property
    def stationary(self) -> bool:
        """Return whether it has kept still for 10 s."""
        return self.motionless > STATIONARY_FRAMES

    @property
    def published_at(self) -> float:
        """Return the time of the frame that its last event was about."""
        return float(self._published["frame_time"])

    def detect(self, now: float, box: Box, zone: str | None) -> dict[str, Any] | None:
        """Take a frame's detection, and return the event that it causes."""
        before = self.zones, self.stationary, self.position_changes
        self.box, self.frame_time = box, now
        if math.dist(feet(box), feet(self._resting_at)) > SHIFT * (box[2] - box[0]):
            self.position_changes += self.stationary or not self.position_changes
            self._resting_at, self.motionless = box, 0
        else:
            self.motionless += 1
        self.zones = []
        if zone:
            self._frames_in[zone] = self._frames_in.get(zone, 0) + 1
            self.zones = [zone] * (self._frames_in[zone] >= INERTIA)

        u, v = feet(box)
        point = round(u / self.size[0], 4), round(v / self.size[1], 4)
        stepped = len(self.path) < 2 or (
            math.dist(self.path[-1][0], point) >= silent_step(self.size)
        )
        if stepped:
            self.path.append((point, now))
        if (
            stepped
            or before != (self.zones, self.stationary, self.position_changes)
            or now - self.published_at > HEARTBEAT
        ):
            return self._event("new" if self._published["false_positive"] else "update")
        return None

    def repeat(self, now: float) -> dict[str, Any]:
        """Return an event for a frame in which only its score or snapshot changed."""
        self.frame_time = now
        return self._event("update")

    def end(self, now: float) -> dict[str, Any] | None:
        """Return the last event, unless the object was never announced."""
        return self._event("end", end_time=now) if self.path else None

    def listing(self) -> dict[str, Any]:
        """Return its entry in `camera_activity`, which has no box."""
        described = self._describe()
        keys = "id label stationary area ratio score sub_label current_zones".split()  # noqa: SIM905
        return {key: described[key] for key in keys}

    def _event(self, kind: str, **changes: Any) -> dict[str, Any]:
        before, self._published = self._published, self._describe() | changes
        return {"before": before, "after": self._published, "type": kind}

    def _describe(self) -> dict[str, Any]:
        x1, y1, x2, y2 = self.box
        return {
            "id": self.id,
            "camera": self.camera,
            "frame_time": self.frame_time,
            "snapshot": None,
            "label": self.label,
            "sub_label": None,
            "top_score": SCORE,
            "false_positive": not self.path,
            "start_time": self.start_time,
            "end_time": None,
            "score": SCORE,
            "box": list(self.box),
            "area": (x2 - x1) * (y2 - y1),
            "ratio": (x2 - x1) / max(y2 - y1, 1),
            "region": [0, 0, 320, 320],
            "active": not self.stationary,
            "stationary": self.stationary,
            "motionless_count": self.motionless,
            "position_changes": self.position_changes,
            "current_zones": self.zones,
            "entered_zones": [z for z, n in self._frames_in.items() if n >= INERTIA],
            "has_clip": False,
            "has_snapshot": False,
            "attributes": {},
            "current_attributes": [],
            "path_data": list(self.path),
        }
