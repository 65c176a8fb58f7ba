"""Which visit a VIP tablet narrates."""

from typing import override

from custom_components.docent.access import Role, async_require
from homeassistant.components.select import SelectEntity, SelectEntityDescription
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.helpers.restore_state import RestoreEntity

from .entity import TabletEntity, add_for_tablets
from .venue import VenueConfigEntry

PARALLEL_UPDATES = 0

OLDEST = "oldest_visit"
NARRATES = SelectEntityDescription(key="narrates")


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VenueConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add a select to each VIP tablet."""
    venue = entry.runtime_data
    add_for_tablets(
        venue,
        async_add_entities,
        lambda tablet: [Narrates(venue, NARRATES, tablet)] if tablet.vip else [],
    )


class Narrates(TabletEntity, SelectEntity, RestoreEntity):
    """The tablet whose visit is told."""

    @property
    @override
    def options(self) -> list[str]:
        """Return the visitors' tablets."""
        return [OLDEST, *(t.id for t in self.venue.tablets.values() if not t.vip)]

    @property
    @override
    def current_option(self) -> str:
        """Return the choice."""
        return self.tablet.narrates or OLDEST

    @override
    async def async_added_to_hass(self) -> None:
        """Restore the choice."""
        await super().async_added_to_hass()
        if (last := await self.async_get_last_state()) and last.state in self.options[
            1:
        ]:
            self.tablet.narrates = last.state

    @override
    async def async_select_option(self, option: str) -> None:
        """Follow another tablet, if the caller may."""
        await async_require(self.hass, self._context, Role.OPERATOR)
        self.tablet.narrates = None if option == OLDEST else option
        self.tablet.async_changed()
