"""Devices for the floor, its zones and its cameras, which follow the site."""

from collections.abc import Callable, Iterable
from typing import override

from custom_components.docent.site.floor import Zone
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import device_registry as dr, entity_registry as er
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.entity import Entity, EntityDescription
from homeassistant.helpers.entity_platform import (
    AddConfigEntryEntitiesCallback,
    async_get_current_platform,
)

from .calibration import Camera
from .const import DOMAIN
from .live import SITE_CHANGED, LiveFloor, VisionConfigEntry
from .tracking.census import ZoneCensus

FLOOR = "floor"


class VisionEntity(Entity):
    """An entity of a zone, of a camera or, given neither, of the whole floor."""

    _attr_has_entity_name = True
    _attr_should_poll = False

    def __init__(
        self,
        floor: LiveFloor,
        description: EntityDescription,
        part: Zone | Camera | None = None,
    ) -> None:
        self.floor = floor
        self.entity_description = description
        self.part_id = part.id if part else FLOOR
        self._attr_translation_key = description.key
        self._shown: object = None
        self.part = part
        kind = type(part).__name__ if part else None
        device = f"{kind.lower()}:{self.part_id}" if kind else FLOOR
        self._attr_device_info = dr.DeviceInfo(
            identifiers={(DOMAIN, device)},
            manufacturer="Docent",
            model=kind,
            name=part.name if part else None,
            translation_key=None if part else FLOOR,
        )
        self._attr_unique_id = f"{device}:{description.key}"

    @property
    def zone(self) -> ZoneCensus:
        """Return the counts of this entity's zone, which may just have been removed."""
        return self.floor.census.zones.get(self.part_id) or ZoneCensus(0, 0, 0, False)

    @override
    async def async_added_to_hass(self) -> None:
        self.async_on_remove(self.floor.async_listen(self._async_refresh))

    @callback
    def _async_refresh(self) -> None:
        if self._shown != (state := self.state):
            self._shown = state
            self.async_write_ha_state()


@callback
def async_follow_site(
    hass: HomeAssistant,
    entry: VisionConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
    build: Callable[[LiveFloor], Iterable[VisionEntity]],
) -> None:
    """Keep a platform's entities, and their devices, those that the site calls for."""
    domain = async_get_current_platform().domain
    entities, devices = er.async_get(hass), dr.async_get(hass)
    added: set[str | None] = set()

    @callback
    def sync() -> None:
        wanted = {entity.unique_id: entity for entity in build(entry.runtime_data)}
        for known in er.async_entries_for_config_entry(entities, entry.entry_id):
            if known.domain != domain or known.device_id is None:
                continue
            if entity := wanted.get(known.unique_id):
                if entity.part:
                    devices.async_update_device(known.device_id, name=entity.part.name)
                continue
            entities.async_remove(known.entity_id)
            if not er.async_entries_for_device(entities, known.device_id, True):
                devices.async_remove_device(known.device_id)
        async_add_entities([e for key, e in wanted.items() if key not in added])
        added.clear()
        added.update(wanted)

    sync()
    entry.async_on_unload(async_dispatcher_connect(hass, SITE_CHANGED, sync))
