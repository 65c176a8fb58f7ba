"""What a trigger-only camera or region has detected."""

from collections.abc import Iterator
from typing import override

from custom_components.docent.events.bus import async_get_bus
from custom_components.docent.events.cloudevent import CloudEvent
from homeassistant.components.event import EventEntity, EventEntityDescription
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .calibration import Mode
from .entity import VisionEntity, async_follow_site
from .live import LiveFloor, VisionConfigEntry
from .tracking.watch import TRIGGER

PARALLEL_UPDATES = 0

DETECTED = "detected"
DETECTION = EventEntityDescription(key="detection", event_types=[DETECTED])


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VisionConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Set up the entities."""
    async_follow_site(hass, entry, async_add_entities, _entities)


def _entities(floor: LiveFloor) -> Iterator[VisionEntity]:
    for camera in floor.watch.site.cameras.values():
        if Mode.TRIGGER in (camera.mode, *(region.mode for region in camera.regions)):
            yield DetectionEvent(floor, DETECTION, camera)


class DetectionEvent(VisionEntity, EventEntity):
    """Fires once for each object, with Frigate's label."""

    @override
    async def async_added_to_hass(self) -> None:
        self.async_on_remove(
            async_get_bus(self.hass).async_subscribe(TRIGGER, self._on_trigger)
        )

    def _on_trigger(self, event: CloudEvent) -> None:
        if not event.remote and event.data["camera_id"] == self.part_id:
            details = {key: event.data[key] for key in ("label", "region_id")}
            self._trigger_event(DETECTED, details)
            self.async_write_ha_state()
