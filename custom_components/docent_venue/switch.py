"""The operator's switch that leaves every decision to the playbooks."""

from typing import Any, override

from custom_components.docent.access import Role, async_require
from homeassistant.components.switch import SwitchEntity, SwitchEntityDescription
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import VenueEntity
from .venue import VenueConfigEntry

PARALLEL_UPDATES = 0


async def async_setup_entry(
    hass: HomeAssistant,
    entry: VenueConfigEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the switch."""
    description = SwitchEntityDescription(key="rules_only")
    async_add_entities([RulesOnly(entry.runtime_data, description)])


class RulesOnly(VenueEntity, SwitchEntity):
    """While it is on, no model is asked."""

    @property
    @override
    def is_on(self) -> bool:
        """Return whether the rules decide alone."""
        return self.venue.visits.rules_only

    @override
    async def async_turn_on(self, **kwargs: Any) -> None:
        """Keep the model out."""
        await self._async_set(True)

    @override
    async def async_turn_off(self, **kwargs: Any) -> None:
        """Let the model back in."""
        await self._async_set(False)

    async def _async_set(self, rules_only: bool) -> None:
        await async_require(self.hass, self._context, Role.OPERATOR)
        await self.venue.async_set_rules_only(rules_only)
