"""Who stands where, as `docent_vision` tells the other members.

Changes arrive on the bus: `vision/zone/enter` and `vision/zone/exit` carry
`{session_id, zone_id, timestamp, confidence}` for visitors, and `session/end` makes
vision forget one.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

import shapely

from . import Contract


class Presence(StrEnum):
    """How sure it is that someone is there. A robot keeps clear of all three."""

    SEEN = "seen"
    DOUBTFUL = "doubtful"
    """Is probably not there, but Frigate has not said so yet."""
    LOST = "lost"
    """Vanished away from an exit, and may have fallen."""


@dataclass(frozen=True, slots=True)
class Person:
    """Someone on the floor, visitor or bystander."""

    id: str
    x: float
    y: float
    radius: float
    """Metres around (x, y) that hold the person's true position."""
    vx: float = 0.0
    vy: float = 0.0
    zone_id: str | None = None
    session_id: str | None = None
    presence: Presence = Presence.SEEN
    confidence: float = 1.0
    """The probability that they are within 1 m of (x, y)."""
    posture: str | None = None
    """`upright`, `low` or `fallen`, where the vision companion runs."""


@dataclass(frozen=True, slots=True)
class Crowd:
    """Everyone on the floor at one instant."""

    t: float
    """Unix time."""
    people: tuple[Person, ...]
    in_view: shapely.Geometry
    """The floor under cameras proven to be advancing in the last 2 s.

    The rest of the floor is unknown, not empty.
    """
    traces: tuple[Person, ...] = ()
    """Where a camera last reported feet that their person's circle has since left.

    Most are on nobody, so they are no heads. But one may be someone who stayed.
    """

    @property
    def obstacles(self) -> tuple[Person, ...]:
        """Return all that a robot keeps clear of."""
        return self.people + self.traces

    def visitor(self, session_id: str) -> Person | None:
        """Return the person whom a visit is bound to."""
        return next((p for p in self.people if p.session_id == session_id), None)


class Binding(StrEnum):
    """How far a visit is tied to a person."""

    UNTRACKED = "untracked"
    WAITING = "waiting"
    """Nobody stands on the welcome spot yet."""
    AMBIGUOUS = "ambiguous"
    """Several do, and the lead must step forward."""
    BOUND = "bound"
    LOST = "lost"
    """The visitor is out of sight or in doubt. Call `track` again to start over."""


class People(Protocol):
    """The live floor. Every method runs in the event loop and returns at once."""

    def crowd(self) -> Crowd:
        """Return everyone, as of now."""

    def track(self, session_id: str, person_id: str | None = None) -> None:
        """Bind a consenting visit to a person, by default on the welcome spot.

        Each change is published on `vision/binding/update` as `{session_id, binding}`.
        An unknown person, such as "", leaves the visit lost. That is how to resume one
        after a restart: it is bound again if its Frigate tracks are still there.
        """

    def binding(self, session_id: str) -> Binding:
        """Return how far a visit is tied to a person."""


PEOPLE: Contract[People] = Contract("people")
