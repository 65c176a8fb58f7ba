"""The engine that answers."""

from typing import override

from custom_components.docent.access import Role, async_require
from homeassistant.components.select import SelectEntity, SelectEntityDescription
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .bot import BotEntry
from .const import DOMAIN
from .entity import BotEntity

PARALLEL_UPDATES = 0


async def async_setup_entry(
    hass: HomeAssistant, entry: BotEntry, add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Add the entity."""
    add_entities([Engine(entry.runtime_data, SelectEntityDescription(key="engine"))])


class Engine(BotEntity, SelectEntity):
    """Chooses among a bot's named agents, for admins."""

    @property
    @override
    def options(self) -> list[str]:
        return list(self.bot.settings.engines)

    @property
    @override
    def current_option(self) -> str:
        return self.bot.engine

    @override
    async def async_select_option(self, option: str) -> None:
        await async_require(self.hass, self._context, Role.ADMIN)
        if not await self.bot.async_set_engine(option):
            raise ServiceValidationError(
                translation_domain=DOMAIN,
                translation_key="engine_not_ready",
                translation_placeholders={"engine": option},
            )
