"""Sensors that count jobs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import override

from homeassistant.components.sensor import (
    SensorEntity,
    SensorEntityDescription,
    SensorStateClass,
)
from homeassistant.core import HomeAssistant
from homeassistant.helpers.device_registry import DeviceEntryType, DeviceInfo
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import DOMAIN
from .jobs.job import ACTIVE, State
from .workshop import CHANGED, MediaEntry, Workshop

PARALLEL_UPDATES = 0


@dataclass(frozen=True, kw_only=True)
class JobSensorDescription(SensorEntityDescription):
    """Describes a count of jobs."""

    value_fn: Callable[[Workshop], int]


SENSORS = (
    JobSensorDescription(
        key="active",
        state_class=SensorStateClass.MEASUREMENT,
        value_fn=lambda workshop: workshop.count(*ACTIVE),
    ),
    JobSensorDescription(
        key="undelivered",
        state_class=SensorStateClass.MEASUREMENT,
        value_fn=lambda workshop: workshop.count(State.UNDELIVERED),
    ),
    JobSensorDescription(
        key="done",
        state_class=SensorStateClass.TOTAL_INCREASING,
        value_fn=lambda workshop: workshop.ended[State.DONE],
    ),
    JobSensorDescription(
        key="failed",
        state_class=SensorStateClass.TOTAL_INCREASING,
        value_fn=lambda workshop: workshop.ended[State.FAILED],
    ),
)


async def async_setup_entry(
    hass: HomeAssistant, entry: MediaEntry, add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Add the sensors."""
    add_entities(JobSensor(entry, description) for description in SENSORS)


class JobSensor(SensorEntity):
    """A count over every bot."""

    entity_description: JobSensorDescription
    _attr_has_entity_name = True
    _attr_should_poll = False

    def __init__(self, entry: MediaEntry, description: JobSensorDescription) -> None:
        self.entity_description = description
        self._workshop = entry.runtime_data
        self._attr_translation_key = description.key
        self._attr_unique_id = f"{entry.entry_id}_{description.key}"
        self._attr_device_info = DeviceInfo(
            identifiers={(DOMAIN, entry.entry_id)},
            translation_key="skills",
            manufacturer="Docent",
            entry_type=DeviceEntryType.SERVICE,
        )

    @override
    async def async_added_to_hass(self) -> None:
        self.async_on_remove(
            async_dispatcher_connect(self.hass, CHANGED, self.async_write_ha_state)
        )

    @property
    @override
    def native_value(self) -> int:
        return self.entity_description.value_fn(self._workshop)
