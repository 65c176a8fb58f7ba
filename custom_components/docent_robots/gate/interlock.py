"""The latch. It is the only part of the gate that any thread may use."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from threading import Lock

from ..drivers import Driver, Grant

PROXIMITY = "proximity"
RUNAWAY = "runaway"


@dataclass(frozen=True, slots=True)
class Trip:
    """What latched a robot, and when."""

    source: str
    t: float


class Interlock:
    """Stands between the gate and the drivers, so that no grant follows a trip."""

    def __init__(self, trips: Mapping[str, Trip] | None = None) -> None:
        self.trips: Mapping[str, Trip] = dict(trips or {})
        """By robot, loaded or not. Replaced on each change, never changed."""
        self._drivers: dict[str, Driver] = {}
        self._lock = Lock()

    def connect(self, robot_id: str, driver: Driver) -> None:
        """Put a driver behind the latch."""
        with self._lock:
            self._drivers[robot_id] = driver
            if trip := self.trips.get(robot_id):
                driver.emergency(trip.source != PROXIMITY)

    def disconnect(self, robot_id: str) -> None:
        """Let go of a driver. Its robot stays latched if it was."""
        with self._lock:
            del self._drivers[robot_id]

    def grant(self, robot_id: str, grant: Grant) -> bool:
        """Pass a grant on, unless the robot is latched."""
        with self._lock:
            if robot_id in self.trips:
                return False
            self._drivers[robot_id].grant(grant)
            return True

    def trip(self, robot_ids: Iterable[str], trip: Trip) -> None:
        """Latch, then stop. An earlier trip stays on record."""
        with self._lock:
            tripped = dict.fromkeys(robot_ids, trip)
            if tripped.keys() - self.trips.keys():
                self.trips = tripped | dict(self.trips)
            drivers = [self._drivers[key] for key in tripped if key in self._drivers]
            for driver in drivers:
                driver.halt()
                if trip.source != PROXIMITY:
                    driver.emergency(True)

    def reset(self, robot_id: str) -> None:
        """Unlatch."""
        with self._lock:
            self.trips = {k: v for k, v in self.trips.items() if k != robot_id}
            if driver := self._drivers.get(robot_id):
                driver.emergency(False)
