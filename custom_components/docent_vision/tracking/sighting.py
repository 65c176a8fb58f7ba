"""What Frigate says about one object on its `events` topic."""

from contextlib import suppress
from dataclasses import dataclass
import math
from typing import Any

type Box = tuple[float, float, float, float]

PERSON = "person"
MAX_TEXT = 128
MAX_PIXEL = 100_000
DAMAGE = LookupError, TypeError, ValueError, AttributeError, OverflowError


def silent_step(size: tuple[int, int]) -> float:
    """Return how far feet move before Frigate speaks, in shares of width and height.

    It is fixed in Frigate's `TrackedObject.update`, from 0.16 on.
    """
    return 0.05 * math.hypot(*size) / max(size)


def feet(box: Box) -> tuple[float, float]:
    """Return a box's bottom centre."""
    return (box[0] + box[2]) / 2, box[3]


def read_box(value: Any) -> Box:
    """Return `[x1, y1, x2, y2]`, or raise ValueError or TypeError."""
    x1, y1, x2, y2 = map(float, value)
    if not (-MAX_PIXEL < x1 <= x2 < MAX_PIXEL and -MAX_PIXEL < y1 <= y2 < MAX_PIXEL):
        raise ValueError("not a box")
    return x1, y1, x2, y2


@dataclass(frozen=True, slots=True)
class Sighting:
    """One event."""

    camera: str
    id: str
    label: str
    frame_time: float
    """When it was last detected, on Frigate's clock."""
    box: Box
    ended: bool
    anchor: tuple[float, float] | None
    """The point, in shares of the frame, that the next `silent_step` counts from."""
    before: Sighting | None = None
    """The event before it, which makes up for that one if it was dropped."""

    @classmethod
    def read(cls, payload: Any) -> Sighting | None:
        """Read an event's JSON. Frigate's own false positives give None."""
        try:
            before = None
            with suppress(*DAMAGE):
                before = cls._state(payload["before"], None, ended=False)
            return cls._state(payload["after"], before, ended=payload["type"] == "end")
        except DAMAGE:
            raise ValueError("not a Frigate event") from None

    @classmethod
    def _state(
        cls, state: Any, before: Sighting | None, *, ended: bool
    ) -> Sighting | None:
        if state.get("false_positive"):
            return None
        texts = state["camera"], state["id"], state["label"]
        frame_time, box = float(state["frame_time"]), read_box(state["box"])
        anchor = None
        if path := state.get("path_data"):
            u, v = map(float, path[-1][0])
            anchor = (u, v) if 0 <= u <= 1 and 0 <= v <= 1 else None
        if not 0 <= frame_time < 1e11 or not all(
            isinstance(text, str) and len(text) <= MAX_TEXT for text in texts
        ):
            raise ValueError
        return cls(*texts, frame_time, box, ended, anchor, before)
