"""Whether a zone is occupied, and whether someone there may need help."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import override

from homeassistant.components.binary_sensor import (
    BinarySensorDeviceClass,
    BinarySensorEntity,
    BinarySensorEntityDescription,
)
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import VisionEntity, async_follow_site
from .live import LiveFloor, VisionConfigEntry
from .tracking.census import ZoneCensus

PARALLEL_UPDATES = 0


@dataclass(frozen=True, kw_only=True)
class ZoneDescription(BinarySensorEntityDescription):
    """A count that is on above zero."""

    count_fn: Callable[[ZoneCensus], int]


DESCRIPTIONS = (
    ZoneDescription(
        key="occupancy",
        device_class=BinarySensorDeviceClass.OCCUPANCY,
        count_fn=lambda zone: zone.people,
    ),
    ZoneDescription(
        key="possible_fall",
        device_class=BinarySensorDeviceClass.PROBLEM,
        count_fn=lambda zone: zone.lost + zone.fallen,
    ),
)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VisionConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Set up the entities."""
    async_follow_site(hass, entry, async_add_entities, _entities)


def _entities(floor: LiveFloor) -> Iterator[VisionEntity]:
    for zone in floor.watch.site.floor.zones.values():
        yield from (ZoneBinarySensor(floor, d, zone) for d in DESCRIPTIONS)


class ZoneBinarySensor(VisionEntity, BinarySensorEntity):
    """Off only while the whole zone is in view."""

    entity_description: ZoneDescription

    @property
    @override
    def is_on(self) -> bool | None:
        if self.entity_description.count_fn(self.zone):
            return True
        return False if self.zone.known else None
