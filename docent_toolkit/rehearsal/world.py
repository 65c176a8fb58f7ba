"""The truth of the rehearsal: where people and robots really are."""

from collections.abc import Callable
from dataclasses import dataclass
import math
import time

from custom_components.docent.site.floor import Floor
from custom_components.docent.site.values import Point


@dataclass(frozen=True, slots=True)
class Walk:
    """A straight walk, or standing still when it starts where it ends."""

    start: Point
    end: Point
    began: float
    ends: float

    def at(self, now: float) -> Point:
        """Return the position at a time."""
        if now >= self.ends:
            return self.end
        share = (now - self.began) / (self.ends - self.began)
        (x0, y0), (x1, y1) = self.start, self.end
        return x0 + (x1 - x0) * share, y0 + (y1 - y0) * share


@dataclass(frozen=True, slots=True)
class Body:
    """A robot's true pose and speed, in floor coordinates."""

    x: float
    y: float
    yaw: float
    speed: float


class World:
    """The floor and everyone on it."""

    def __init__(
        self, floor: Floor, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.floor = floor
        self.robots: dict[str, Callable[[], Body]] = {}
        """Each robot's simulator, by robot id."""
        self._clock = clock
        self._walks: dict[str, Walk] = {}

    def people(self) -> dict[str, Point]:
        """Return where everyone is now, by name."""
        now = self._clock()
        return {name: walk.at(now) for name, walk in self._walks.items()}

    def move(self, name: str, x: float, y: float, speed: float | None = None) -> float:
        """Place a person, or walk them there. Return the seconds that it takes."""
        now, end = self._clock(), (x, y)
        start = self._walks[name].at(now) if name in self._walks else end
        seconds = math.dist(start, end) / speed if speed else 0.0
        self._walks[name] = Walk(start, end, now, now + seconds)
        return seconds

    def remove(self, name: str) -> bool:
        """Take a person away, and return whether they were there."""
        return self._walks.pop(name, None) is not None
