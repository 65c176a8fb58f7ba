"""A robot's sensors."""

from collections.abc import Callable
from dataclasses import dataclass
import math
import time
from typing import Any, override

from homeassistant.components.sensor import (
    SensorDeviceClass,
    SensorEntity,
    SensorEntityDescription,
    SensorStateClass,
)
from homeassistant.const import PERCENTAGE, EntityCategory, UnitOfLength
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.helpers.typing import StateType

from .capabilities import ALWAYS_RUN, WALK_HOME, Capability
from .entity import WatchingEntity
from .gate.robot import Connection, Robot
from .reasons import FAULTS, HOLDUPS, Reason
from .runtime import RobotEntry
from .views import zone_of

PARALLEL_UPDATES = 0

NONE = "none"
IDLE = "idle"
CALM = 10.0
"""Seconds between the states of a sensor that changes all the time at work."""


@dataclass(frozen=True, kw_only=True)
class RobotSensorDescription(SensorEntityDescription):
    """Describes a robot's sensor."""

    value_fn: Callable[[Robot], StateType]
    attributes_fn: Callable[[Robot], dict[str, Any] | None] = lambda _: None
    needs_link: bool = True
    restless: bool = False


def _pose(robot: Robot) -> dict[str, Any] | None:
    pose = robot.pose
    return pose and {key: round(value, 1) + 0 for key, value in pose._asdict().items()}


def _battery(robot: Robot) -> int | None:
    told = robot.telemetry
    return None if told is None or told.battery is None else round(told.battery)


def _problems(robot: Robot) -> list[Reason]:
    if robot.pose is None:
        return [*robot.faults, Reason.NOT_ANCHORED]
    return [*robot.faults, *[Reason.POSE_UNCERTAIN] * robot.lost]


SENSORS = (
    RobotSensorDescription(
        key="battery",
        device_class=SensorDeviceClass.BATTERY,
        native_unit_of_measurement=PERCENTAGE,
        state_class=SensorStateClass.MEASUREMENT,
        value_fn=_battery,
    ),
    RobotSensorDescription(
        key="pose",
        value_fn=lambda robot: (
            ((at := _pose(robot)) and f"{at['x']}, {at['y']}") or None
        ),
        attributes_fn=_pose,
        restless=True,
    ),
    RobotSensorDescription(
        key="uncertainty",
        device_class=SensorDeviceClass.DISTANCE,
        native_unit_of_measurement=UnitOfLength.METERS,
        suggested_display_precision=2,
        entity_category=EntityCategory.DIAGNOSTIC,
        value_fn=lambda robot: round(robot.uncertainty, 2) if robot.pose else None,
        restless=True,
    ),
    RobotSensorDescription(key="zone", value_fn=zone_of),
    RobotSensorDescription(
        key="action",
        device_class=SensorDeviceClass.ENUM,
        options=[
            IDLE,
            *(c.value for c in Capability if c not in ALWAYS_RUN),
            WALK_HOME,
        ],
        value_fn=lambda robot: job.capability if (job := robot.queue.running) else IDLE,
    ),
    RobotSensorDescription(
        key="waiting",
        device_class=SensorDeviceClass.ENUM,
        options=[NONE, *map(str, HOLDUPS)],
        value_fn=lambda robot: ((job := robot.queue.running) and job.waiting) or NONE,
    ),
    RobotSensorDescription(
        key="connection",
        device_class=SensorDeviceClass.ENUM,
        options=list(map(str, Connection)),
        value_fn=lambda robot: robot.connection,
        needs_link=False,
    ),
    RobotSensorDescription(
        key="faults",
        device_class=SensorDeviceClass.ENUM,
        options=[
            NONE,
            *map(str, (*FAULTS, Reason.NOT_ANCHORED, Reason.POSE_UNCERTAIN)),
        ],
        value_fn=lambda robot: next(iter(_problems(robot)), NONE),
        attributes_fn=lambda robot: {"faults": _problems(robot)},
    ),
    RobotSensorDescription(
        key="attached_session",
        value_fn=lambda robot: robot.session_id or NONE,
        needs_link=False,
    ),
)


async def async_setup_entry(
    hass: HomeAssistant, entry: RobotEntry, add: AddConfigEntryEntitiesCallback
) -> None:
    """Add a robot's sensors."""
    add(RobotSensor(entry.runtime_data, description) for description in SENSORS)


type Reading = tuple[StateType, dict[str, Any] | None] | None


class RobotSensor(WatchingEntity[Reading], SensorEntity):
    """Shows one fact about a robot."""

    entity_description: RobotSensorDescription
    _unrecorded_attributes = frozenset({"x", "y", "yaw"})
    _read_at = -math.inf
    value = None

    @override
    def read(self) -> Reading:
        description, robot = self.entity_description, self.robot
        if description.needs_link and robot.connection is Connection.OFFLINE:
            return None
        recent = self.value and time.monotonic() - self._read_at < CALM
        if description.restless and robot.moving and recent:
            return self.value
        self._read_at = time.monotonic()
        return description.value_fn(robot), description.attributes_fn(robot)

    @property
    @override
    def available(self) -> bool:
        return self.value is not None

    @property
    @override
    def native_value(self) -> StateType:
        return self.value[0] if self.value else None

    @property
    @override
    def extra_state_attributes(self) -> dict[str, Any] | None:
        return self.value[1] if self.value else None
