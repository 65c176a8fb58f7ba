"""A robot's interlock."""

from typing import Any, override

from homeassistant.components.binary_sensor import (
    BinarySensorDeviceClass,
    BinarySensorEntity,
    BinarySensorEntityDescription,
)
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util import dt as dt_util

from .entity import WatchingEntity
from .gate.interlock import Trip
from .runtime import RobotEntry

PARALLEL_UPDATES = 0

INTERLOCK = BinarySensorEntityDescription(
    key="interlock", device_class=BinarySensorDeviceClass.SAFETY
)


async def async_setup_entry(
    hass: HomeAssistant, entry: RobotEntry, add: AddConfigEntryEntitiesCallback
) -> None:
    """Add a robot's interlock."""
    add([InterlockSensor(entry.runtime_data, INTERLOCK)])


class InterlockSensor(WatchingEntity[Trip | None], BinarySensorEntity):
    """On while the robot is latched."""

    @override
    def read(self) -> Trip | None:
        return self.fleet.gate.interlock.trips.get(self.robot.id)

    @property
    @override
    def is_on(self) -> bool:
        return self.value is not None

    @property
    @override
    def extra_state_attributes(self) -> dict[str, Any]:
        trip = self.value
        return {
            "robot_id": self.robot.id,
            "source": trip and trip.source,
            "since": trip and dt_util.utc_from_timestamp(trip.t).isoformat(),
        }
