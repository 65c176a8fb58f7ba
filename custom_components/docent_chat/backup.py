"""Keep each bot's files consistent while a backup copies them."""

from homeassistant.core import HomeAssistant

from .features import async_bots


async def async_pre_backup(hass: HomeAssistant) -> None:
    """Leave erased words out of the backup, and then hold the main files still."""
    for bot in async_bots(hass):
        await bot.storage.async_scrub()
        for database in list(bot.storage.databases.values()):
            await database.async_hold(True)


async def async_post_backup(hass: HomeAssistant) -> None:
    """Let the files change again."""
    for bot in async_bots(hass):
        for database in list(bot.storage.databases.values()):
            await database.async_hold(False)
