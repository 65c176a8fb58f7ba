"""Whether a tablet is connected, in use or calling, and whether the model is down."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import override

from homeassistant.components.binary_sensor import (
    BinarySensorDeviceClass,
    BinarySensorEntity,
    BinarySensorEntityDescription,
)
from homeassistant.const import EntityCategory
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import TabletEntity, VenueEntity, add_for_tablets
from .tablet.tablet import Tablet
from .venue import Venue, VenueConfigEntry

PARALLEL_UPDATES = 0


@dataclass(frozen=True, kw_only=True)
class TabletFlagDescription(BinarySensorEntityDescription):
    """A yes or no about a tablet."""

    is_on_fn: Callable[[Venue, Tablet], bool]
    for_vip: bool = True


TABLET_FLAGS = (
    TabletFlagDescription(
        key="in_use",
        for_vip=False,
        is_on_fn=lambda venue, tablet: venue.visits.on(tablet.id) is not None,
    ),
    TabletFlagDescription(
        key="staff_called", is_on_fn=lambda _, tablet: tablet.staff_called
    ),
    TabletFlagDescription(
        key="connected",
        device_class=BinarySensorDeviceClass.CONNECTIVITY,
        entity_category=EntityCategory.DIAGNOSTIC,
        is_on_fn=lambda _, tablet: tablet.connections > 0,
    ),
)
MODEL_DOWN = BinarySensorEntityDescription(
    key="model", device_class=BinarySensorDeviceClass.PROBLEM
)


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VenueConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the binary sensors."""
    venue = entry.runtime_data
    async_add_entities([ModelDown(venue, MODEL_DOWN)])
    add_for_tablets(
        venue,
        async_add_entities,
        lambda tablet: [
            TabletFlag(venue, flag, tablet)
            for flag in TABLET_FLAGS
            if flag.for_vip or not tablet.vip
        ],
    )


class ModelDown(VenueEntity, BinarySensorEntity):
    """On from a failure until the agent answers again."""

    @property
    @override
    def is_on(self) -> bool:
        """Return whether the provider is down."""
        return self.venue.adviser.model.down


class TabletFlag(TabletEntity, BinarySensorEntity):
    """A yes or no about a tablet."""

    entity_description: TabletFlagDescription

    @property
    @override
    def is_on(self) -> bool:
        """Return the answer."""
        return self.entity_description.is_on_fn(self.venue, self.tablet)
