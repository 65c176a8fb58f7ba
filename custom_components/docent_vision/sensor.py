"""Head counts, camera health and tracking confidence."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
import math
import time
from typing import override

from homeassistant.components.sensor import (
    SensorDeviceClass,
    SensorEntity,
    SensorEntityDescription,
    SensorStateClass,
)
from homeassistant.const import PERCENTAGE, EntityCategory
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .calibration import Mode
from .entity import VisionEntity, async_follow_site
from .live import LiveFloor, VisionConfigEntry
from .mean_confidence import MeanConfidence
from .tracking.coverage import Health

PARALLEL_UPDATES = 0
# Confidence changes with every step, and the recorder keeps each state.
CONFIDENCE_EVERY = 10.0


@dataclass(frozen=True, kw_only=True)
class VisionDescription(SensorEntityDescription):
    """A value of the census."""

    value_fn: Callable[[VisionEntity], str | int | None]


HEAD_COUNT = VisionDescription(
    key="head_count",
    state_class=SensorStateClass.MEASUREMENT,
    value_fn=lambda entity: entity.zone.people if entity.zone.known else None,
)
HEALTH = VisionDescription(
    key="health",
    device_class=SensorDeviceClass.ENUM,
    options=[health.value for health in Health],
    value_fn=lambda entity: entity.floor.census.cameras.get(entity.part_id),
)
CONFIDENCE = SensorEntityDescription(
    key="tracking_confidence",
    entity_category=EntityCategory.DIAGNOSTIC,
    native_unit_of_measurement=PERCENTAGE,
    state_class=SensorStateClass.MEASUREMENT,
)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VisionConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Set up the entities."""
    async_follow_site(hass, entry, async_add_entities, _entities)


def _entities(floor: LiveFloor) -> Iterator[VisionEntity]:
    site = floor.watch.site
    yield ConfidenceSensor(floor, CONFIDENCE)
    yield MeanConfidence(floor)
    for zone in site.floor.zones.values():
        yield VisionSensor(floor, HEAD_COUNT, zone)
    for camera in site.cameras.values():
        if camera.mode is not Mode.IGNORE:
            yield VisionSensor(floor, HEALTH, camera)


class VisionSensor(VisionEntity, SensorEntity):
    """A zone's or a camera's value."""

    entity_description: VisionDescription

    @property
    @override
    def native_value(self) -> str | int | None:
        return self.entity_description.value_fn(self)


class ConfidenceSensor(VisionEntity, SensorEntity):
    """The mean confidence of everyone who is seen, sampled now and then."""

    _sampled = -math.inf

    @callback
    @override
    def _async_refresh(self) -> None:
        now, confidence = time.monotonic(), self.floor.census.confidence
        if confidence is None:
            self._attr_native_value = None
        elif now - self._sampled >= CONFIDENCE_EVERY:
            self._sampled, self._attr_native_value = now, round(100 * confidence)
        super()._async_refresh()
