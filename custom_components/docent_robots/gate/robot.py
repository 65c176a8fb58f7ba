"""All that the gate holds about one robot."""

from collections.abc import Callable
from enum import StrEnum, auto
import math

from ..capabilities import Capability
from ..drivers import STILL, Driver, Order, Stance, Telemetry
from ..pose import Pose
from ..reasons import FAULTS, Reason
from ..registry import Registry
from .anchor import Anchor
from .fence import Fence
from .queue import Ending, Job, Queue
from .route import Route
from .separation import stopping_distance
from .surroundings import Neighbour, Shadows, Surroundings

TELEMETRY_LATE = 0.8
TELEMETRY_SILENT = 2.0
RECHARGE = 20.0
"""Percent above `low_battery` at which a robot goes back to work."""


class Connection(StrEnum):
    """How recently a robot was heard from."""

    ONLINE = auto()
    DEGRADED = auto()
    OFFLINE = auto()


class Robot:
    """A robot's limits, whereabouts and work."""

    def __init__(
        self,
        registry: Registry,
        robot_id: str,
        driver: Driver,
        on_end: Callable[[str, Job, Ending], None],
    ) -> None:
        self.id = robot_id
        self.registry = registry
        self.spec = registry.robots[robot_id]
        self.fence = Fence(registry.floor, self.spec.zones)
        self.shadows = Shadows(registry.floor)
        self.driver = driver
        self.queue = Queue(lambda job, ending: on_end(robot_id, job, ending))

        self.in_service = True
        self.low_battery = False
        self.session_id: str | None = None
        self.left_alone_until = -math.inf
        """Until when it starts nothing of its own accord."""

        self.anchor: Anchor | None = None
        self.telemetry: Telemetry | None = None
        self.connection = Connection.OFFLINE
        self.pose: Pose | None = None
        """On the floor, as last known."""
        self.uncertainty = 0.0
        self.around = Surroundings(-math.inf)

        self.granted: Order | None = None
        self.allowed_speed = 0.0
        self.route: Route = ()

    def observe(self, now: float) -> None:
        """Take in the driver's latest telemetry."""
        before, latest = self.telemetry, self.driver.telemetry
        if latest and latest is not before and _finite(latest):
            self.telemetry = latest
            self._locate(latest, before)
            if latest.battery is not None:
                limit = self.spec.low_battery + RECHARGE * self.low_battery
                self.low_battery = latest.battery < limit
        age = now - self.telemetry.at if self.telemetry else math.inf
        if age > TELEMETRY_SILENT:
            self.connection = Connection.OFFLINE
        else:
            late = age > TELEMETRY_LATE
            self.connection = Connection.DEGRADED if late else Connection.ONLINE

    def _locate(self, latest: Telemetry, before: Telemetry | None) -> None:
        if latest.epoch is None:
            self.pose = None
            return
        if self.anchor and not self.anchor.follow(latest, before):
            self.anchor = None
        if latest.at_own_dock and self.spec.dock and not self.moving:
            self.anchor = Anchor.at(self.spec.dock.pose, latest.epoch, latest.pose)
        self.place(self.anchor)

    def place(self, anchor: Anchor | None) -> None:
        """Adopt an anchor."""
        self.anchor, self.pose = anchor, None
        if anchor and self.telemetry:
            self.pose = anchor.frame.apply(self.telemetry.pose)
            self.uncertainty = anchor.uncertainty(self.spec.drift)

    def located(self) -> tuple[Pose, Anchor]:
        """Return the pose and the anchor, without which no job that moves is run."""
        assert self.pose
        assert self.anchor
        return self.pose, self.anchor

    @property
    def speed(self) -> float:
        """Return the measured speed of its centre or, in a turn, of its rim."""
        if (told := self.telemetry) is None:
            return 0.0
        return max(told.speed, abs(told.turn_rate) * self.spec.radius)

    @property
    def moving(self) -> bool:
        """Return whether it was moving when last heard from."""
        return self.speed > STILL

    @property
    def stance(self) -> Stance | None:
        """Return how it stands."""
        return self.telemetry.stance if self.telemetry else None

    @property
    def faults(self) -> list[Reason]:
        """Return what the robot reports as wrong."""
        told = self.telemetry
        return [fault for fault in FAULTS if fault in told.faults] if told else []

    @property
    def capabilities(self) -> frozenset[Capability]:
        """Return what it is registered for and has the equipment for."""
        lacks = self.telemetry.lacks if self.telemetry else frozenset()
        return self.spec.capabilities - lacks

    @property
    def lost(self) -> bool:
        """Return whether its position is too uncertain for an errand."""
        return self.uncertainty > self.spec.max_uncertainty

    @property
    def unfit(self) -> Reason | None:
        """Return why it can do no work, the interlock aside."""
        if self.connection is Connection.OFFLINE:
            return Reason.OFFLINE
        if faults := self.faults:
            return faults[0]
        return Reason.NOT_ANCHORED if self.pose is None else None

    def as_neighbour(self) -> Neighbour | None:
        """Return the floor that other robots must leave to it."""
        if self.pose is None:
            return None
        speed = max(self.allowed_speed, self.telemetry.speed if self.telemetry else 0)
        travel = stopping_distance(self.spec, speed)
        return Neighbour(
            self.id, self.pose.point, self.spec.radius + self.uncertainty + travel
        )

    def neighbours(self) -> list[Neighbour]:
        """Return the other robots."""
        return [other for other in self.around.robots if other.id != self.id]


def _finite(told: Telemetry) -> bool:
    return all(map(math.isfinite, (*told.pose, told.speed, told.turn_rate)))
