"""Diagnostics, without the token or any name."""

from typing import Any

import discord

from homeassistant.core import HomeAssistant

from . import DiscordEntry
from .account import invite_link
from .const import CONF_RELAY


async def async_get_config_entry_diagnostics(
    hass: HomeAssistant, entry: DiscordEntry
) -> dict[str, Any]:
    """Return the state of the gateway."""
    session = entry.runtime_data.session
    return {
        "library": discord.__version__,
        "relay": bool(entry.data[CONF_RELAY]),
        "invite_link": invite_link(entry.runtime_data.api),
        "caught_up": bool(session and session.caught_up),
        "servers": len(session.guilds) if session else None,
    }
