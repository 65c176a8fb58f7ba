"""Chat's part of the console: which devices are its bots and their control rooms."""

from typing import Any

from custom_components.docent.console.feeds import async_add_feed
from custom_components.docent.dashboard import async_add_module
from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr

from .bot import Bot
from .const import DOMAIN
from .entity import room_identifier
from .features import async_bots


async def async_setup_console(hass: HomeAssistant) -> None:
    """Join the console."""
    async_add_feed(hass, f"{DOMAIN}/bots", _read)
    await async_add_module(hass, DOMAIN, "chat.js")


def _device_id(bot: Bot, identifier: tuple[str, str]) -> str | None:
    devices = dr.async_get(bot.hass)
    device = devices.async_get_device_by_identifier(identifier, bot.entry.entry_id)
    return device.id if device else None


def _read(hass: HomeAssistant) -> list[dict[str, Any]]:
    return [
        {
            "device_id": _device_id(bot, (DOMAIN, bot.entry.entry_id)),
            "control_room": next(
                (
                    _device_id(bot, room_identifier(bot, room))
                    for room in bot.rooms
                    if bot.rooms.is_control(room.id)
                ),
                None,
            ),
        }
        for bot in async_bots(hass)
    ]
