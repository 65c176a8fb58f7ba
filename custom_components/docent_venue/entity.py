"""The venue's device, and one session device for each tablet."""

from collections.abc import Callable, Iterable
from typing import override

from homeassistant.helpers.device_registry import DeviceEntryType, DeviceInfo
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.entity import Entity, EntityDescription
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import DOMAIN
from .signals import STATE_CHANGED, VENUE_CHANGED
from .tablet.tablet import Tablet
from .venue import Venue


class VenueEntity(Entity):
    """An entity of the venue, or of a tablet if it is given one."""

    _attr_has_entity_name = True
    _attr_should_poll = False

    def __init__(
        self, venue: Venue, description: EntityDescription, tablet: Tablet | None = None
    ) -> None:
        self.venue = venue
        self.entity_description = description
        self._attr_translation_key = description.key
        owner = tablet.id if tablet else venue.entry.entry_id
        self._attr_unique_id = f"{owner}/{description.key}"
        self._attr_device_info = DeviceInfo(
            identifiers={(DOMAIN, owner)},
            name=tablet.name if tablet else venue.entry.title,
            manufacturer="Docent",
            model=("VIP tablet" if tablet.vip else "Tablet") if tablet else "Venue",
            serial_number=tablet.id if tablet else None,
            entry_type=None if tablet else DeviceEntryType.SERVICE,
        )
        self._signal = STATE_CHANGED.format(tablet.id) if tablet else VENUE_CHANGED

    @override
    async def async_added_to_hass(self) -> None:
        """Follow changes."""
        await super().async_added_to_hass()
        self.async_on_remove(
            async_dispatcher_connect(self.hass, self._signal, self.async_write_ha_state)
        )


class TabletEntity(VenueEntity):
    """An entity of a tablet's session device."""

    def __init__(
        self, venue: Venue, description: EntityDescription, tablet: Tablet
    ) -> None:
        super().__init__(venue, description, tablet)
        self.tablet = tablet


def add_for_tablets(
    venue: Venue,
    add: AddConfigEntryEntitiesCallback,
    entities_of: Callable[[Tablet], Iterable[Entity]],
) -> None:
    """Add each tablet's entities under its own subentry."""
    for tablet in venue.tablets.values():
        add(entities_of(tablet), config_subentry_id=tablet.subentry_id)
