"""Clear the obstacles that lost people left in a zone."""

from collections.abc import Iterator
from typing import override

from custom_components.docent.access import Role, async_require
from homeassistant.components.button import ButtonEntity, ButtonEntityDescription
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import VisionEntity, async_follow_site
from .live import LiveFloor, VisionConfigEntry

PARALLEL_UPDATES = 0

CLEAR = ButtonEntityDescription(key="clear")


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VisionConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Set up the entities."""
    async_follow_site(hass, entry, async_add_entities, _entities)


def _entities(floor: LiveFloor) -> Iterator[VisionEntity]:
    for zone in floor.watch.site.floor.zones.values():
        yield ClearButton(floor, CLEAR, zone)


class ClearButton(VisionEntity, ButtonEntity):
    """For an operator who has looked and found nobody there."""

    @override
    async def async_press(self) -> None:
        await async_require(self.hass, self._context, Role.OPERATOR)
        self.floor.watch.clear(self.part_id)
